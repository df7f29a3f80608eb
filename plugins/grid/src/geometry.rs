//! Which cell is next to which, and where the runs are.

use noughts_sdk::{Cell, Direction, Lines, Positional, Shape};

const EDGE: u16 = u16::MAX;

/// Wins are found by walking from a cell, so a board costs memory for its directions, not its lines.
pub(crate) struct Geometry {
    pub(crate) shape: Shape,
    pub(crate) rule: Positional,
    pub(crate) blocked: Vec<bool>,
    pub(crate) open_cells: usize,
    /// The directions in which a line fits.
    directions: usize,
    /// For each cell and direction, the cell ahead and the cell behind.
    neighbours: Vec<[u16; 2]>,
}

impl Geometry {
    pub(crate) fn new(shape: Shape, rule: Positional, blocked_cells: &[Cell]) -> Self {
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
        Self { shape, rule, blocked, open_cells, directions: directions.len(), neighbours }
    }

    /// Whether a mark on `cell` makes a line with the cells that are `own`.
    #[inline]
    pub(crate) fn completes_line(&self, cell: Cell, own: impl Fn(Cell) -> bool) -> bool {
        (0..self.directions)
            .any(|direction| self.is_line(self.walk_run(cell, direction, &own, |_| ())))
    }

    /// The cells of every line through `cell`.
    pub(crate) fn line_cells(&self, cell: Cell, own: impl Fn(Cell) -> bool) -> Vec<Cell> {
        let mut cells = vec![cell];
        for direction in 0..self.directions {
            let before = cells.len();
            if !self.is_line(self.walk_run(cell, direction, &own, |visited| cells.push(visited))) {
                cells.truncate(before);
            }
        }
        cells
    }

    pub(crate) fn has_open_line(&self) -> bool {
        (0..self.directions).any(|direction| {
            let mut seen = self.blocked.clone();
            (0..seen.len()).any(|cell| {
                !seen[cell]
                    && self.walk_run(
                        cell,
                        direction,
                        |other| !self.blocked[other],
                        |other| seen[other] = true,
                    ) >= self.rule.length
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
    fn is_line(&self, run: usize) -> bool {
        if self.rule.exact { run == self.rule.length } else { run >= self.rule.length }
    }

    /// Visits the other cells of the unbroken run through `cell`, and gives its length.
    #[inline]
    fn walk_run(
        &self,
        cell: Cell,
        direction: usize,
        own: impl Fn(Cell) -> bool,
        mut visit: impl FnMut(Cell),
    ) -> usize {
        let mut length = 1;
        for side in 0..2 {
            let mut next = self.neighbours[cell * self.directions + direction][side];
            while next != EDGE && (next as Cell == cell || own(next as Cell)) {
                if next as Cell == cell {
                    // The run is a whole ring of a wrapped board.
                    return length;
                }
                visit(next as Cell);
                length += 1;
                next = self.neighbours[next as usize * self.directions + direction][side];
            }
        }
        length
    }
}
