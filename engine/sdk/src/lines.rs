//! Lines of cells, and the finder of straight ones.

use std::collections::HashSet;
use std::sync::OnceLock;

use crate::{Cell, MAX_TABLE_CELLS, Shape};

/// A list of lines, each of which is a list of cells.
#[derive(Clone, Debug)]
pub struct Lines {
    pub(crate) starts: Vec<u32>,
    pub(crate) cells: Vec<u32>,
    by_cell: OnceLock<Vec<Vec<u32>>>,
}

impl Lines {
    /// Every straight line of `length` different cells, each once. `None` if they would have more
    /// than [`MAX_TABLE_CELLS`] cells in all.
    pub fn straight(shape: &Shape, length: usize, wrap: bool) -> Option<Self> {
        let mut lines = Self::default();
        // A line of one cell, or one that wraps round a short axis, lies in several directions.
        let may_recur =
            length == 1 || wrap && shape.sizes().iter().any(|&size| size < length.max(3));
        let mut seen = HashSet::new();
        let mut line = Vec::new();
        for direction in shape.directions() {
            let longest = shape.longest_run(direction, wrap);
            if length == 0 || longest < length {
                continue;
            }
            let next: Vec<_> =
                (0..shape.cells()).map(|cell| shape.step(cell, direction, wrap)).collect();
            let mut skipped = vec![false; shape.cells()];
            for first in 0..shape.cells() {
                if skipped[first] {
                    continue;
                }
                line.clear();
                line.extend(std::iter::successors(Some(first), |&cell| next[cell]).take(length));
                if line.len() < length || length == longest {
                    // A start further along would end too soon, or go round the same ring.
                    line.iter().for_each(|&cell| skipped[cell] = true);
                }
                if line.len() == length && (!may_recur || seen.insert(sorted(&line))) {
                    lines.push(line.iter().copied());
                }
                if lines.cells.len() > MAX_TABLE_CELLS {
                    return None;
                }
            }
        }
        Some(lines)
    }

    /// Adds a line.
    pub fn push(&mut self, line: impl IntoIterator<Item = Cell>) {
        self.cells.extend(line.into_iter().map(|cell| cell as u32));
        self.starts.push(self.cells.len() as u32);
        self.by_cell.take();
    }

    /// How many lines there are.
    #[inline]
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// Whether there are no lines.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cells of one line, in order along it.
    #[inline]
    pub fn get(&self, index: usize) -> &[u32] {
        &self.cells[self.starts[index] as usize..self.starts[index + 1] as usize]
    }

    /// The cells of each line.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[u32]> {
        (0..self.len()).map(|index| self.get(index))
    }

    /// The indexes of the lines through a cell.
    #[inline]
    pub fn through(&self, cell: Cell) -> &[u32] {
        self.by_cell.get_or_init(|| self.index_by_cell()).get(cell).map_or(&[], Vec::as_slice)
    }

    fn index_by_cell(&self) -> Vec<Vec<u32>> {
        let mut by_cell =
            vec![Vec::new(); self.cells.iter().max().map_or(0, |&last| last as usize + 1)];
        for (index, line) in self.iter().enumerate() {
            for &cell in line {
                by_cell[cell as usize].push(index as u32);
            }
        }
        by_cell
    }
}

fn sorted(line: &[Cell]) -> Box<[u16]> {
    let mut cells: Box<[u16]> = line.iter().map(|&cell| cell as u16).collect();
    cells.sort_unstable();
    cells
}

impl Default for Lines {
    fn default() -> Self {
        Self { starts: vec![0], cells: Vec::new(), by_cell: OnceLock::new() }
    }
}

impl<L: IntoIterator<Item = Cell>> FromIterator<L> for Lines {
    fn from_iter<I: IntoIterator<Item = L>>(all: I) -> Self {
        let mut lines = Self::default();
        all.into_iter().for_each(|line| lines.push(line));
        lines
    }
}
