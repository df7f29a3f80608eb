use std::io::Write;

use itertools::Itertools;
use noughts::{Engine, Error, Result};
use noughts_core::record::GameRecord;
use noughts_core::text::{counted, listed};
use noughts_profiles::{GameFilter, Progress, SavedGame, Store};
use noughts_ui::saved::{Row, SavedGames};
use serde::Serialize;

use super::profiles::open_store;
use crate::games::{Found, record_of};
use crate::output;

const USUAL_LIMIT: u32 = 20;
/// More players than this are counted, and not named.
const MOST_NAMED: usize = 4;

const EXAMPLES: &str = "\
Examples:
  noughts games --variant connect4 --player Ada
  noughts review --game 12
  noughts play --resume --game 13
  noughts export --game 12 --to svg > game.svg
  noughts games delete 12";

/// Your saved games
#[derive(clap::Args)]
#[command(after_help = EXAMPLES, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    change: Option<Change>,

    /// Only those of this variant
    #[arg(long, value_name = "NAME")]
    variant: Option<String>,

    /// Only those with this in a player's name
    #[arg(long, value_name = "TEXT")]
    player: Option<String>,

    /// Only those that have ended
    #[arg(long, conflicts_with = "unfinished")]
    finished: bool,

    /// Only those that can be resumed
    #[arg(long)]
    unfinished: bool,

    /// Only the last N [default: 20, or all with --json]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    last: Option<u32>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(clap::Subcommand)]
enum Change {
    /// Delete games for good; points, levels and ratings stay
    Delete {
        #[arg(required = true, value_name = "NUMBER")]
        numbers: Vec<i64>,
    },
}

#[derive(Serialize)]
struct Listing {
    number: i64,
    variant: String,
    players: Vec<String>,
    finished: bool,
    /// Null until it is finished.
    winners: Option<Vec<usize>>,
    moves: usize,
    date: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    damaged: bool,
}

impl Listing {
    fn of(SavedGame { number, variant, date, progress }: SavedGame) -> Self {
        let (finished, record) = (matches!(progress, Progress::Finished(_)), record_of(progress));
        let damaged = record.is_none();
        let parts = record
            .map(|GameRecord { players, winners, moves, .. }| (players, winners, moves.len()));
        let (players, winners, moves) = parts.unwrap_or_default();
        Self {
            number,
            variant,
            players,
            finished,
            winners: finished.then_some(winners),
            moves,
            date,
            damaged,
        }
    }

    /// The day, the variant, the players and the result.
    fn columns(&self) -> [String; 4] {
        let names = |names: Vec<&String>| match names.len() {
            ..=MOST_NAMED => listed(names, "and"),
            count => format!("{count} players"),
        };
        let result = match self.winners.as_deref() {
            _ if self.damaged => "damaged".to_owned(),
            None => format!("unfinished, {}", counted(self.moves, "move")),
            Some([]) => "a draw".to_owned(),
            Some(seats) => format!(
                "{} won",
                names(
                    seats
                        .iter()
                        .filter_map(|seat| self.players.get(seat.checked_sub(1)?))
                        .collect()
                )
            ),
        };
        let day = self.date.as_deref().and_then(|date| date.split(' ').next()).unwrap_or_default();
        [day.to_owned(), self.variant.clone(), names(self.players.iter().collect()), result]
    }
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let mut store = open_store(engine.catalogue())?;
    if let Some(Change::Delete { numbers }) = args.change {
        store.delete_games(&numbers)?;
        return output::print(&format!(
            "Deleted {}.",
            counted(numbers.iter().unique().count(), "game")
        ));
    }
    let finished = (args.finished || args.unfinished).then_some(args.finished);
    let limit = args.last.or((!args.json).then_some(USUAL_LIMIT));
    let filter = GameFilter {
        variant: args.variant,
        player: args.player,
        finished,
        limit,
        ..GameFilter::default()
    };
    let games = store.games(&filter)?.into_iter().rev().map(Listing::of).collect_vec();
    if args.json {
        let text =
            serde_json::to_string(&games).map_err(|error| Error::system(error.to_string()))?;
        return output::print_data(&(text + "\n"));
    } else if games.is_empty() {
        let is_filtered = filter.variant.is_some() || filter.player.is_some() || finished.is_some();
        return output::print(if is_filtered {
            "No saved game is of that kind."
        } else {
            "There are no saved games yet."
        });
    }
    let rows = games
        .iter()
        .map(|game| [game.number.to_string()].into_iter().chain(game.columns()).collect_vec());
    let heading = ["game", "day", "variant", "players", "result"].map(String::from).to_vec();
    output::print(&output::table([heading].into_iter().chain(rows), 0..1))?;
    if args.last.is_none() && games.len() == USUAL_LIMIT as usize {
        output::print(&format!("These are the last {USUAL_LIMIT}; `--last N` lists more."))?;
    }
    Ok(())
}

/// The store, as the list on the screen uses it.
pub struct Listed(pub Store);

impl SavedGames for Listed {
    fn list(
        &self,
        text: &str,
        finished: Option<bool>,
        before: Option<i64>,
        limit: u32,
    ) -> Result<Vec<Row>> {
        let text = Some(text.trim().to_owned()).filter(|text| !text.is_empty());
        let filter =
            GameFilter { text, finished, before, limit: Some(limit), ..GameFilter::default() };
        let row = |game: Listing| {
            let [day, variant, players, result] = game.columns();
            Row {
                number: game.number,
                is_finished: game.finished,
                label: format!("{day:10}  {variant:10}  {players}: {result}"),
            }
        };
        Ok(self.0.games(&filter)?.into_iter().map(Listing::of).map(row).collect())
    }

    fn delete(&mut self, number: i64) -> Result<()> {
        self.0.delete_games(&[number])
    }

    fn export(&self, number: i64) -> Result<String> {
        let (found, name) = (Found::saved(&self.0, number)?, format!("game-{number}.jsonl"));
        if std::path::Path::new(&name).exists() {
            return Err(Error::bad_input(format!(
                "{name} is there already, and was not written again."
            )));
        }
        let lines = super::export::record_lines(found, &mut Default::default());
        let written =
            std::fs::File::create_new(&name).and_then(|mut file| file.write_all(lines.as_bytes()));
        written
            .map_err(|error| Error::io(&error, &format!("{name} was not written")))
            .map(|()| name)
    }
}
