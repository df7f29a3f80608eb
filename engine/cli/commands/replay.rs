use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use noughts_core::record::GameRecord;
use noughts_core::text::{listed, printable};
use noughts_core::{Error, Frame, Recipe, Result, Table, Variant, json};
use noughts_host::record::RecordReader;
use noughts_host::{Catalogue, Settings};
use noughts_sdk::Position;
use noughts_ui::{plain, wording};
use serde_json::{Value, json};

use super::play::screen;
use super::profiles::open_store;
use crate::output;

/// Step through a recorded game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts replay                         your last game\n  noughts replay games.jsonl --game 12"
)]
pub struct Args {
    /// A file from `play --record` or `arena --out` [default: your last game]
    file: Option<PathBuf>,

    /// Which of the file's games, from 1 [default: the last]
    #[arg(long, value_name = "N", requires = "file", value_parser = crate::flags::count)]
    game: Option<u64>,

    /// The front end [default: tui on a capable terminal]
    #[arg(long, value_parser = ["tui", "plain"])]
    ui: Option<String>,

    /// Print the game and each of its positions as JSON
    #[arg(long, conflicts_with = "ui")]
    json: bool,
}

pub fn run(args: Args, catalogue: &Catalogue) -> Result<ExitCode> {
    let (recipe, record, place) = match &args.file {
        Some(path) => from_file(path, args.game)?,
        None => {
            let none = || {
                Error::bad_input("no game has been finished yet; play one, or name a record file")
            };
            let game = open_store(catalogue)?.last_game()?.ok_or_else(none)?;
            (Arc::new(game.recipe), game.record, "the last game".to_owned())
        }
    };
    let variant = Arc::new(catalogue.rebuild(&recipe).map_err(|error| error.at(&place))?);
    let (table, frames) = reenact(&variant, &record).map_err(|error| error.at(&place))?;
    if args.json {
        let mut object = json!(record);
        object["variant"] = json!(recipe.name);
        object["positions"] =
            frames.iter().map(|frame| json::position(&variant, frame)).collect::<Value>();
        output::print_json(&object)?;
    } else if args.ui.as_deref() != Some("plain") && screen::is_capable() {
        crate::logging::divert(catalogue.home().map(|home| home.data.as_path()));
        screen::replay(&table, &frames, &Settings::load(catalogue)?)
            .unwrap_or_else(|| step_through(&table, &frames))?;
    } else {
        step_through(&table, &frames)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn from_file(path: &Path, wanted: Option<u64>) -> Result<(Arc<Recipe>, GameRecord, String)> {
    let (mut reader, mut count, mut last) = (RecordReader::open(path)?, 0, None);
    while Some(count) != wanted
        && let Some(game) = reader.next()
    {
        (count, last) = (count + 1, Some(game?));
    }
    reader.damage().inspect(|warning| output::note(&format!("warning: {warning}")));
    match last {
        Some(found) if wanted.is_none_or(|wanted| wanted == count) => {
            Ok((found.recipe, found.game, format!("{}:{}", path.display(), found.line)))
        }
        Some(_) => {
            Err(Error::bad_input(format!("its games are 1 to {count}; give --game one of those"))
                .at(path.display()))
        }
        None => Err(Error::bad_input("it has no games").at(path.display())),
    }
}

/// The game's table, and its position after each number of moves.
fn reenact(variant: &Arc<Variant>, record: &GameRecord) -> Result<(Arc<Table>, Vec<Frame>)> {
    let mut table =
        Table::anonymous(variant, variant.after(record.moves.iter().map(String::as_str))?.1);
    table
        .players
        .iter_mut()
        .zip(&record.players)
        .for_each(|(player, name)| player.name.clone_from(name));
    let (mut position, mut frames) = (Position::start(&variant.game)?, Vec::new());
    for played in &table.opening {
        frames.push(Frame::of(&position)?);
        position.play(played.mv)?;
        position.commit();
    }
    let conclusion = record.conclusion();
    if conclusion.loser().is_none()
        && position.outcome().map(|outcome| outcome.winners) != Some(conclusion.winners)
    {
        output::note(
            "warning: under these rules, the game's moves do not give its recorded result",
        );
    }
    frames.push(Frame::concluded(&position, conclusion)?);
    Ok((Arc::new(table), frames))
}

/// On a terminal it waits between moves, and anywhere else it prints them all.
fn step_through(table: &Table, frames: &[Frame]) -> Result<()> {
    let seats = listed((0..table.players.len()).map(|seat| table.title(seat)), "and");
    output::print(&printable(&format!("{}: {seats}.", table.variant.recipe.title)))?;
    let (waits, end) = (io::stdin().is_terminal() && io::stdout().is_terminal(), frames.len() - 1);
    let mut shown = end.min(1);
    loop {
        output::print(&step(table, &frames[shown], shown))?;
        if shown == end {
            return Ok(());
        }
        let answer = if waits {
            plain::ask("Enter for the next move, b for back, a move's number, or q: ")
                .map_err(output::failure)?
        } else {
            Some(String::new())
        };
        shown = match answer.map(|answer| answer.to_lowercase()).as_deref() {
            None | Some("q" | "quit") => return Ok(()),
            Some("") => shown + 1,
            Some("b" | "back") => shown.saturating_sub(1),
            Some(number) => number.parse().map_or(shown, |number: usize| number.min(end)),
        };
    }
}

fn step(table: &Table, frame: &Frame, count: usize) -> String {
    let last = count.checked_sub(1).map(|index| &table.opening[index]);
    let caption = last
        .map(|played| {
            format!("{count}. {} plays {}.\n", printable(&table.title(played.seat)), played.name)
        })
        .unwrap_or_default();
    let board = plain::board(
        &table.variant,
        &frame.view,
        last.and_then(|played| played.parts.to),
        |mark| table.symbol(mark),
    );
    let verdict = frame
        .conclusion
        .as_ref()
        .map(|conclusion| format!("\n{}", wording::conclusion(table, conclusion, frame)))
        .unwrap_or_default();
    format!("\n{caption}{board}{verdict}").trim_end().to_owned()
}
