//! A set of seats.

use crate::{MAX_SEATS, Seat};

/// A set of seats. Bit `n` stands for seat `n`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Seats(pub u64);

impl Seats {
    /// The empty set: the winners of a draw.
    pub const NOBODY: Self = Self(0);

    /// The set of one seat.
    #[inline]
    pub fn only(seat: Seat) -> Self {
        Self(1 << seat)
    }

    /// Every seat of a game of `count`.
    #[inline]
    pub fn all(count: usize) -> Self {
        Self(u64::MAX >> (MAX_SEATS - count))
    }

    /// The same set, less one seat.
    #[inline]
    #[must_use]
    pub fn without(self, seat: Seat) -> Self {
        Self(self.0 & !(1 << seat))
    }

    /// Whether a seat is in the set.
    #[inline]
    pub fn contains(self, seat: Seat) -> bool {
        self.0 >> seat & 1 == 1
    }

    /// Whether it has no seat.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// The seats, in turn order.
    pub fn iter(self) -> impl Iterator<Item = Seat> {
        (0..MAX_SEATS - self.0.leading_zeros() as usize).filter(move |&seat| self.contains(seat))
    }

    /// Where these are the winners: 1 for a win, 0 for a draw, -1 for a loss.
    #[inline]
    pub fn score(self, seat: Seat) -> i32 {
        if self.is_empty() { 0 } else { 2 * i32::from(self.contains(seat)) - 1 }
    }
}
