use std::process::ExitCode;
use std::sync::Arc;

use noughts::Engine;
use noughts_core::{Frame, OptionValue, Played, Result, Table, Variant, json};
use noughts_host::{VariantSpec, describe_kind};
use noughts_ui::plain::{self, WIDTH};
use noughts_ui::wording::{self, wrapped};
use serde_json::json;

use crate::flags::{GameFlags, MovesFlag};
use crate::output;

/// The rules in plain words, and the position
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts show 4d\n  noughts show connect4 --moves \"4 4 3\"\n  noughts show 3x3 --set size=5x5 --set line=4 --json"
)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file
    variant: String,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    moves: MovesFlag,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let spec = catalogue.variant(&args.variant, &args.game.set)?;
    let variant = Arc::new(spec.build(args.game.seats)?);
    let (position, played) = args.moves.play(&variant)?;
    let frame = Frame::of(&position)?;
    if args.json {
        let mut object = json::position(&variant.notation, &frame);
        object["title"] = json!(spec.title);
        object["seats"] = json!(variant.game.seats());
        object["lines"] = json!(variant.game.lines()?.map(noughts_sdk::Lines::len));
        output::print_json(&object)?;
    } else {
        output::print(&format!(
            "{}\n{}",
            rules(&spec, &variant)?,
            picture(&variant, &frame, played)
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn rules(spec: &VariantSpec, variant: &Variant) -> Result<String> {
    let game = &variant.game;
    let sizes: Vec<_> = game.shape().sizes().iter().map(usize::to_string).collect();
    let (fewest, most) = (spec.seats.start(), spec.seats.end());
    let players = if fewest == most { fewest.to_string() } else { format!("{fewest} to {most}") };
    let lines = game
        .lines()?
        .map(|lines| format!(", {}", noughts_core::text::counted(lines.len(), "line")))
        .unwrap_or_default();
    let mut text = format!(
        "{} ({}{lines}, {players} players)\n{}\n",
        spec.title,
        sizes.join("x"),
        wrapped(&game.summary(), WIDTH)
    );
    if !spec.manifest().options.is_empty() {
        text += "\nOptions, for --set:\n";
    }
    for option in &spec.manifest().options {
        let value = variant
            .recipe
            .options
            .get(&option.name)
            .cloned()
            .or(option.default.as_ref().map(OptionValue::from));
        let (head, help) = match value {
            Some(value) => (format!("{} = {value}", option.name), option.help.clone()),
            None => (
                option.name.clone(),
                format!("{} It takes {}.", option.help, describe_kind(option)),
            ),
        };
        text += &format!(
            "  {head:<18}  {}\n",
            wrapped(&help, WIDTH - 22).replace('\n', &format!("\n{:22}", ""))
        );
    }
    Ok(text)
}

/// The board, and who is to move or how the game ended.
pub fn picture(variant: &Arc<Variant>, frame: &Frame, played: Vec<Played>) -> String {
    let last = played.last().and_then(|played| played.parts.to);
    let table = Table::anonymous(variant, played);
    let board = plain::board(&table.variant, &frame.view, last, |mark| table.symbol(mark));
    let caption = match (&frame.conclusion, frame.turn) {
        (Some(conclusion), _) => wording::conclusion(&table, conclusion, frame),
        (None, seat) => {
            let (mover, example) = (
                table.title(seat.unwrap_or_default()),
                variant.notation.example(&frame.legal).unwrap_or_default(),
            );
            format!(
                "{mover} is to move. Write {}. For example: {example}",
                variant.notation.move_format(&frame.legal)
            )
        }
    };
    format!("{board}\n{caption}")
}
