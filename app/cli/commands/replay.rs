use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;

use noughts::Engine;
use noughts_core::record::GameRecord;
use noughts_core::text::{counted, listed, printable};
use noughts_core::{Conclusion, Error, Frame, Recipe, Result, Table, Variant, json};
use noughts_host::Settings;
use noughts_host::record::RecordReader;
use noughts_sdk::Position;
use noughts_ui::tui::{self, Remark};
use noughts_ui::{plain, wording};
use serde_json::json;

use super::profiles::open_store;
use crate::SOLVER;
use crate::mistake::{self, Review};
use crate::{output, screen};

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

    /// The front end [default: tui on a capable terminal]
    #[arg(long, value_parser = ["tui", "plain"])]
    ui: Option<String>,

    /// Print the game and each of its positions as JSON
    #[arg(long, conflicts_with = "ui")]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let (recipe, record, place) = match &args.file {
        Some(path) if args.list => return list(path).map(|()| ExitCode::SUCCESS),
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
    let mut game = Replay::new(&variant, &record).map_err(|error| error.at(&place))?;
    let table = Arc::clone(&game.table);
    let review = Review {
        solver: catalogue.plugin(SOLVER).map(|(plugin, _)| plugin.clone()),
        variant: Arc::clone(&variant),
        table: Arc::clone(&table),
        conclusion: record.conclusion(),
    };
    if args.json {
        let mut object = json!(record);
        object["variant"] = json!(recipe.name);
        let start = Position::start(&variant.game)?;
        object["mistake"] = mistake::json(&review.mistake()?, &table.opening, &variant, &start)?;
        let position = |count| Ok(json::position(&variant.notation, &game.frame_after(count)?));
        output::print_json_with_list(
            &object,
            "positions",
            (0..=table.opening.len()).map(position),
        )?;
    } else if args.ui.as_deref() != Some("plain") && tui::is_capable() {
        crate::logging::divert(catalogue.home().map(|home| home.data.as_path()));
        let config = screen::config(&Settings::load(catalogue)?)?;
        tui::replay(
            &table,
            &mut |count| game.frame_after(count),
            &review.in_background(),
            &config,
        )?;
    } else {
        step_through(&mut game, review.remark()?)?;
    }
    Ok(ExitCode::SUCCESS)
}

fn list(path: &Path) -> Result<()> {
    let mut reader = RecordReader::open(path)?;
    for (number, found) in (1..).zip(&mut reader) {
        let GameRecord { players, winners, moves, reason, .. } = found?.game;
        let seat =
            |(seat, name)| format!("{name}{}", if winners.contains(&seat) { " (won)" } else { "" });
        let players = (1..).zip(players).map(seat).collect::<Vec<_>>().join(", ");
        let reason = if reason == "rules" { String::new() } else { format!("; {reason}") };
        output::print(&printable(&format!(
            "{number}: {players}; {}{reason}",
            counted(moves.len(), "move")
        )))?;
    }
    reader.damage().inspect(|warning| output::note(&format!("warning: {warning}")));
    Ok(())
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

/// A recorded game. It makes each position when that is asked for, since all may not fit in memory.
struct Replay<'a> {
    variant: &'a Variant,
    /// Its opening is the whole game.
    table: Arc<Table>,
    conclusion: Conclusion,
    position: Position,
}

impl<'a> Replay<'a> {
    /// Up to this many steps back need no replay from the start.
    const UNDOABLE: usize = 128;

    fn new(variant: &'a Variant, record: &GameRecord) -> Result<Self> {
        let (position, played) = variant.after(record.moves.iter().map(String::as_str))?;
        let (conclusion, outcome) = (record.conclusion(), position.outcome());
        if conclusion.loser().is_none()
            && outcome.map(|end| end.winners) != Some(conclusion.winners)
        {
            output::note(
                "warning: under these rules, the game's moves do not give its recorded result",
            );
        }
        let table = Arc::new(Table::anonymous(variant, played).named(&record.players));
        Ok(Self { variant, table, conclusion, position })
    }

    fn frame_after(&mut self, count: usize) -> Result<Frame> {
        let position = &mut self.position;
        while position.history().len() > count {
            if position.undo().is_none() {
                *position = Position::start(&self.variant.game)?;
            }
        }
        for played in &self.table.opening[position.history().len()..count] {
            position.play(played.mv)?;
            if position.history().len().is_multiple_of(Self::UNDOABLE) {
                position.commit();
            }
        }
        Ok(match count == self.table.opening.len() {
            true => Frame::concluded(position, self.conclusion.clone())?,
            false => Frame::of(position)?,
        })
    }
}

/// On a terminal it waits between moves, and anywhere else it prints them all.
fn step_through(game: &mut Replay, remark: Option<Remark>) -> Result<()> {
    let table = &*Arc::clone(&game.table);
    let seats = listed((0..table.players.len()).map(|seat| table.title(seat)), "and");
    output::print(&printable(&format!("{}: {seats}.", table.variant.title)))?;
    let (waits, end) =
        (io::stdin().is_terminal() && io::stdout().is_terminal(), table.opening.len());
    let mut shown = end.min(1);
    loop {
        output::print(&step(table, &game.frame_after(shown)?, shown))?;
        if let Some(remark) =
            remark.as_ref().filter(|it| shown == end || waits && it.number == Some(shown))
        {
            output::print(&printable(&remark.text))?;
        }
        if shown == end {
            return Ok(());
        }
        let next = if waits { ask_next(shown)? } else { Some(shown + 1) };
        let Some(next) = next else { return Ok(()) };
        shown = next.min(end);
    }
}

/// The number of the move to show, or `None` to stop.
fn ask_next(shown: usize) -> Result<Option<usize>> {
    loop {
        let answer = plain::ask("Enter for the next move, b for back, a move's number, or q: ");
        match answer.map_err(output::failure)?.map(|answer| answer.to_lowercase()).as_deref() {
            None | Some("q" | "quit") => return Ok(None),
            Some("") => return Ok(Some(shown + 1)),
            Some("b" | "back") => return Ok(Some(shown.saturating_sub(1))),
            Some(number) if let Ok(number) = number.parse() => return Ok(Some(number)),
            Some(_) => output::print("That is none of these.")?,
        }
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
