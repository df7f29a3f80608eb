//! The moves that a search chooses among.

use noughts_sdk::{Cell, Move, Position, Result, Rng};

use crate::board::Board;
use crate::pattern::{FIVE, OPEN_FOUR};
use crate::tactics::Standing;

/// There is at least one. The rules say which lose at once, since the board may be wrong about a
/// forbidden move.
pub(crate) fn moves(board: &Board, position: &mut Position, seed: u64) -> Result<Vec<Cell>> {
    let (own, mut cells) = (board.turn(), Vec::new());
    match board.standing() {
        Standing::Won(1) => cells.extend(board.cells_at(own, FIVE)),
        Standing::Block(_) | Standing::Lost(_) => {}
        Standing::Won(_) | Standing::Open => {
            board.sensible_moves(|cell| cells.push(cell));
            if !board.must_defend() {
                cells.extend(board.quiet_neighbours());
            }
        }
    }
    for level in [FIVE, OPEN_FOUR] {
        if cells.is_empty() {
            cells.extend(board.cells_at(1 - own, level));
        }
    }
    // Equally good moves come in an order that depends on the seed.
    cells.sort_unstable_by_key(|&cell| Rng::derived(seed, cell as u64).next_u64());
    cells.dedup();
    let safe = not_losing(position, &cells, usize::MAX)?;
    if !safe.is_empty() {
        return Ok(safe);
    }
    let last = board.coords[board.coords.len() - 1];
    let from_middle = |cell: Cell, axis: usize| (2 * board.coords[cell][axis]).abs_diff(last[axis]);
    let mut free: Vec<_> = (0..board.coords.len()).filter(|&cell| board.is_free(cell)).collect();
    free.sort_by_key(|&cell| from_middle(cell, 0) + from_middle(cell, 1));
    Ok(Vec::from_iter(not_losing(position, &free, 1)?.into_iter().chain(free).next()))
}

fn not_losing(position: &mut Position, cells: &[Cell], most: usize) -> Result<Vec<Cell>> {
    let (mover, mut safe) = (position.turn().unwrap_or(0), Vec::new());
    for &cell in cells {
        position.play(cell as Move)?;
        safe.extend(
            position.outcome().is_none_or(|it| it.winners.score(mover) >= 0).then_some(cell),
        );
        position.undo();
        if safe.len() == most {
            break;
        }
    }
    Ok(safe)
}
