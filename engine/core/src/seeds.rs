//! How one seed fixes every game and every move.

use noughts_sdk::Rng;

/// The first game has the seed itself, so that any game can be played again as a first one.
pub fn for_game(seed: u64, number: u64) -> u64 {
    if number == 0 { seed } else { Rng::derived(!seed, number).0 }
}

/// For the move that comes after `moves_played`.
#[inline]
pub fn for_move(game_seed: u64, moves_played: usize) -> u64 {
    Rng::derived(game_seed, moves_played as u64).0
}
