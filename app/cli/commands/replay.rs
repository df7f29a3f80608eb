use std::io::{self, IsTerminal};
use std::sync::Arc;

use itertools::Itertools;
use noughts::Engine;
use noughts_core::record::GameRecord;
use noughts_core::text::{counted, printable};
use noughts_core::{Frame, Reason, Result, Table, json};
use noughts_host::{Catalogue, Settings};
use noughts_sdk::Position;
use noughts_ui::tui::{self, Remark};
use noughts_ui::{plain, wording};
use serde_json::json;

use crate::games::{Found, GameArgs};
use crate::mistake::{self, Review};
use crate::{SOLVER, output, screen};

/// Step through a recorded game
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts replay                         your last game\n  noughts replay games.jsonl --game 12\n  noughts replay match.psq --rules renju"
)]
pub struct Args {
    #[command(flatten)]
    games: GameArgs,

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
    if args.list {
        return list(&args.games, catalogue);
    }
    let (found, _) = args.games.one(catalogue)?;
    let variant = Arc::new(found.variant(catalogue)?);
    let ((mut position, played), Found { recipe, record, .. }) = (found.play(&variant)?, found);
    let (conclusion, winners) = (record.conclusion(), position.outcome().map(|end| end.winners));
    let is_by_rules = conclusion.loser().is_none()
        && !matches!(conclusion.reason, Reason::Recorded | Reason::Unknown | Reason::Agreed);
    if is_by_rules && winners != Some(conclusion.winners) {
        output::warn("under these rules, the game's moves do not give its recorded result");
    }
    let table = Table::anonymous(&variant, played).named(&record.players);
    let solver = catalogue.plugin(SOLVER).map(|(plugin, _)| plugin.clone());
    let game = Arc::new(Review { solver, variant, table, conclusion });
    let Review { variant, table, .. } = &*game;
    let mut frames = |count| frame_after(&game, &mut position, count);
    if args.json {
        let mut object = record.to_json();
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

fn list(games: &GameArgs, catalogue: &Catalogue) -> Result<()> {
    let mut number = 0;
    games.each(catalogue, &mut |found| {
        let GameRecord { players, winners, moves, reason, .. } = found.record;
        let seat =
            |(seat, name)| format!("{name}{}", if winners.contains(&seat) { " (won)" } else { "" });
        let players = (1..).zip(players).map(seat).join(", ");
        let reason = match reason.as_str() {
            "rules" => String::new(),
            "recorded" if winners.is_empty() => "; a draw, as recorded".to_owned(),
            "recorded" => "; as recorded".to_owned(),
            "unknown" => "; no known result".to_owned(),
            _ => format!("; {reason}"),
        };
        let is_folder = games.file.as_ref().is_some_and(|path| path.is_dir());
        let place = if is_folder { format!(" ({})", found.place) } else { String::new() };
        let moves = counted(moves.len(), "move");
        number += 1;
        output::print(&printable(&format!("{number}: {players}; {moves}{reason}{place}")))
            .map(|()| true)
    })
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
