use itertools::Itertools;
use noughts::Engine;
use noughts_core::text::counted;
use noughts_core::{Frame, OptionValue, Played, Result, Table, Variant, json};
use noughts_host::{VariantSpec, describe_kind};
use noughts_sdk::{Lines, OptionSpec};
use noughts_ui::plain::{self, WIDTH};
use noughts_ui::wording::{self, wrapped};
use serde_json::json;

use crate::flags::PositionArgs;
use crate::output;

/// The rules in plain words, and the position
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts show 4d\n  noughts show connect4 --moves \"4 4 3\"\n  noughts show 3x3 --set size=5x5 --set line=4 --json"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// Print JSON
    #[arg(long)]
    json: bool,

    /// Print a picture of the position as SVG, with its moves numbered
    #[arg(long, conflicts_with = "json")]
    svg: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let PositionArgs { variant, game, moves } = &args.position;
    let spec = engine.catalogue().variant(variant, &game.set)?;
    let variant = spec.build(game.seats)?;
    let (position, played) = moves.play(&variant)?;
    let frame = Frame::of(&position)?;
    if args.svg {
        return output::print_data(&svg(&Table::anonymous(&variant, played), &frame));
    } else if args.json {
        let mut object = json::position(&variant.notation, &frame);
        object["title"] = json!(spec.title);
        object["seats"] = json!(variant.game.seats());
        object["lines"] = json!(variant.game.lines()?.map(Lines::len));
        return output::print_json(&object);
    }
    output::print(&format!("{}\n{}", rules(&spec, &variant)?, picture(&variant, &frame, played)))
}

fn rules(spec: &VariantSpec, variant: &Variant) -> Result<String> {
    let game = &variant.game;
    let size = game.shape().sizes().iter().join("x");
    let (fewest, most) = (spec.seats.start(), spec.seats.end());
    let players = if fewest == most { fewest.to_string() } else { format!("{fewest} to {most}") };
    let lines = game.lines()?.map(|lines| format!(", {}", counted(lines.len(), "line")));
    let (lines, summary) = (lines.unwrap_or_default(), wrapped(&game.summary(), WIDTH));
    let mut text = format!("{} ({size}{lines}, {players} players)\n{summary}\n", spec.title);
    if !spec.manifest().options.is_empty() {
        text += "\nOptions, for --set:\n";
    }
    for option in &spec.manifest().options {
        let OptionSpec { name, help, default, .. } = option;
        let value = variant.recipe.options.get(name).cloned();
        let (head, help) = match value.or(default.as_ref().map(OptionValue::from)) {
            Some(value) => (format!("{name} = {value}"), help.clone()),
            None => (name.clone(), format!("{help} It takes {}.", describe_kind(option))),
        };
        let help = wrapped(&help, WIDTH - 22).replace('\n', &format!("\n{:22}", ""));
        let gap = if head.len() > 18 { format!("\n{:22}", "") } else { "  ".to_owned() };
        text += &format!("  {head:<18}{gap}{help}\n");
    }
    Ok(text)
}

/// A position as an SVG file. The table's opening is the whole game.
pub fn svg(table: &Table, frame: &Frame) -> String {
    let result = match &frame.conclusion {
        // A forfeit's further lines are for the bot's author.
        Some(ended) => wording::conclusion(table, ended, frame).lines().take(1).collect(),
        None => format!("{} is to move.", table.title(frame.turn.unwrap_or_default())),
    };
    noughts_formats::svg::draw(table, frame, &[result, frame.view.status.clone()])
}

/// The board, and who is to move or how the game ended.
pub fn picture(variant: &Variant, frame: &Frame, played: Vec<Played>) -> String {
    let table = Table::anonymous(variant, played);
    let board = plain::picture(&table, frame, table.opening.last());
    if let Some(conclusion) = &frame.conclusion {
        return format!("{board}\n{}", wording::conclusion(&table, conclusion, frame));
    }
    let mover = table.title(frame.turn.unwrap_or_default());
    let format = variant.notation.move_format(&frame.legal);
    let example = variant.notation.example(&frame.legal).unwrap_or_default();
    format!("{board}\n{mover} is to move. Write {format}. For example: {example}")
}
