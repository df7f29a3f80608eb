//! Picks the search that suits a game.

use noughts_sdk::{Fault, Game, Move, Position, Proof, Result, Search};

use crate::budget::Budget;
use crate::plain::Plain;

/// Proves positions of one game of two seats. It is free to create, and keeps what it learns.
pub struct Solver {
    plain: Plain,
}

/// What [`Solver::prove`] found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution {
    /// For the seat to move. `None` if the budget ran out first.
    pub proof: Option<Proof>,
    /// A move that keeps the proved value. There is one with every proof.
    pub best: Option<Move>,
    pub nodes: u64,
}

/// The value of a position for its mover, and a move that keeps it.
pub(crate) type Proved = (Proof, Move);

impl Solver {
    /// Refuses a game that does not have two seats.
    pub fn new(game: &Game) -> Result<Self> {
        match game.seats() {
            2 => Ok(Self { plain: Plain::default() }),
            seats => Err(Fault::refused(format!(
                "only a game of two seats can be solved, and this one has {seats}"
            ))),
        }
    }

    /// Tries to prove an unfinished position within the search's nodes, time, memory and threads.
    /// Short wins are looked for first.
    pub fn prove(&mut self, position: &Position, search: &Search) -> Result<Solution> {
        let budget = Budget::new(search);
        let proved = self.attempt(position, &budget, u64::MAX)?;
        let (proof, best) = proved.unzip();
        Ok(Solution { proof, best, nodes: budget.spent() })
    }

    /// Spends at most `nodes`. Another attempt goes on about where this one stopped.
    pub(crate) fn attempt(
        &mut self,
        position: &Position,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Option<Proved>> {
        if position.turn().is_none() {
            return Err(Fault::failed("a finished game has nothing to prove"));
        }
        self.plain.attempt(position, budget, nodes)
    }
}
