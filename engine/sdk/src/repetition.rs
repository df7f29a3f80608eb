//! Finds earlier positions of a game by their keys, in constant time for each move.

use std::hash::{DefaultHasher, Hasher};

const BUCKETS: usize = 1024;
const NO_PLY: u32 = u32::MAX;

/// A hash table of plies. They come and go in stack order, so each bucket is a chain from the newest.
#[derive(Clone)]
pub(crate) struct PlyIndex {
    newest: Vec<u32>,
    plies: Vec<Entry>,
}

#[derive(Clone)]
struct Entry {
    hash: u64,
    earlier: u32,
}

impl PlyIndex {
    pub(crate) fn new() -> Self {
        Self { newest: vec![NO_PLY; BUCKETS], plies: Vec::new() }
    }

    /// Adds the next ply, and gives the earlier ones whose keys may be equal to its own.
    pub(crate) fn push(&mut self, key: &[u8]) -> impl Iterator<Item = usize> {
        let mut hasher = DefaultHasher::new();
        hasher.write(key);
        let hash = hasher.finish();
        let earlier =
            std::mem::replace(&mut self.newest[hash as usize % BUCKETS], self.plies.len() as u32);
        self.plies.push(Entry { hash, earlier });
        let plies = &self.plies;
        let ply = |index: u32| (index != NO_PLY).then_some(index as usize);
        std::iter::successors(ply(earlier), move |&later| ply(plies[later].earlier))
            .filter(move |&ply| plies[ply].hash == hash)
    }

    pub(crate) fn pop(&mut self) {
        if let Some(entry) = self.plies.pop() {
            self.newest[entry.hash as usize % BUCKETS] = entry.earlier;
        }
    }
}
