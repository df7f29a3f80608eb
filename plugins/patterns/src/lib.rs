//! Alpha-beta search for five in a row and its relatives: two seats, a flat board, and any length of line.

mod board;
mod network;
mod pattern;
mod root;
mod search;
mod shapes;
mod table;
mod tactics;
mod team;

#[cfg(test)]
mod tests;

use std::sync::LazyLock;
use std::sync::atomic::Ordering::Relaxed;

use board::Board;
use network::{Network, UNIT};
use noughts_kernels::{Pondering, Portion, share_of, threads_of, with_helpers};
use noughts_sdk::{
    Cell, Fault, Game, Manifest, Move, Plugin, Position, Report, Result, Search, Strategy,
};
use search::{Choice, Searcher};
use shapes::{MAX_LENGTH, Rule};
use table::Table;
use tactics::Standing;
use team::Team;

/// About how many entries a thread stores in a second, and the most that a table is made for.
const ENTRIES_PER_SECOND: f64 = 1e6;
const MAX_ENTRIES: f64 = 2e7;

static NETWORK: LazyLock<Network> = LazyLock::new(|| {
    let bytes: &[u8; 2 * network::WEIGHTS] = include_bytes!("weights.bin");
    let pairs = bytes.as_chunks().0;
    Network::new(&Vec::from_iter(pairs.iter().map(|&pair| i16::from_le_bytes(pair))))
});

pub struct Patterns {
    rule: Rule,
    /// One for each thread, made at the first search.
    boards: Vec<Board>,
    /// The moves that are on them.
    history: Vec<Move>,
    table: Table,
}

impl Patterns {
    /// `None` for a game that it does not play.
    pub fn new(game: &Game) -> Result<Option<Self>> {
        let Some((rule, restrictions)) = game.restricted_positional() else { return Ok(None) };
        let (columns, rows) = game.shape().board();
        let suits = game.seats() == 2
            && columns * rows == game.shape().cells()
            && !(rule.gravity || rule.misere || rule.wrap)
            && (3..=MAX_LENGTH).contains(&rule.length)
            && Position::start(game)?.view()?.cells.iter().all(|cell| cell.mark.is_none());
        let (caro, renju) = (restrictions.caro, restrictions.renju);
        let rule = Rule { length: rule.length, exact: rule.exact, caro, renju };
        Ok(suits.then(|| Self {
            rule,
            boards: Vec::new(),
            history: Vec::new(),
            table: Table::default(),
        }))
    }

    /// It reports its progress, and leaves the last report to the caller. Only a win in one has a score of 1.
    pub fn best(&mut self, position: &mut Position, search: &Search) -> Result<(Move, Report)> {
        let report = self.search(position, &[], search)?;
        Ok((report.best.ok_or_else(|| Fault::failed("a finished game has no move"))?, report))
    }

    /// The best few moves, with their scores. Each has half of the budget that is left.
    pub fn guesses(
        &mut self,
        position: &mut Position,
        most: usize,
        search: &Search,
    ) -> Result<Vec<(Move, f64)>> {
        let (mut moves, mut scores, mut spent) = (Vec::new(), Vec::<f64>::new(), 0);
        while moves.len() < most {
            let rest = Portion::rest(search, spent);
            let report =
                self.search(position, &moves, &Portion::of(&rest.search(), 0.5).search())?;
            let Some((mv, score)) = report.best.zip(report.score) else { break };
            spent += report.nodes;
            moves.push(mv);
            scores.push(scores.last().map_or(score, |last| last.min(score)));
        }
        search.report(Report { best: moves.first().copied(), nodes: spent, ..Report::default() });
        Ok(moves.into_iter().zip(scores).collect())
    }

    /// Finds the best move that is not one of `but`, if there is one.
    fn search(&mut self, position: &mut Position, but: &[Move], search: &Search) -> Result<Report> {
        let threads = threads_of(search);
        self.follow(position, threads)?;
        let mut moves = root::moves(&self.boards[0], position, search.seed)?;
        moves.retain(|&cell| !but.contains(&(cell as Move)));
        if matches!(self.boards[0].standing(), Standing::Won(1)) || moves.is_empty() {
            let best = moves.first().map(|&cell| cell as Move);
            return Ok(Report { best, nodes: 0, depth: Some(1), score: best.map(|_| 1.0) });
        }
        // Under a node budget the clock must not matter, or games would not be repeatable.
        let by_time = || search.time_left() * threads as f64 * ENTRIES_PER_SECOND;
        let entries = search.nodes.map_or_else(by_time, |nodes| nodes as f64).min(MAX_ENTRIES);
        self.table.prepare(entries as u64, search.memory / 2);
        let (table, team, moves) = (&self.table, &Team::of(threads), &moves);
        let run = move |(thread, board): (usize, &mut Board)| {
            let meter = share_of(search, thread, threads).meter();
            let mut searcher = Searcher::new(board, &NETWORK, table, meter, team);
            let choice = searcher.choose(moves, |choice, nodes| {
                if thread == 0 {
                    search.report(report(choice, nodes * threads as u64));
                }
            });
            // With a share of the nodes, each thread stops by itself.
            team.stop.fetch_or(
                thread == 0
                    && searcher.meter.nodes() < search.nodes.unwrap_or(u64::MAX) / threads as u64,
                Relaxed,
            );
            (choice, searcher.meter.nodes())
        };
        let (own, others) = self.boards.split_at_mut(1);
        let helpers = (1..).zip(others).map(|work| move || run(work));
        let ((mut best, mut nodes), others) = with_helpers(helpers, || run((0, &mut own[0])));
        for (choice, more) in others {
            if choice.depth > best.depth && !search::is_decided(best.score) {
                best = choice;
            }
            nodes += more;
        }
        Ok(report(best, nodes))
    }

    fn follow(&mut self, position: &Position, threads: usize) -> Result<()> {
        if self.boards.is_empty() {
            let blocked: Vec<_> = position.view()?.cells.iter().map(|cell| cell.blocked).collect();
            self.boards.push(Board::new(self.rule, position.game().shape().board(), &blocked));
        }
        self.boards.truncate(threads);
        let common = position.moves_in_common(&self.history);
        for board in &mut self.boards {
            (common..board.ply()).for_each(|_| board.undo());
            position.history()[common..].iter().for_each(|&mv| board.play(mv as Cell));
        }
        while self.boards.len() < threads {
            self.boards.push(self.boards[0].clone());
        }
        position.history().clone_into(&mut self.history);
        Ok(())
    }
}

fn report(Choice { cell, score, depth }: Choice, nodes: u64) -> Report {
    let lead = (f64::from(score) / f64::from(2.0 * UNIT)).tanh().clamp(-0.99, 0.99);
    Report { best: Some(cell as Move), nodes, depth: Some(depth), score: Some(lead) }
}

impl Strategy for Patterns {
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let (best, report) = self.best(position, search)?;
        search.report(report);
        Ok(best)
    }
}

pub fn plugin() -> Plugin {
    let about = "Alpha-beta search for five in a row and its relatives, on a flat board.";
    Plugin::strategy(
        Manifest::new("patterns", about).option(noughts_kernels::ponder_option()),
        |setup| {
            let why = format!(
                "it plays only two seats who place one mark a turn on one flat board, for a line of 3 to {MAX_LENGTH}, \
            with no rules beyond `exact`, `caro`, `renju` and `blocked`; `best` plays any game"
            );
            Ok(Pondering::new(
                Patterns::new(&setup.game)?.ok_or_else(|| Fault::refused(why))?,
                setup,
            ))
        },
    )
}

noughts_sdk::export!(plugin as noughts_plugin_patterns);
