//! Reads the lines and the marks of a game that offers `positional/1`.

use noughts_kernels::Layout;
use noughts_sdk::{Cell, Position, Result, Search};

/// Upper estimates of the cost of building a layout, for each cell of each line.
const SECONDS_PER_CELL: f64 = 50e-9;
const BYTES_PER_CELL: usize = 32;

/// `None` if the game is not positional, or is too large for this search's time or memory.
pub(crate) fn layout_of(position: &Position, search: &Search) -> Result<Option<Layout>> {
    let shape = position.game().shape();
    let Some(rule) = position.game().positional() else { return Ok(None) };
    // Listing the lines also visits every cell once for each direction.
    let size: usize = Layout::cells_by_direction(shape, rule).map(|it| it + shape.cells()).sum();
    let affordable = size as f64 * SECONDS_PER_CELL < search.time_left() / 2.0
        && size.saturating_mul(BYTES_PER_CELL) < search.memory / 2;
    if size >= 1 << 12 && !affordable {
        return Ok(None);
    }
    // The searches read marks from the history, so they cannot solve a game that starts with some.
    let cells = position.view()?.cells;
    if cells.iter().filter(|cell| cell.mark.is_some()).count() != position.history().len() {
        return Ok(None);
    }
    Ok(Layout::new(shape, rule, cells.iter().map(|cell| cell.blocked).collect()))
}

/// Each claimed cell and its side: 0 for the seat to move, and 1 for the other.
pub(crate) fn claims(position: &Position) -> impl Iterator<Item = (Cell, usize)> {
    position.history().iter().rev().enumerate().map(|(age, &mv)| (mv as Cell, 1 - age % 2))
}
