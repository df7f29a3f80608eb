//! A set of cells.

use std::ops::{BitAnd, BitAndAssign, BitOr, BitOrAssign, BitXor, Not};

use noughts_kernels::members;
use noughts_sdk::Cell;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Bits<const W: usize>(pub(super) [u64; W]);

impl<const W: usize> Bits<W> {
    pub(super) const NONE: Self = Self([0; W]);

    #[inline]
    pub(super) fn only(cell: Cell) -> Self {
        let mut bits = Self::NONE;
        bits.0[cell / 64 % W] = 1 << (cell % 64);
        bits
    }

    #[inline]
    pub(super) fn has(self, cell: Cell) -> bool {
        self.0[cell / 64 % W] >> (cell % 64) & 1 == 1
    }

    #[inline]
    pub(super) fn any(self) -> bool {
        self.0.iter().fold(0, |all, word| all | word) != 0
    }

    #[inline]
    pub(super) fn len(self) -> usize {
        self.0.iter().map(|word| word.count_ones() as usize).sum()
    }

    #[inline]
    pub(super) fn first(self) -> Option<Cell> {
        self.cells().next()
    }

    #[inline]
    pub(super) fn cells(self) -> impl Iterator<Item = Cell> {
        members(self.0)
    }
}

impl<const W: usize> FromIterator<Cell> for Bits<W> {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Cell>>(cells: I) -> Self {
        cells.into_iter().fold(Self::NONE, |bits, cell| bits | Self::only(cell))
    }
}

macro_rules! word_by_word {
    ($($Operator:ident $method:ident),*) => {$(
        impl<const W: usize> $Operator for Bits<W> {
            type Output = Self;

            #[inline]
            fn $method(self, other: Self) -> Self {
                Self(std::array::from_fn(|index| self.0[index].$method(other.0[index])))
            }
        }
    )*};
}

word_by_word!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<const W: usize> Not for Bits<W> {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

impl<const W: usize> BitAndAssign for Bits<W> {
    #[inline]
    fn bitand_assign(&mut self, other: Self) {
        *self = *self & other;
    }
}

impl<const W: usize> BitOrAssign for Bits<W> {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
