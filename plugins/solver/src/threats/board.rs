//! A board of any size that counts each side's marks on each line.

use std::sync::Arc;

use noughts_kernels::{FREE, Layout};
use noughts_sdk::{Cell, Rng};

pub(crate) struct Board {
    pub(super) layout: Arc<Layout>,
    owners: Vec<u8>,
    counts: Vec<[u16; 2]>,
    pub(super) hash: u64,
}

impl Board {
    pub(super) fn new(layout: Arc<Layout>) -> Self {
        let (owners, counts) =
            (vec![FREE; layout.shape.cells()], vec![[0; 2]; layout.lines().len()]);
        Self { layout, owners, counts, hash: 0 }
    }

    pub(crate) fn clear(&mut self) {
        self.owners.fill(FREE);
        self.counts.fill([0; 2]);
        self.hash = 0;
    }

    #[inline(always)]
    pub(crate) fn place(&mut self, cell: Cell, side: usize) {
        self.owners[cell] = side as u8;
        self.hash ^= Rng((2 * cell + side) as u64).next_u64();
        for &line in self.layout.through(cell) {
            self.counts[line as usize][side & 1] += 1;
        }
    }

    #[inline(always)]
    pub(crate) fn remove(&mut self, cell: Cell) {
        let side = usize::from(std::mem::replace(&mut self.owners[cell], FREE));
        self.hash ^= Rng((2 * cell + side) as u64).next_u64();
        for &line in self.layout.through(cell) {
            self.counts[line as usize][side & 1] -= 1;
        }
    }

    #[inline]
    pub(super) fn is_free(&self, cell: Cell) -> bool {
        self.owners[cell] == FREE
    }

    /// Whether `side` would have this line with `missing` more marks.
    #[inline]
    pub(super) fn lacks(&self, line: usize, side: usize, missing: usize) -> bool {
        let counts = self.counts[line];
        (usize::from(counts[side & 1]) + missing == self.layout.rule.length)
            & (counts[!side & 1] == 0)
            && !self.is_overlong(line, side)
    }

    #[inline]
    pub(super) fn is_overlong(&self, line: usize, side: usize) -> bool {
        self.layout.rule.exact && self.layout.is_overlong(line, side as u8, &self.owners)
    }

    #[inline]
    pub(super) fn free_cells(&self, line: usize) -> impl Iterator<Item = Cell> {
        self.layout.gaps(line, &self.owners)
    }

    #[inline]
    pub(super) fn lines_through(&self, cell: Cell) -> impl Iterator<Item = usize> {
        self.layout.through(cell).iter().rev().map(|&line| line as usize)
    }

    /// The lines that have no more than two free cells.
    #[inline]
    pub(super) fn nearly_full_lines(&self) -> impl Iterator<Item = usize> {
        let enough = self.layout.rule.length.saturating_sub(2) as u16;
        let counts = self.counts.iter().enumerate();
        counts.filter(move |(_, counts)| counts[0] + counts[1] >= enough).map(|(line, _)| line)
    }

    /// The cells of these lines that would win for `side`.
    #[inline]
    pub(super) fn wins(&self, lines: impl Iterator<Item = usize>, side: usize) -> Wins {
        let mut wins = Wins::None;
        for line in lines.filter(|&line| self.lacks(line, side, 1)) {
            wins = self.free_cells(line).fold(wins, Wins::and);
        }
        wins
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wins {
    None,
    One(Cell),
    Two(Cell, Cell),
}

impl Wins {
    #[inline]
    pub(super) fn and(self, cell: Cell) -> Self {
        match self {
            Self::None => Self::One(cell),
            Self::One(first) if first != cell => Self::Two(first, cell),
            _ => self,
        }
    }
}
