//! Picks evenly among the legal moves.

use noughts_sdk::{Manifest, Move, Plugin, Position, Result, Search, Strategy};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg64Mcg;

#[derive(Default)]
struct Random {
    moves: Vec<Move>,
}

impl Strategy for Random {
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        self.moves.clear();
        position.append_moves(&mut self.moves)?;
        // Unlike rand's own generators, a named one gives the same numbers on every platform.
        let pick = Pcg64Mcg::seed_from_u64(search.seed).random_range(0..self.moves.len());
        Ok(self.moves[pick])
    }
}

pub fn plugin() -> Plugin {
    Plugin::strategy(Manifest::new("random", "Picks evenly among the legal moves."), |_| {
        Ok(Random::default())
    })
}

noughts_sdk::export!(plugin as noughts_plugin_random);
