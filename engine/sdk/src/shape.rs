//! The axes of a board, and how its cells are numbered.

use crate::{Cell, Fault, MAX_AXES, MAX_CELLS, Result};

/// A cell's place on each axis, from 0. Entries past the last axis are 0.
pub type Coords = [usize; MAX_AXES];
/// A step of -1, 0 or 1 along each axis.
pub type Direction = [i8; MAX_AXES];

/// One axis alone is a row. Otherwise the last two are the columns and rows of a board, and those
/// before them arrange the boards, in pairs of columns and rows that nest outwards.
///
/// Cells are numbered in reading order: along a row, down a board, then board by board in the
/// same way. So each board is one range of cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    axes: usize,
    sizes: [usize; MAX_AXES],
    strides: [usize; MAX_AXES],
    cells: usize,
}

impl Shape {
    /// A board with axes of these lengths. It refuses an empty board, and one past [`MAX_AXES`] or
    /// [`MAX_CELLS`].
    pub fn new(lengths: &[usize]) -> Result<Self> {
        let axes = lengths.len();
        if !(1..=MAX_AXES).contains(&axes) {
            return Err(Fault::refused(format!("a board has 1 to {MAX_AXES} axes, not {axes}")));
        }
        if lengths.contains(&0) {
            return Err(Fault::refused("each axis of a board must be at least 1 long"));
        }
        let cells = lengths.iter().fold(1usize, |cells, &length| cells.saturating_mul(length));
        if cells > MAX_CELLS {
            let lengths: Vec<_> = lengths.iter().map(usize::to_string).collect();
            return Err(Fault::refused(format!(
                "a board of {} is past the limit of {MAX_CELLS} cells; make it smaller",
                lengths.join("x")
            )));
        }
        let mut shape = Self { axes, sizes: [1; MAX_AXES], strides: [0; MAX_AXES], cells };
        shape.sizes[..axes].copy_from_slice(lengths);
        let mut stride = 1;
        for (across, down) in shape.levels() {
            for axis in std::iter::once(across).chain(down) {
                shape.strides[axis] = stride;
                stride *= lengths[axis];
            }
        }
        Ok(shape)
    }

    /// The length of each axis.
    #[inline]
    pub fn sizes(&self) -> &[usize] {
        &self.sizes[..self.axes]
    }

    /// How many cells there are.
    #[inline]
    pub fn cells(&self) -> usize {
        self.cells
    }

    /// How much a step along each axis adds to a cell's number.
    #[inline]
    pub fn strides(&self) -> &[usize] {
        &self.strides[..self.axes]
    }

    /// The axis that runs across and the one that runs down at each level of nesting, from a
    /// single board outwards. The outermost level of an odd number of axes only runs across.
    pub fn levels(&self) -> impl Iterator<Item = (usize, Option<usize>)> + use<> {
        (0..self.axes)
            .rev()
            .step_by(2)
            .map(|last| last.checked_sub(1).map_or((0, None), |across| (across, Some(last))))
    }

    /// The columns and rows of one board.
    #[inline]
    pub fn board(&self) -> (usize, usize) {
        match *self.sizes() {
            [.., columns, rows] => (columns, rows),
            _ => (self.cells, 1),
        }
    }

    /// Where a cell is on each axis.
    #[inline]
    pub fn coords(&self, cell: Cell) -> Coords {
        let mut coords = [0; MAX_AXES];
        for (axis, coord) in coords[..self.axes].iter_mut().enumerate() {
            *coord = cell / self.strides[axis] % self.sizes[axis];
        }
        coords
    }

    /// The cell at these coordinates, if it is on the board.
    #[inline]
    pub fn cell(&self, coords: &[usize]) -> Option<Cell> {
        let mut cell = 0;
        for axis in 0..self.axes {
            cell +=
                coords.get(axis).filter(|&&coord| coord < self.sizes[axis])? * self.strides[axis];
        }
        Some(cell)
    }

    /// The next cell in a direction. With `wrap`, one edge joins the opposite one.
    pub fn step(&self, cell: Cell, direction: Direction, wrap: bool) -> Option<Cell> {
        let mut coords = self.coords(cell);
        for (axis, &size) in self.sizes().iter().enumerate() {
            let base = coords[axis] + if wrap { size } else { 0 };
            let moved = base.checked_add_signed(direction[axis].into())?;
            coords[axis] = if wrap { moved % size } else { moved };
        }
        self.cell(&coords)
    }

    /// Every straight direction, diagonals included, with one of each pair of opposites.
    pub fn directions(&self) -> Vec<Direction> {
        let all = 3usize.pow(self.axes as u32);
        let direction = |code: usize| {
            std::array::from_fn(|axis| {
                if axis < self.axes { (code / 3usize.pow(axis as u32) % 3) as i8 - 1 } else { 0 }
            })
        };
        (all / 2 + 1..all).map(direction).collect()
    }

    /// The most different cells that a straight run in this direction can have.
    pub fn longest_run(&self, direction: Direction, wrap: bool) -> usize {
        let moving = self
            .sizes()
            .iter()
            .zip(direction)
            .filter(|(_, step)| *step != 0)
            .map(|(&size, _)| size);
        if wrap { moving.fold(1, least_common_multiple) } else { moving.min().unwrap_or(1) }
    }
}

fn least_common_multiple(a: usize, b: usize) -> usize {
    (1..=b).map(|times| a * times).find(|multiple| multiple % b == 0).unwrap_or(a * b)
}
