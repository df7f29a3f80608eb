//! The states of nodes that gained a child lately, so that a simulation need not replay its whole path.

use noughts_sdk::State;

/// More states, or more memory, would not stay in the processor's cache.
const MAX_SLOTS: usize = 4096;
const MAX_WORDS: usize = 1 << 16;

/// For one search, in which no index is given to a second node. It never has the root's state.
pub(super) struct States {
    /// Each slot is a node's index, or 0 while it is empty, and then that node's state.
    words: Vec<u64>,
    slot_size: usize,
    mask: usize,
}

impl States {
    /// For states of the root's size, and a search of at most this many nodes.
    pub(super) fn new(root: &State, nodes: u64) -> Self {
        let slot_size = 1 + root.words().len();
        let slots =
            (MAX_WORDS / slot_size).min(nodes.min(MAX_SLOTS as u64) as usize).next_power_of_two();
        Self { words: vec![0; slots * slot_size], slot_size, mask: slots - 1 }
    }

    #[inline]
    pub(super) fn get(&self, node: usize) -> Option<&[u64]> {
        let slot = &self.words[self.slot_size * (node & self.mask)..][..self.slot_size];
        (slot[0] == node as u64).then(|| &slot[1..])
    }

    #[inline]
    pub(super) fn put(&mut self, node: usize, state: &State) {
        let slot = &mut self.words[self.slot_size * (node & self.mask)..][..self.slot_size];
        slot[0] = node as u64;
        slot[1..].copy_from_slice(state.words());
    }
}
