//! Solves any game through the plain calls.
//!
//! The question is always "can this seat force a win within so many moves?", which settles the move
//! limit exactly. It settles repetition too. The quickest win never passes through a position
//! twice, so the rule can spoil it only at a position that the game has already seen twice. Those
//! are drawn ends here, and nothing else depends on the path.

mod answer;
mod deepening;
mod graph;
mod images;

use std::collections::{BTreeMap, BTreeSet};

use graph::Graph;
use images::Symmetries;
use noughts_sdk::{Move, Position, Proof, Result, Seat, Seats, State};

use crate::budget::{Attempt, Budget};
use crate::lengths::{Question, Reply, Timed};
use crate::proof::{Adviser, quickly_first};
use crate::solver::{Engine, Proved};
use crate::table::Table;

/// The keys of the positions that would be a draw if they came again.
type SeenTwice = BTreeSet<Vec<u64>>;

#[derive(Default)]
pub(crate) struct Plain {
    /// What it holds is true only with these positions seen twice.
    table: Option<(SeenTwice, Table)>,
    graph: Option<Graph>,
    graph_overflowed: bool,
    /// Found at the first attempt.
    symmetries: Option<Option<Symmetries>>,
}

impl Engine for Plain {
    fn attempt(
        &mut self,
        position: &Position,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Option<Proved>> {
        let (game, memory, before) = (position.game(), budget.search.memory, budget.spent());
        let seen_twice = positions_seen_twice(position)?;
        if self.symmetries.is_none() {
            self.symmetries = Some(Symmetries::of(game)?);
        }
        // The image of a position that has been seen twice is not a draw.
        let usable =
            |symmetries: &&Symmetries| seen_twice.is_empty() && symmetries.pay_off_at(position);
        let symmetries = self.symmetries.iter().flatten().find(usable);
        if game.repeats() && !self.graph_overflowed {
            let is_stale = |graph: &mut Graph| match graph.joins_images {
                true => !seen_twice.is_empty(),
                false => symmetries.is_some(),
            };
            self.graph.take_if(is_stale);
            let graph = self.graph.get_or_insert_with(|| Graph::new(game));
            match budget.alone(nodes, |allowance| {
                graph.solve(position, &seen_twice, symmetries, memory, allowance)
            })? {
                Some(None) => (self.graph, self.graph_overflowed) = (None, true),
                proved => return Ok(proved.flatten()),
            }
        }
        self.table.take_if(|(known, _)| *known != seen_twice);
        let (seen_twice, table) = &*self
            .table
            .get_or_insert_with(|| (seen_twice, Table::new(game.key_size().div_ceil(8), memory)));
        let nodes = nodes.saturating_sub(budget.spent() - before);
        let snapshot = position.snapshot();
        budget.race(nodes, |allowance| {
            deepening::solve(&snapshot.open()?, table, seen_twice, symmetries, allowance)
        })
    }

    fn adviser(&mut self, _: bool) -> Box<dyn Adviser + '_> {
        Box::new(self)
    }
}

impl Adviser for &mut Plain {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Attempt<Move> {
        Ok(quickly_first(|nodes| self.attempt(position, budget, nodes))?.1)
    }
}

/// A short search of a game that does not repeat, which finds the quickest win or the slowest loss
/// if it finds anything.
pub(crate) fn quickest(position: &Position, budget: &Budget, nodes: u64) -> Result<Option<Proved>> {
    let table = Table::new(
        position.game().key_size().div_ceil(8),
        (budget.search.memory / 16).min(4 << 20),
    );
    budget.alone(nodes, |allowance| {
        deepening::quickest(position, &table, &SeenTwice::new(), allowance)
    })
}

/// The moves that are left in a game with this value for the mover, and a move that keeps to that.
pub(crate) fn length(
    position: &Position,
    proof: Proof,
    budget: &Budget,
) -> Result<Option<(usize, Move)>> {
    let table = Table::new(position.game().key_size().div_ceil(8), budget.search.memory / 2);
    let seat = position.turn().unwrap_or_default() ^ usize::from(proof == Proof::Loss);
    let (seen_twice, snapshot) = (positions_seen_twice(position)?, position.snapshot());
    budget.race(u64::MAX, |allowance| {
        deepening::length(&snapshot.open()?, (&table, &seen_twice), seat, allowance)
    })
}

/// Counts only the moves of the seat that is to win.
#[derive(Default)]
pub(crate) struct Counted(Option<(SeenTwice, Table)>);

impl Timed for Counted {
    fn answer(
        &mut self,
        position: &Position,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Reply>> {
        let (seen_twice, words) =
            (positions_seen_twice(position)?, position.game().key_size().div_ceil(8));
        self.0.take_if(|(known, _)| *known != seen_twice);
        let (seen_twice, table) = &*self
            .0
            .get_or_insert_with(|| (seen_twice, Table::new(words + 1, budget.search.memory / 2)));
        budget.alone(u64::MAX, |allowance| {
            deepening::answer(position, (table, seen_twice), question, allowance)
        })
    }
}

/// A win that both seats share counts as a draw.
pub(crate) fn winner(winners: Seats) -> Option<Seat> {
    (0..2).find(|&seat| winners == Seats::only(seat))
}

/// The key as words, without the bytes that follow it in its last word.
fn read_key(state: &State, key_size: usize, key: &mut Vec<u64>) {
    key.clear();
    key.extend_from_slice(&state.words()[..key_size.div_ceil(8)]);
    State::from_words_mut(key)[key_size..].fill(0);
}

fn positions_seen_twice(position: &Position) -> Result<SeenTwice> {
    let game = position.game();
    if !game.repeats() {
        return Ok(SeenTwice::new());
    }
    let mut state = noughts_sdk::StateBuf::zeroed(game.state_size());
    position.context().start(&mut state)?;
    let (mut visits, mut key) = (BTreeMap::new(), Vec::new());
    for mv in std::iter::once(None).chain(position.history().iter().map(Some)) {
        if let Some(&mv) = mv {
            position.context().play(&mut state, mv)?;
        }
        read_key(&state, game.key_size(), &mut key);
        *visits.entry(key.clone()).or_insert(0) += 1;
    }
    Ok(visits.into_iter().filter(|&(_, count)| count >= 2).map(|(key, _)| key).collect())
}
