//! The lines of a game, arranged for quick updates. They never change.

use noughts_sdk::{Cell, Lines, Positional, Shape};

use crate::{Columns, NO_CELL};

/// With more cells than this in all its lines, a board would be slow to set up and to search.
const MAX_LINE_CELLS: usize = 1 << 21;

pub(super) struct Layout {
    pub(super) length: usize,
    pub(super) columns: Option<Columns>,
    /// The cells of each line, end to end.
    cells: Vec<u16>,
    /// Only with `exact`: the cells just beyond each line, where a mark would spoil it.
    pub(super) beyond: Vec<[u16; 2]>,
    /// The lines through each cell, end to end, and where each cell's begin.
    crossings: Vec<u32>,
    first_crossing: Vec<u32>,
}

impl Layout {
    /// `None` where threats mean nothing, or the board is too large.
    pub(super) fn new(shape: &Shape, rule: Positional, blocked: &[bool]) -> Option<Self> {
        let Positional { length, wrap, exact, .. } = rule;
        let sound = !(rule.misere || exact && wrap) && (3..=u8::MAX.into()).contains(&length);
        if !sound || line_count(shape, rule) * length > MAX_LINE_CELLS {
            return None;
        }
        let lines = Lines::straight(shape, length, wrap)?;
        let open = || lines.iter().filter(|line| line.iter().all(|&cell| !blocked[cell as usize]));
        let cells: Vec<_> = open().flatten().map(|&cell| cell as u16).collect();
        let mut first_crossing = vec![0; shape.cells() + 1];
        cells.iter().for_each(|&cell| first_crossing[usize::from(cell)] += 1);
        (1..=shape.cells()).for_each(|cell| first_crossing[cell] += first_crossing[cell - 1]);
        let mut crossings = vec![0; cells.len()];
        for (index, &cell) in cells.iter().enumerate() {
            first_crossing[usize::from(cell)] -= 1;
            crossings[first_crossing[usize::from(cell)] as usize] = (index / length) as u32;
        }
        let ends = |line: &[u32]| {
            [(line[1], line[0]), (line[length - 2], line[length - 1])]
                .map(|(from, to)| next_in_line(shape, from as Cell, to as Cell))
        };
        Some(Self {
            length,
            columns: rule.gravity.then(|| Columns::new(shape, blocked)),
            cells,
            beyond: if exact { open().map(ends).collect() } else { Vec::new() },
            crossings,
            first_crossing,
        })
    }

    pub(super) fn lines(&self) -> impl ExactSizeIterator<Item = &[u16]> {
        self.cells.chunks_exact(self.length)
    }

    #[inline]
    pub(super) fn line(&self, line: u32) -> &[u16] {
        &self.cells[line as usize * self.length..][..self.length]
    }

    #[inline]
    pub(super) fn through(&self, cell: Cell) -> &[u32] {
        &self.crossings[self.first_crossing[cell] as usize..self.first_crossing[cell + 1] as usize]
    }
}

/// Counted without listing them. A wrapped line may be counted more than once.
fn line_count(shape: &Shape, rule: Positional) -> usize {
    let starts = |(&size, step): (&usize, i8)| match step == 0 || rule.wrap {
        true => size,
        false => size + 1 - rule.length,
    };
    let directions = shape.directions().into_iter();
    directions
        .filter(|&direction| shape.longest_run(direction, rule.wrap) >= rule.length)
        .map(|direction| shape.sizes().iter().zip(direction).map(starts).product::<usize>())
        .sum()
}

fn next_in_line(shape: &Shape, from: Cell, to: Cell) -> u16 {
    let (before, after) = (shape.coords(from), shape.coords(to));
    let direction = std::array::from_fn(|axis| after[axis].cmp(&before[axis]) as i8);
    shape.step(to, direction, false).map_or(NO_CELL, |cell| cell as u16)
}
