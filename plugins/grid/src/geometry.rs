//! Which cell is next to which, and where the runs are.

use noughts_sdk::{Cell, Direction, Lines, Positional, Shape};

use crate::board::{BLOCKED, FREE};

const EDGE: u16 = u16::MAX;

/// Wins are found by walking from a cell, so a board costs memory for its directions, not its lines.
pub(crate) struct Geometry {
    pub(crate) shape: Shape,
    pub(crate) rule: Positional,
    /// A run of exactly `rule.length` between two marks of other seats is no line.
    pub(crate) caro: bool,
    pub(crate) blocked: Vec<bool>,
    pub(crate) open_cells: usize,
    /// The directions in which a line fits.
    directions: usize,
    /// For each cell and direction, the cell ahead and the cell behind.
    neighbours: Vec<[u16; 2]>,
}

impl Geometry {
    pub(crate) fn new(shape: Shape, rule: Positional, caro: bool, blocked_cells: &[Cell]) -> Self {
        let mut blocked = vec![false; shape.cells()];
        blocked_cells.iter().for_each(|&cell| blocked[cell] = true);
        let fits = |direction: &Direction| shape.longest_run(*direction, rule.wrap) >= rule.length;
        let directions: Vec<_> = shape.directions().into_iter().filter(fits).collect();
        let mut neighbours = vec![[EDGE; 2]; shape.cells() * directions.len()];
        for cell in 0..shape.cells() {
            for (index, &direction) in directions.iter().enumerate() {
                if let Some(ahead) = shape.step(cell, direction, rule.wrap) {
                    neighbours[cell * directions.len() + index][0] = ahead as u16;
                    neighbours[ahead * directions.len() + index][1] = cell as u16;
                }
            }
        }
        let open_cells = blocked.iter().filter(|&&blocked| !blocked).count();
        Self { shape, rule, caro, blocked, open_cells, directions: directions.len(), neighbours }
    }

    /// Whether the mark on `cell` is part of a line.
    #[inline]
    pub(crate) fn is_on_line(&self, cell: Cell, owners: &[u8]) -> bool {
        (0..self.directions).any(|direction| self.is_line(cell, direction, owners, |_| ()))
    }

    /// The cells of every line through the mark on `cell`.
    pub(crate) fn line_cells(&self, cell: Cell, owners: &[u8]) -> Vec<Cell> {
        let mut cells = Vec::new();
        for direction in 0..self.directions {
            let mut run = vec![cell];
            if self.is_line(cell, direction, owners, |visited| run.push(visited)) {
                cells.extend(run);
            }
        }
        cells
    }

    /// The cells beside this one, in the directions in which a line fits.
    pub(crate) fn around(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        let sides = self.neighbours[cell * self.directions..][..self.directions].as_flattened();
        sides.iter().filter(|&&side| side != EDGE).map(|&side| side.into())
    }

    /// Whether the cells past the ends of a run decide if it is a line.
    pub(crate) fn ends_matter(&self) -> bool {
        self.rule.exact || self.caro
    }

    pub(crate) fn has_open_line(&self) -> bool {
        (0..self.directions).any(|direction| {
            let mut seen = self.blocked.clone();
            (0..seen.len()).any(|cell| {
                !seen[cell]
                    && self
                        .walk_run(
                            cell,
                            direction,
                            |other| !self.blocked[other],
                            |other| seen[other] = true,
                        )
                        .0
                        >= self.rule.length
            })
        })
    }

    /// The lines that can be completed.
    pub(crate) fn lines(&self) -> Option<Lines> {
        let all = Lines::straight(&self.shape, self.rule.length, self.rule.wrap)?;
        let open = all.iter().filter(|line| line.iter().all(|&cell| !self.blocked[cell as usize]));
        Some(open.map(|line| line.iter().map(|&cell| cell as Cell)).collect())
    }

    #[inline]
    fn is_line(
        &self,
        cell: Cell,
        direction: usize,
        owners: &[u8],
        visit: impl FnMut(Cell),
    ) -> bool {
        let mark = owners[cell];
        let (run, ends) = self.walk_run(cell, direction, |other| owners[other] == mark, visit);
        let is_mark = |&end: &u16| end != EDGE && ![FREE, BLOCKED].contains(&owners[end as Cell]);
        match run == self.rule.length {
            true => !(self.caro && ends.iter().all(is_mark)),
            false => run > self.rule.length && !self.rule.exact,
        }
    }

    /// Visits the other cells of the unbroken run through `cell`. Gives its length, and the cells
    /// past its ends.
    #[inline]
    fn walk_run(
        &self,
        cell: Cell,
        direction: usize,
        own: impl Fn(Cell) -> bool,
        mut visit: impl FnMut(Cell),
    ) -> (usize, [u16; 2]) {
        let (mut length, mut ends) = (1, [EDGE; 2]);
        for (side, end) in ends.iter_mut().enumerate() {
            let mut next = self.neighbours[cell * self.directions + direction][side];
            while next != EDGE && (next as Cell == cell || own(next as Cell)) {
                if next as Cell == cell {
                    // The run is a whole ring of a wrapped board.
                    return (length, [EDGE; 2]);
                }
                visit(next as Cell);
                length += 1;
                next = self.neighbours[next as usize * self.directions + direction][side];
            }
            *end = next;
        }
        (length, ends)
    }
}
