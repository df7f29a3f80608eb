//! A board of any size, whose marks can be placed and removed in any order.

use std::sync::Arc;

use noughts_kernels::{Columns, FREE, Layout, LineCounts, NO_CELL};
use noughts_sdk::{Cell, Position, Rng};

use crate::layout::claims;

pub(crate) struct Board {
    layout: Arc<Layout>,
    owners: Vec<u8>,
    counts: Vec<[u16; 2]>,
    hash: u64,
    /// With gravity, for each cell, the one that it rests on.
    below: Vec<u16>,
}

impl Board {
    pub(crate) fn new(layout: Arc<Layout>) -> Self {
        let (owners, counts) =
            (vec![FREE; layout.shape.cells()], vec![[0; 2]; layout.lines().len()]);
        let mut below = Vec::new();
        if layout.rule.gravity {
            below.resize(owners.len(), NO_CELL);
            let above = Columns::new(&layout.shape, &layout.blocked).above.into_iter().zip(0..);
            above
                .filter(|it| it.0 != NO_CELL)
                .for_each(|(top, cell)| below[Cell::from(top)] = cell);
        }
        Self { layout, owners, counts, hash: 0, below }
    }

    /// The mover is side 0.
    pub(super) fn load(&mut self, position: &Position) {
        self.owners.fill(FREE);
        self.counts.fill([0; 2]);
        self.hash = 0;
        claims(position).for_each(|(cell, side)| self.place(cell, side));
    }
}

impl LineCounts for Board {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn owners(&self) -> &[u8] {
        &self.owners
    }

    fn hash(&self) -> u64 {
        self.hash
    }

    #[inline(always)]
    fn place(&mut self, cell: Cell, side: usize) {
        self.owners[cell] = side as u8;
        self.hash ^= Rng((2 * cell + side) as u64).next_u64();
        for &line in self.layout.through(cell) {
            self.counts[line as usize][side & 1] += 1;
        }
    }

    #[inline(always)]
    fn remove(&mut self, cell: Cell) {
        let side = usize::from(std::mem::replace(&mut self.owners[cell], FREE));
        self.hash ^= Rng((2 * cell + side) as u64).next_u64();
        for &line in self.layout.through(cell) {
            self.counts[line as usize][side & 1] -= 1;
        }
    }

    #[inline]
    fn lacks(&self, line: usize, side: usize, missing: usize) -> bool {
        let (counts, rule) = (self.counts[line], self.layout.rule);
        (usize::from(counts[side & 1]) + missing == rule.length) & (counts[!side & 1] == 0)
            && !(rule.exact && self.layout.is_overlong(line, side as u8, &self.owners))
    }

    #[inline]
    fn nearly_full_lines(&self) -> impl Iterator<Item = usize> {
        let enough = self.layout.rule.length.saturating_sub(2) as u16;
        let counts = self.counts.iter().enumerate();
        counts.filter(move |(_, counts)| counts[0] + counts[1] >= enough).map(|(line, _)| line)
    }

    #[inline]
    fn is_playable(&self, cell: Cell) -> bool {
        self.below.get(cell).and_then(|&it| self.owners.get(Cell::from(it))) != Some(&FREE)
    }
}
