//! Guesses whether the solver can finish, so that a hopeless attempt costs little.

use noughts_sdk::{Position, Result, Rng, Search};

/// Where the solver has its shortcuts, it rarely finishes with more moves than this.
const MANY_MOVES: usize = 64;
/// Without them, it rarely finishes a tree with more leaves than this.
const MANY_LEAVES: f64 = 1e20;

/// The same, for the cells of a game whose positions can repeat.
const MANY_REPEATING_CELLS: usize = 25;

/// The size of the tree is taken to be the product of the choices along one random game.
pub(crate) fn proof_is_likely(position: &mut Position, search: &Search) -> Result<bool> {
    let mut moves = position.moves()?;
    if position.game().positional().is_some() {
        return Ok(moves.len() <= MANY_MOVES);
    }
    // A game that can repeat positions has far fewer positions than leaves.
    if position.game().repeats() {
        return Ok(position.game().shape().cells() <= MANY_REPEATING_CELLS);
    }
    let (mut rng, mut meter) = (Rng::derived(search.seed, 0), search.meter());
    let (start, mut leaves) = (position.history().len(), 1.0);
    while !moves.is_empty() && leaves < MANY_LEAVES && meter.has_time() {
        leaves *= moves.len() as f64;
        position.play(moves[rng.below(moves.len())])?;
        moves.clear();
        position.append_moves(&mut moves)?;
    }
    while position.history().len() > start {
        position.undo();
    }
    Ok(leaves < MANY_LEAVES)
}
