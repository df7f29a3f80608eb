//! What the search has learnt of positions that it may meet again.

use noughts_sdk::{Move, Position};

use crate::score::Score;

/// The depth of a result that does not depend on the depth limit.
pub(crate) const COMPLETE: u8 = u8::MAX;

const MIN_ENTRIES: usize = 1 << 10;
const MAX_ENTRIES: usize = 1 << 22;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Bound {
    #[default]
    AtMost,
    Exact,
    AtLeast,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Entry {
    pub(crate) hash: u64,
    pub(crate) best: Move,
    pub(crate) score: i16,
    /// 0 in an empty slot.
    pub(crate) depth: u8,
    pub(crate) bound: Bound,
}

impl Entry {
    /// The score, if it settles a search of this depth and window.
    pub(crate) fn settles(&self, depth: u8, alpha: Score, beta: Score) -> Option<Score> {
        let score = Score::from(self.score);
        let decisive = match self.bound {
            Bound::AtMost => score <= alpha,
            Bound::Exact => true,
            Bound::AtLeast => score >= beta,
        };
        (decisive && self.depth >= depth).then_some(score)
    }
}

/// It starts small and grows with the search, so that a short search pays for little.
#[derive(Default)]
pub(crate) struct Table(Vec<Entry>);

impl Table {
    pub(crate) fn forget(&mut self) {
        self.0.clear();
        self.0.push(Entry::default());
    }

    /// Makes room for about `entries`, within `bytes`, and keeps what it has.
    pub(crate) fn grow(&mut self, entries: usize, bytes: usize) {
        let most = (bytes / size_of::<Entry>()).clamp(1, MAX_ENTRIES);
        let (old, new) = (self.0.len(), 1 << entries.max(MIN_ENTRIES).min(most).ilog2());
        if new > old {
            self.0.reserve_exact(new - old);
            self.0.resize(new, Entry::default());
            for slot in 0..old {
                let entry = std::mem::take(&mut self.0[slot]);
                if entry.depth > 0 {
                    self.store(entry);
                }
            }
        }
    }

    pub(crate) fn find(&self, hash: u64) -> Option<Entry> {
        Some(self.0[self.slot(hash)]).filter(|entry| entry.hash == hash && entry.depth > 0)
    }

    pub(crate) fn store(&mut self, entry: Entry) {
        let slot = self.slot(entry.hash);
        self.0[slot] = entry;
    }

    fn slot(&self, hash: u64) -> usize {
        hash as usize & (self.0.len() - 1)
    }
}

/// Includes the number of moves played, on which the move limit depends.
pub(crate) fn hash(position: &Position) -> u64 {
    let mix = |hash: u64, word: u64| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        (product >> 64) as u64 ^ product as u64
    };
    let (words, rest) = position.key().as_chunks();
    let start = mix(0xa076_1d64_78bd_642f, position.history().len() as u64);
    let hash = words.iter().fold(start, |hash, word| mix(hash, u64::from_le_bytes(*word)));
    mix(hash, rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
}
