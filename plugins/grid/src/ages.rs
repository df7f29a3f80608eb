//! The order in which each seat placed its marks, for `keep`. It is part of the key.

use std::ops::Range;

use noughts_sdk::{Cell, Seat};

/// Each seat has `keep` slots, with its newest mark last. A slot is 0, or 1 more than a cell.
pub(crate) struct Ages {
    pub(crate) bytes: Range<usize>,
    keep: usize,
}

impl Ages {
    pub(crate) fn new(first_byte: usize, keep: usize, seats: usize) -> Self {
        Self { bytes: first_byte..first_byte + 2 * keep * seats, keep }
    }

    fn of(&self, seat: Seat) -> Range<usize> {
        let start = self.bytes.start + 2 * self.keep * seat;
        start..start + 2 * self.keep
    }

    /// The seat's marks, from the newest.
    pub(crate) fn cells(&self, state: &[u8], seat: Seat) -> impl Iterator<Item = Cell> {
        state[self.of(seat)].as_chunks().0.iter().rev().map_while(|&slot| cell_in(slot))
    }

    /// The mark that the seat's next one removes.
    pub(crate) fn vanishing(&self, state: &[u8], seat: Seat) -> Option<Cell> {
        cell_in(*state[self.of(seat)].first_chunk()?)
    }

    /// Gives the mark that is one too many.
    pub(crate) fn add(&self, state: &mut [u8], seat: Seat, cell: Cell) -> Option<Cell> {
        let (removed, slots) = (self.vanishing(state, seat), &mut state[self.of(seat)]);
        slots.copy_within(2.., 0);
        slots[2 * self.keep - 2..].copy_from_slice(&(cell as u16 + 1).to_le_bytes());
        removed
    }

    /// Between two seats.
    pub(crate) fn exchange(&self, state: &mut [u8]) {
        state[self.bytes.clone()].rotate_left(2 * self.keep);
    }
}

fn cell_in(slot: [u8; 2]) -> Option<Cell> {
    Cell::from(u16::from_le_bytes(slot)).checked_sub(1)
}
