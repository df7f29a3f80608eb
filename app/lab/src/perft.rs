//! Counts move sequences, to check a set of rules against published figures.

use noughts_sdk::{Move, Position, Result};

/// How many sequences of exactly 1, 2, ... `depth` moves can be played from here.
pub fn perft(position: &mut Position, depth: usize) -> Result<Vec<u64>> {
    let mut counts = vec![0; depth];
    count(position, &mut counts, &mut Vec::new())?;
    Ok(counts)
}

fn count(position: &mut Position, counts: &mut [u64], moves: &mut Vec<Move>) -> Result<()> {
    let Some((here, deeper)) = counts.split_first_mut() else { return Ok(()) };
    let first = moves.len();
    position.append_moves(moves)?;
    *here += (moves.len() - first) as u64;
    if !deeper.is_empty() {
        for index in first..moves.len() {
            position.play(moves[index])?;
            count(position, deeper, moves)?;
            position.undo();
        }
    }
    moves.truncate(first);
    Ok(())
}
