//! The lines of a game that offers `positional/1`, arranged for quick updates. They never change.

use noughts_sdk::{Cell, Lines, Positional, Shape};

use crate::NO_CELL;

/// Only lines with no blocked cell are listed.
pub struct Layout {
    pub rule: Positional,
    pub shape: Shape,
    pub blocked: Vec<bool>,
    /// The cells of each line, end to end.
    cells: Vec<u16>,
    /// Only with `exact`: the cells just past each line's ends.
    flanks: Vec<[u16; 2]>,
    /// The lines through each cell, end to end, and where each cell's begin.
    crossings: Vec<u32>,
    first_crossing: Vec<u32>,
}

impl Layout {
    /// `None` if the lines are too many to list.
    pub fn new(shape: &Shape, rule: Positional, blocked: Vec<bool>) -> Option<Self> {
        // One cell alone has no direction, and so no flanks.
        if rule.exact && rule.length == 1 {
            return None;
        }
        let lines = Lines::straight(shape, rule.length, rule.wrap)?;
        let open = || lines.iter().filter(|line| line.iter().all(|&cell| !blocked[cell as usize]));
        let cells: Vec<_> = open().flatten().map(|&cell| cell as u16).collect();
        let mut first_crossing = vec![0; shape.cells() + 1];
        cells.iter().for_each(|&cell| first_crossing[usize::from(cell)] += 1);
        (1..=shape.cells()).for_each(|cell| first_crossing[cell] += first_crossing[cell - 1]);
        let mut crossings = vec![0; cells.len()];
        for (index, &cell) in cells.iter().enumerate() {
            first_crossing[usize::from(cell)] -= 1;
            crossings[first_crossing[usize::from(cell)] as usize] = (index / rule.length) as u32;
        }
        let flanks_of = |line: &[u32]| {
            [(1, 0), (line.len() - 2, line.len() - 1)].map(|(inner, end)| {
                let past = beyond(shape, rule.wrap, line[inner] as Cell, line[end] as Cell);
                past.filter(|&past| !line.contains(&(past as u32))).map_or(NO_CELL, |it| it as u16)
            })
        };
        let flanks = if rule.exact { open().map(flanks_of).collect() } else { Vec::new() };
        Some(Self { rule, shape: *shape, blocked, cells, flanks, crossings, first_crossing })
    }

    /// For each direction in which a line fits, the cells of all its lines, counted without listing
    /// them. A wrapped line may be counted more than once.
    pub fn cells_by_direction(shape: &Shape, rule: Positional) -> impl Iterator<Item = usize> {
        let starts = move |(&size, step): (&usize, i8)| match step == 0 || rule.wrap {
            true => size,
            false => size + 1 - rule.length,
        };
        let directions = shape.directions().into_iter();
        directions.filter(move |&steps| shape.longest_run(steps, rule.wrap) >= rule.length).map(
            move |steps| {
                rule.length * shape.sizes().iter().zip(steps).map(starts).product::<usize>()
            },
        )
    }

    pub fn open_cells(&self) -> usize {
        self.blocked.iter().filter(|&&blocked| !blocked).count()
    }

    #[inline]
    pub fn lines(&self) -> impl ExactSizeIterator<Item = &[u16]> {
        self.cells.chunks_exact(self.rule.length)
    }

    #[inline]
    pub fn line(&self, line: usize) -> &[u16] {
        &self.cells[line * self.rule.length..][..self.rule.length]
    }

    /// The lines through a cell, the last one first.
    #[inline]
    pub fn through(&self, cell: Cell) -> &[u32] {
        &self.crossings[self.first_crossing[cell] as usize..self.first_crossing[cell + 1] as usize]
    }

    /// The cells where a seat's own mark would make this line too long. None without `exact`.
    #[inline]
    pub fn flanks(&self, line: usize) -> impl Iterator<Item = Cell> {
        let ends = self.flanks.get(line).map_or(&[][..], |ends| ends);
        ends.iter().filter(|&&cell| cell != NO_CELL).map(|&cell| cell.into())
    }

    /// Whether `seat` has a flank of this line. `owners` has the seat on each cell.
    #[inline]
    pub fn is_overlong(&self, line: usize, seat: u8, owners: &[u8]) -> bool {
        let is_own = |&cell: &u16| owners.get(usize::from(cell)) == Some(&seat);
        self.flanks.get(line).is_some_and(|ends| ends.iter().any(is_own))
    }

    /// The cells of a line that nobody has. `owners` has the seat on each cell, or [`FREE`].
    #[inline]
    pub fn gaps(&self, line: usize, owners: &[u8]) -> impl Iterator<Item = Cell> {
        self.line(line).iter().map(|&cell| cell.into()).filter(|&cell: &Cell| owners[cell] == FREE)
    }
}

/// The owner of a cell that has no mark.
pub const FREE: u8 = u8::MAX;

/// The cell that is as far past `end` as `end` is past `inner`.
fn beyond(shape: &Shape, wrap: bool, inner: Cell, end: Cell) -> Option<Cell> {
    let (inner, mut coords) = (shape.coords(inner), shape.coords(end));
    for (axis, &size) in shape.sizes().iter().enumerate() {
        let shifted = 2 * coords[axis] + size - inner[axis];
        coords[axis] = if wrap { shifted % size } else { shifted.checked_sub(size)? };
    }
    shape.cell(&coords)
}
