//! The marks of a state, and its caches of them.
//!
//! A state begins with a byte for each cell: 0 for free, or a seat's number from 1. It ends with
//! the caches: with gravity, the cell where the next mark lands in each column; then the kernel's
//! words, if it has one.

use std::ops::Range;

use noughts_kernels::{Columns, Instructions, Kernel, NO_CELL};
use noughts_sdk::{Cell, Seat, State};

use crate::definition::{Definition, Goal};
use crate::geometry::Geometry;

pub(crate) const FREE: u8 = 0;
pub(crate) const BLOCKED: u8 = u8::MAX;

#[inline]
pub(crate) fn owner(byte: u8) -> Option<Seat> {
    (byte != FREE && byte != BLOCKED).then(|| Seat::from(byte - 1))
}

pub(crate) struct Board {
    cells: usize,
    /// Only with gravity.
    columns: Option<Columns>,
    /// Without one, lines are found by walking.
    pub(crate) kernel: Option<Kernel>,
    landing_bytes: Range<usize>,
    pub(crate) kernel_words: Range<usize>,
}

impl Board {
    pub(crate) fn new(game: &Definition, first_cache_byte: usize) -> Self {
        let Geometry { shape, rule, blocked, .. } = &game.geometry;
        let columns = rule.gravity.then(|| Columns::new(shape, blocked));
        // A kernel cannot remove a mark, nor count lines.
        let kernel = (game.keep.is_none() && !matches!(game.goal, Goal::MostLines(_)))
            .then(|| Kernel::new(shape, *rule, blocked, game.turns.seats, Instructions::Fastest))
            .flatten();
        let first_byte = first_cache_byte.next_multiple_of(2);
        let landing_bytes = first_byte
            ..first_byte + columns.as_ref().map_or(0, |columns| 2 * columns.bottoms.len());
        let first_word = landing_bytes.end.div_ceil(8);
        let kernel_words = first_word..first_word + kernel.as_ref().map_or(0, Kernel::words);
        Self { cells: shape.cells(), columns, kernel, landing_bytes, kernel_words }
    }

    pub(crate) fn clear(&self, state: &mut State, blocked: &[bool]) {
        for (owner, &blocked) in state.iter_mut().zip(blocked) {
            *owner = if blocked { BLOCKED } else { FREE };
        }
        for (column, &cell) in self.columns.iter().flat_map(|columns| &columns.bottoms).enumerate()
        {
            self.set_landing(state, column, cell);
        }
        if let Some(kernel) = &self.kernel {
            kernel.clear(&mut state.words_mut()[self.kernel_words.clone()]);
        }
    }

    /// Puts the cells that may be marked at the start of `moves`, and counts them. Which cells are
    /// free cannot be predicted, so this does not branch on it.
    #[inline]
    pub(crate) fn list_cells(&self, state: &State, moves: &mut [u16]) -> usize {
        let mut count = 0;
        let mut offer = |cell: u16, is_legal: bool| {
            moves[count] = cell;
            count += usize::from(is_legal);
        };
        if self.columns.is_some() {
            for &landing in state[self.landing_bytes.clone()].as_chunks().0 {
                offer(u16::from_le_bytes(landing), u16::from_le_bytes(landing) != NO_CELL);
            }
        } else {
            let cells = state[..self.cells].iter().zip(0..);
            cells.for_each(|(&owner, cell)| offer(cell, owner == FREE));
        }
        count
    }

    /// The cell that can be marked once this one has been, or [`NO_CELL`].
    #[inline]
    pub(crate) fn opened_by(&self, cell: Cell) -> u16 {
        self.columns.as_ref().map_or(NO_CELL, |columns| columns.above[cell])
    }

    fn set_landing(&self, state: &mut State, column: usize, cell: u16) {
        state[self.landing_bytes.start + 2 * column..][..2].copy_from_slice(&cell.to_le_bytes());
    }

    /// Gives the kernel's answer, which is true for every new line. In a game that goes on past
    /// a line, it may be true for an old one too.
    #[inline(always)]
    pub(crate) fn put(&self, state: &mut State, seat: Seat, cell: Cell) -> Option<bool> {
        state[cell] = seat as u8 + 1;
        if let Some(columns) = &self.columns {
            self.set_landing(state, columns.column_of[cell].into(), columns.above[cell]);
        }
        let kernel = self.kernel.as_ref()?;
        Some(kernel.claim(&mut state.words_mut()[self.kernel_words.clone()], seat, cell))
    }

    /// Gives each of two seats the other's marks.
    pub(crate) fn exchange(&self, state: &mut State) {
        let marks = state[..self.cells].iter_mut().filter(|byte| owner(**byte).is_some());
        marks.for_each(|byte| *byte = 3 - *byte);
        state.words_mut()[self.kernel_words.clone()].rotate_left(self.kernel_words.len() / 2);
    }
}
