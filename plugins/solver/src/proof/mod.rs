//! Writes the strategies behind a value, in the form that `docs/proofs.md` gives.
//!
//! It walks the game again once the value is known, and asks the search that found it for each
//! move. That search has most of them in its table, and finds again those that it has lost.

mod proved;
mod writer;

use std::io::Write;

use noughts_sdk::{Cell, Fault, Move, Position, Proof, Result, Search};
use writer::Writer;

use crate::Solver;
use crate::budget::{Attempt, Budget, Halt, finished};

/// Why a position with the other seat to move needs no look at its replies.
pub(crate) enum Leaf {
    /// The game is over, no line is left that could spoil the goal, or it was proved earlier.
    Settled,
    /// The pairs end to end, and whether they block every line, with no need for weights.
    Pairs(Vec<Cell>, bool),
    FollowUp,
}

/// A win by threats.
pub(crate) struct Threats {
    /// Both seats' moves in turn.
    pub(crate) moves: Vec<Cell>,
    /// If known, the moves that might have stopped it, in place of the last one.
    pub(crate) defences: Option<Vec<Cell>>,
}

/// A search, asked about positions in which the prover is known to meet its goal.
pub(crate) trait Adviser {
    /// The prover's move.
    fn choose(&mut self, position: &Position, budget: &Budget) -> Attempt<Move>;

    /// The other seat's moves, without some that a checker needs no step for. The best come first.
    fn replies(&mut self, position: &Position) -> Result<Vec<Move>> {
        position.moves()
    }

    /// With the prover to move.
    fn threats(&mut self, _: &Position, _: &Budget) -> Attempt<Option<Threats>> {
        Ok(None)
    }

    /// With the other seat to move.
    fn leaf(&mut self, _: &Position) -> Option<Leaf> {
        None
    }

    /// Visits the cells whose owners make no difference.
    fn dead_cells(&mut self, _: &Position, _: &mut dyn FnMut(Cell)) {}
}

/// Runs a search with too few nodes to start threads for, which nearly always do, and else with no limit.
pub(crate) fn quickly_first<T>(mut search: impl FnMut(u64) -> Result<Option<T>>) -> Attempt<T> {
    match search(4000)? {
        Some(found) => Ok(found),
        None => search(u64::MAX)?.ok_or(Halt::OutOfBudget),
    }
}

/// The value that was given is not the true one.
pub(crate) fn false_value() -> Halt {
    Fault::failed("the position does not have the value that was to be proved").into()
}

impl Solver {
    /// Writes all of a proof but its first line, for a position of `grid` with this value. It is
    /// quickest just after [`Solver::prove`]. Returns false if the budget ran out.
    ///
    /// Beside the solver's tables it takes the search's `memory`, to remember what it has written.
    pub fn write_proof(
        &mut self,
        position: &Position,
        value: Proof,
        search: &Search,
        output: &mut dyn Write,
    ) -> Result<bool> {
        let (budget, mover) = (Budget::new(search), position.turn().unwrap_or(0));
        let seats = match value {
            Proof::Win => vec![mover],
            Proof::Loss => vec![1 - mover],
            Proof::Draw => vec![mover, 1 - mover],
        };
        // The searches follow a sequence of threats less far than this does.
        let forcing = self.forcing(position, 0, &budget, crate::solver::NODES_FOR_THREATS)?.moves;
        for seat in seats {
            let must_win = value != Proof::Draw;
            let adviser = self.adviser(position, must_win);
            let writer = Writer::new(position, (seat, must_win), adviser, &budget, output)?;
            if finished(writer.strategy(&forcing))?.is_none() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}
