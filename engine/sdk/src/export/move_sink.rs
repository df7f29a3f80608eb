//! Where rules list their moves.

use std::mem::MaybeUninit;

use crate::{Fault, Move, Result};

/// The caller's list of moves.
pub struct MoveSink<'a> {
    pub(super) slots: &'a mut [MaybeUninit<Move>],
    pub(super) count: usize,
}

impl MoveSink<'_> {
    /// Adds to `list` the moves that `fill` pushes, for calling [`crate::Rules::moves`] with no host.
    /// More than `room` of them is a fault.
    #[inline]
    pub fn append(
        list: &mut Vec<Move>,
        room: usize,
        fill: impl FnOnce(&mut MoveSink) -> Result<()>,
    ) -> Result<()> {
        list.reserve(room);
        let mut sink = MoveSink { slots: &mut list.spare_capacity_mut()[..room], count: 0 };
        fill(&mut sink)?;
        let count = sink.count;
        if count > room {
            return Err(Fault::failed(format!("{count} moves do not fit in room for {room}")));
        }
        // SAFETY: `push` has written each of the first `count` slots.
        unsafe { list.set_len(list.len() + count) };
        Ok(())
    }

    /// Adds a legal move.
    #[inline]
    pub fn push(&mut self, mv: Move) {
        if let Some(slot) = self.slots.get_mut(self.count) {
            slot.write(mv);
        }
        self.count += 1;
    }

    /// Adds legal moves, faster than one at a time.
    #[inline]
    pub fn push_all(&mut self, moves: &[Move]) {
        if let Some(slots) = self.slots.get_mut(self.count..self.count + moves.len()) {
            slots.write_copy_of_slice(moves);
        }
        self.count += moves.len();
    }
}

impl Extend<Move> for MoveSink<'_> {
    #[inline]
    fn extend<I: IntoIterator<Item = Move>>(&mut self, moves: I) {
        moves.into_iter().for_each(|mv| self.push(mv));
    }
}
