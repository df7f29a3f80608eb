//! What the promise `positional/1` means, written plainly and not for speed.

use crate::{Cell, Direction, Positional, Shape};

impl Positional {
    /// Whether a seat ends the game by claiming `cell`. `is_own` tells which other cells it has.
    pub fn ends(&self, shape: &Shape, cell: Cell, is_own: impl Fn(Cell) -> bool) -> bool {
        shape.directions().into_iter().any(|direction| {
            // Round a full ring, the two halves of a run are the same cells.
            let longest = shape.longest_run(direction, self.wrap);
            let reach = |direction: Direction| {
                let next = |&at: &Cell| shape.step(at, direction, self.wrap);
                let onward = std::iter::successors(next(&cell), next).take(longest);
                onward.take_while(|&other| other != cell && is_own(other)).count()
            };
            let run = (1 + reach(direction) + reach(direction.map(|step| -step))).min(longest);
            run == self.length || run > self.length && !self.exact
        })
    }

    /// Whether `cell` may be claimed. `is_free` tells which cells are neither taken nor blocked.
    pub fn allows(&self, shape: &Shape, cell: Cell, is_free: impl Fn(Cell) -> bool) -> bool {
        let (columns, rows) = shape.board();
        let mut below = (1..rows - cell / columns % rows).map(|steps| cell + steps * columns);
        cell < shape.cells() && is_free(cell) && !(self.gravity && below.any(&is_free))
    }
}
