//! What the threads of one search tell each other, besides the table.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use noughts_sdk::{Cell, Rng};

const SLOTS: usize = 1024;
/// A shallower search is over too soon to be worth sharing.
const MIN_DEPTH: f32 = 2.0;

pub(crate) struct Team {
    pub(crate) stop: AtomicBool,
    /// The moves that are being searched, by hash. Empty for one thread.
    claims: Vec<AtomicU64>,
}

/// A move that a thread is searching, until this is dropped.
pub(crate) struct Claim<'a>(Option<&'a AtomicU64>);

impl Team {
    pub(crate) fn of(threads: usize) -> Self {
        let slots = if threads > 1 { SLOTS } else { 0 };
        Self { stop: false.into(), claims: (0..slots).map(|_| 0.into()).collect() }
    }

    /// `None` if another thread has this move. It is then best left for last, when the table may know it.
    #[inline]
    pub(crate) fn claim(&self, position: u64, cell: Cell, depth: f32) -> Option<Claim<'_>> {
        if self.claims.is_empty() || depth < MIN_DEPTH {
            return Some(Claim(None));
        }
        let key = Rng(position ^ cell as u64).next_u64();
        let slot = &self.claims[key as usize % SLOTS];
        (slot.swap(key, Relaxed) != key).then(|| Claim(Some(slot)))
    }
}

impl Drop for Claim<'_> {
    #[inline]
    fn drop(&mut self) {
        self.0.inspect(|slot| slot.store(0, Relaxed));
    }
}
