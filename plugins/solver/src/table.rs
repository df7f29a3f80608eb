//! What is known about positions, shared by all threads.
//!
//! An entry holds its position's whole key, so two positions are never confused. The table starts
//! empty and grows a shard at a time, so a small search pays for a small table. At its cap it
//! forgets what took the least work.

use std::sync::{Mutex, MutexGuard, PoisonError};

const WAYS: usize = 4;
const MAX_SHARDS: usize = 1024;
/// A shard at its cap has at least this many buckets, unless it is the only one.
const BUCKETS_PER_SHARD: usize = 512;
const WORK_SHIFT: u32 = 58;

/// The bits that a caller may keep in an entry.
const DATA_MASK: u64 = (1 << WORK_SHIFT) - 1;

pub(crate) struct Table {
    shards: Box<[Mutex<Shard>]>,
    key_words: usize,
    /// Of each shard.
    max_buckets: usize,
}

/// An entry is a word of work and data, which is 0 where it is free, and then the key.
#[derive(Default)]
struct Shard {
    words: Vec<u64>,
    buckets: usize,
    filled: usize,
}

#[inline]
pub(crate) fn hash(key: &[u64]) -> u64 {
    key.iter().fold(0x243f_6a88_85a3_08d3, |hash, &word| {
        let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
        ((product >> 64) as u64 ^ product as u64).wrapping_mul(0xd6e8_feb8_6659_fd93)
    })
}

impl Table {
    pub(crate) fn new(key_words: usize, bytes: usize) -> Self {
        // The rest is for the allocator, which cannot reuse all that growing shards give back.
        let buckets = bytes / 8 * 7 / (WAYS * (key_words + 1) * 8);
        let shards = 1 << (buckets / BUCKETS_PER_SHARD).clamp(1, MAX_SHARDS).ilog2();
        Self {
            shards: (0..shards).map(|_| Mutex::default()).collect(),
            key_words,
            max_buckets: (buckets / shards).max(1),
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: &[u64]) -> Option<u64> {
        let hash = hash(key);
        let shard = self.shard(hash);
        let stride = key.len() + 1;
        let bucket = shard.words.get(shard.bucket(hash, stride))?;
        let entry = bucket.chunks_exact(stride).find(|entry| holds(entry, key))?;
        Some(entry[0] & DATA_MASK)
    }

    /// Stores what `change` makes of the position's data. It took `nodes` to find.
    #[inline]
    pub(crate) fn update(&self, key: &[u64], nodes: u64, change: impl FnOnce(Option<u64>) -> u64) {
        debug_assert_eq!(key.len(), self.key_words);
        let (hash, stride) = (hash(key), key.len() + 1);
        let mut shard = self.shard(hash);
        if shard.filled * 2 >= shard.buckets * WAYS && shard.buckets < self.max_buckets {
            shard.grow(self.max_buckets, stride);
        }
        let work = u64::from(nodes.max(1).ilog2().min(62) + 1);
        let range = shard.bucket(hash, stride);
        match shard.words[range].chunks_exact_mut(stride).find(|entry| holds(entry, key)) {
            Some(entry) => {
                let work = work.max(entry[0] >> WORK_SHIFT);
                entry[0] = work << WORK_SHIFT | change(Some(entry[0] & DATA_MASK));
            }
            None => shard.insert(hash, key, work << WORK_SHIFT | change(None)),
        }
    }

    #[inline]
    fn shard(&self, hash: u64) -> MutexGuard<'_, Shard> {
        let index = (hash >> 16) as usize & (self.shards.len() - 1);
        self.shards[index].lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[inline]
fn holds(entry: &[u64], key: &[u64]) -> bool {
    entry[1..].iter().zip(key).all(|(a, b)| a == b) && entry[0] != 0
}

impl Shard {
    #[inline]
    fn bucket(&self, hash: u64, stride: usize) -> std::ops::Range<usize> {
        let start = ((u128::from(hash) * self.buckets as u128) >> 64) as usize * WAYS * stride;
        start..start + WAYS * stride
    }

    #[inline]
    fn insert(&mut self, hash: u64, key: &[u64], head: u64) {
        let range = self.bucket(hash, key.len() + 1);
        let entries = self.words[range].chunks_exact_mut(key.len() + 1);
        if let Some(entry) = entries.min_by_key(|entry| entry[0] >> WORK_SHIFT) {
            self.filled += usize::from(entry[0] == 0);
            entry[0] = head;
            entry[1..].copy_from_slice(key);
        }
    }

    #[cold]
    fn grow(&mut self, max_buckets: usize, stride: usize) {
        let buckets = (self.buckets * 2).clamp(1, max_buckets);
        let larger = Self { words: vec![0; buckets * WAYS * stride], buckets, filled: 0 };
        let old = std::mem::replace(self, larger);
        for entry in old.words.chunks_exact(stride).filter(|entry| entry[0] != 0) {
            self.insert(hash(&entry[1..]), &entry[1..], entry[0]);
        }
    }
}
