//! What a depth-first search learns about a position, and how a table's entry holds it.

use noughts_sdk::Seat;

const FIELD_BITS: usize = 12;
/// More moves than any search looks ahead.
pub(super) const EVER: u32 = (1 << FIELD_BITS) - 1;

/// Whether one seat can force a win.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    Within(u32),
    NotWithin(u32),
}

impl Answer {
    pub(super) fn wins(self) -> bool {
        matches!(self, Self::Within(_))
    }

    pub(super) fn one_move_earlier(self) -> Self {
        match self {
            Self::Within(moves) => Self::Within(moves + 1),
            Self::NotWithin(moves) => Self::NotWithin((moves + 1).min(EVER)),
        }
    }

    /// Of two answers of one kind, the one that holds for both.
    pub(super) fn weaker(self, other: Self) -> Self {
        match (self, other) {
            (Self::Within(a), Self::Within(b)) if b > a => other,
            (Self::NotWithin(a), Self::NotWithin(b)) if b < a => other,
            _ => self,
        }
    }

    /// An entry has a field for each seat and kind of answer. In each, more is a stronger result.
    pub(super) fn merged_into(self, entry: u64, seat: Seat) -> u64 {
        let (index, value) = match self {
            Self::Within(moves) => (2 * seat, EVER - moves),
            Self::NotWithin(moves) => (2 * seat + 1, moves),
        };
        entry + (u64::from(value.saturating_sub(field(entry, index))) << (index * FIELD_BITS))
    }

    pub(super) fn stored(entry: u64, seat: Seat, depth: u32) -> Option<Self> {
        let (within, not_within) = (EVER - field(entry, 2 * seat), field(entry, 2 * seat + 1));
        if within <= depth {
            Some(Self::Within(within))
        } else if field(entry, 2 * (1 - seat)) != 0 {
            Some(Self::NotWithin(EVER))
        } else {
            (not_within >= depth).then_some(Self::NotWithin(not_within))
        }
    }
}

fn field(entry: u64, index: usize) -> u32 {
    (entry >> (index * FIELD_BITS)) as u32 & EVER
}
