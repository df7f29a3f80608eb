//! Proves who wins a game of two seats.
//!
//! As a plugin this is the strategy `solver`, which offers `analyse/1`. As a library it gives other
//! strategies a [`Solver`]. Each of its calls takes a [`Search`], so a caller can give it a
//! part of a budget.

mod analysis;
mod budget;
mod columns;
mod estimate;
mod layout;
mod lengths;
mod plain;
mod positional;
mod proof;
mod solver;
mod table;
mod threats;

pub use lengths::{Length, Within};
use noughts_sdk::{Analysis, Manifest, Move, Plugin, Position, Result, Search, Strategy};
pub use solver::{Forcing, Solution, Solver};

pub fn plugin() -> Plugin {
    let about = "Proves who wins a game of two seats, and plays perfectly where it can.";
    Plugin::strategy(Manifest::new("solver", about), |setup| Solver::new(&setup.game))
}

noughts_sdk::export!(plugin as noughts_plugin_solver);

impl Strategy for Solver {
    const ANALYSES: bool = true;

    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        analysis::choose(self, position, search)
    }

    fn analyse(
        &mut self,
        position: &mut Position,
        moves: &[Move],
        search: &Search,
    ) -> Result<Analysis> {
        analysis::analyse(self, position, moves, search)
    }
}
