use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use noughts::Engine;
use noughts_core::record::GameRecord;
use noughts_core::text::{counted, printable};
use noughts_core::{Error, Frame, Result, Table, json};
use noughts_host::Settings;
use noughts_host::record::{RecordReader, RecordedGame};
use noughts_sdk::Position;
use noughts_ui::tui::{self, Remark};
use noughts_ui::{plain, wording};
use serde_json::json;

use super::profiles::open_store;
use crate::mistake::{self, Review};
use crate::{SOLVER, output, screen};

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

    /// List the file's games with their numbers
    #[arg(long, requires = "file", conflicts_with_all = ["game", "ui", "json"])]
    list: bool,

    /// The front end [default: tui if the terminal supports it]
    #[arg(long, value_parser = ["tui", "plain"])]
    ui: Option<String>,

    /// Print the game and each of its positions as JSON
    #[arg(long, conflicts_with = "ui")]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let catalogue = engine.catalogue();
    let (recipe, record, place) = match &args.file {
        Some(path) if args.list => return list(path),
        Some(path) => {
            let found = find(path, args.game)?;
            (found.recipe, found.game, format!("{}:{}", path.display(), found.line))
        }
        None => {
            let none = "no game has been finished yet; play one, or name a record file";
            let game = open_store(catalogue)?.last_game()?.ok_or_else(|| Error::bad_input(none))?;
            (Arc::new(game.recipe), game.record, "the last game".to_owned())
        }
    };
    let variant = Arc::new(catalogue.rebuild(&recipe).map_err(|error| error.at(&place))?);
    let played = variant.after(record.moves.iter().map(String::as_str));
    let (mut position, played) = played.map_err(|error| error.at(&place))?;
    let (conclusion, winners) = (record.conclusion(), position.outcome().map(|end| end.winners));
    if conclusion.loser().is_none() && winners != Some(conclusion.winners) {
        output::warn("under these rules, the game's moves do not give its recorded result");
    }
    let table = Table::anonymous(&variant, played).named(&record.players);
    let solver = catalogue.plugin(SOLVER).map(|(plugin, _)| plugin.clone());
    let game = Arc::new(Review { solver, variant, table, conclusion });
    let Review { variant, table, .. } = &*game;
    let mut frames = |count| frame_after(&game, &mut position, count);
    if args.json {
        let mut object = json!(record);
        object["variant"] = json!(recipe.name);
        let start = Position::start(&variant.game)?;
        object["mistake"] = mistake::json(&game.mistake()?, &table.opening, variant, &start)?;
        let position = |count| Ok(json::position(&variant.notation, &frames(count)?));
        output::print_json_with_list(&object, "positions", (0..=table.opening.len()).map(position))
    } else if args.ui.as_deref() != Some("plain") && tui::is_capable() {
        crate::logging::redirect(catalogue);
        let config = screen::config(&Settings::load(catalogue)?)?;
        tui::replay(table, &mut frames, &Arc::clone(&game).in_background(), &config)
    } else {
        step_through(table, frames, game.remark()?)
    }
}

fn list(path: &Path) -> Result<()> {
    let mut reader = RecordReader::open(path)?;
    for (number, found) in (1..).zip(&mut reader) {
        let GameRecord { players, winners, moves, reason, .. } = found?.game;
        let seat =
            |(seat, name)| format!("{name}{}", if winners.contains(&seat) { " (won)" } else { "" });
        let players = (1..).zip(players).map(seat).join(", ");
        let reason = if reason == "rules" { String::new() } else { format!("; {reason}") };
        let moves = counted(moves.len(), "move");
        output::print(&printable(&format!("{number}: {players}; {moves}{reason}")))?;
    }
    reader.damage().into_iter().for_each(output::warn);
    Ok(())
}

/// The game with this number, or the last.
fn find(path: &Path, wanted: Option<u64>) -> Result<RecordedGame> {
    let (mut reader, mut count, mut last) = (RecordReader::open(path)?, 0, None);
    while Some(count) != wanted
        && let Some(game) = reader.next()
    {
        (count, last) = (count + 1, Some(game?));
    }
    reader.damage().into_iter().for_each(output::warn);
    let why = match last {
        Some(found) if wanted.is_none_or(|wanted| wanted == count) => return Ok(found),
        Some(_) => format!("its games are 1 to {count}; give --game one of those"),
        None => "it has no games".to_owned(),
    };
    Err(Error::bad_input(why).at(path.display()))
}

/// Moves `position` to after `count` moves. Frames are made on demand, since all may not fit in memory.
fn frame_after(game: &Review, position: &mut Position, count: usize) -> Result<Frame> {
    /// Up to this many steps back need no replay from the start.
    const UNDOABLE: usize = 128;
    while position.history().len() > count {
        if position.undo().is_none() {
            *position = Position::start(&game.variant.game)?;
        }
    }
    for played in &game.table.opening[position.history().len()..count] {
        position.play(played.mv)?;
        if position.history().len().is_multiple_of(UNDOABLE) {
            position.commit();
        }
    }
    Ok(match count == game.table.opening.len() {
        true => Frame::concluded(position, game.conclusion.clone())?,
        false => Frame::of(position)?,
    })
}

/// On a terminal it waits between moves, and anywhere else it prints them all.
fn step_through(
    table: &Table,
    mut frame_after: impl FnMut(usize) -> Result<Frame>,
    remark: Option<Remark>,
) -> Result<()> {
    output::print(&printable(&wording::heading(table)))?;
    let waits = io::stdin().is_terminal() && io::stdout().is_terminal();
    let (end, mut next) = (table.opening.len(), Some(1));
    while let Some(shown) = next.map(|next| end.min(next)) {
        output::print(step(table, &frame_after(shown)?, shown).trim_end())?;
        let is_due = |remark: &&Remark| shown == end || waits && remark.number == Some(shown);
        remark.iter().filter(is_due).try_for_each(|it| output::print(&printable(&it.text)))?;
        next = match waits {
            _ if shown == end => None,
            true => ask_next(shown).map_err(output::failure)?,
            false => Some(shown + 1),
        };
    }
    Ok(())
}

/// The number of the move to show, or `None` to stop.
fn ask_next(shown: usize) -> io::Result<Option<usize>> {
    let question = "Enter for the next move, b for back, a move's number, or q: ";
    plain::ask_until(question, |answer| match answer.to_lowercase().as_str() {
        "q" | "quit" => Ok(None),
        "" => Ok(Some(shown + 1)),
        "b" | "back" => Ok(Some(shown.saturating_sub(1))),
        number => number.parse().map(Some).map_err(|_| "That is none of these.".to_owned()),
    })
}

fn step(table: &Table, frame: &Frame, count: usize) -> String {
    let last = table.opening[..count].last();
    let caption =
        last.map(|played| format!("{count}. {}.\n", printable(&wording::plays(table, played))));
    let result = frame.conclusion.as_ref().map(|it| wording::conclusion(table, it, frame));
    let board = plain::picture(table, frame, last);
    format!("\n{}{board}\n{}", caption.unwrap_or_default(), result.unwrap_or_default())
}
