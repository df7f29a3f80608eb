//! Tables for the search of columns. An entry has a bit for each answer that is known.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use noughts_sdk::Search;

use crate::table::Table;

pub(super) trait Memo<B>: Send + Sync + 'static {
    fn new(bytes: usize) -> Self;

    fn get(&self, key: B) -> u8;

    /// Adds four bits of answers to what is known. It took `nodes` to find.
    fn add(&self, key: B, answers: u8, nodes: u64);

    /// Grows to suit a game that has had `nodes` so far, and says after how many more to ask again.
    fn make_room(&mut self, _nodes: u64, _search: &Search) -> u64 {
        u64::MAX
    }
}

impl Memo<u128> for Table {
    fn new(bytes: usize) -> Self {
        Self::new(2, bytes)
    }

    fn get(&self, key: u128) -> u8 {
        self.get(&[key as u64, (key >> 64) as u64]).unwrap_or(0) as u8
    }

    fn add(&self, key: u128, answers: u8, nodes: u64) {
        let key = [key as u64, (key >> 64) as u64];
        self.update(&key, nodes, |known| known.unwrap_or(0) | u64::from(answers));
    }
}

/// A word an entry, and no locks. The key is scrambled one to one; its top bits pick the bucket and
/// the entry holds the rest, so no two keys are confused.
pub(super) struct Packed {
    buckets: Vec<Bucket>,
    shift: u32,
    max_buckets: usize,
}

/// An entry is 56 bits of key, four of work and four of answers.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

/// The bucket must determine the eight bits that an entry has no room for.
const MIN_BUCKETS: usize = 1 << 10;
const GROWTH: usize = 4;
const NODES_PER_BUCKET: u64 = 8;
/// An upper estimate of the cost of growing, for each new bucket.
const SECONDS_PER_BUCKET: f64 = 100e-9;

impl Packed {
    fn with_buckets(count: usize, max_buckets: usize) -> Self {
        let buckets = std::iter::repeat_with(Bucket::default).take(count).collect();
        Self { buckets, shift: 64 - count.ilog2(), max_buckets }
    }

    #[inline(always)]
    fn scrambled(key: u64) -> u64 {
        (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    }

    #[inline(always)]
    fn bucket(&self, scrambled: u64) -> &[AtomicU64; 4] {
        &self.buckets[(scrambled >> self.shift) as usize].0
    }

    #[inline(always)]
    fn put(&self, scrambled: u64, data: u64) {
        let (bucket, mut victim, mut least) = (self.bucket(scrambled), 0, u64::MAX);
        for (index, slot) in bucket.iter().enumerate() {
            let entry = slot.load(Relaxed);
            if (entry ^ scrambled << 8) < 256 {
                let data = (entry & 0xf0).max(data & 0xf0) | (entry | data) & 0xf;
                return slot.store(scrambled << 8 | data, Relaxed);
            }
            if entry & 0xff < least {
                (victim, least) = (index, entry & 0xff);
            }
        }
        bucket[victim].store(scrambled << 8 | data, Relaxed);
    }
}

impl Memo<u64> for Packed {
    fn new(bytes: usize) -> Self {
        // The old table is still there while the new one is filled.
        let max_buckets = (bytes / size_of::<Bucket>() / 3 * 2).max(MIN_BUCKETS);
        Self::with_buckets(MIN_BUCKETS, 1 << max_buckets.ilog2())
    }

    #[inline(always)]
    fn get(&self, key: u64) -> u8 {
        let scrambled = Self::scrambled(key);
        let differences = self.bucket(scrambled).iter().map(|s| s.load(Relaxed) ^ scrambled << 8);
        differences.fold(0, |known, rest| known | if rest < 256 { rest as u8 } else { 0 }) & 0xf
    }

    #[inline(always)]
    fn add(&self, key: u64, answers: u8, nodes: u64) {
        let work = u64::from((nodes | 1).ilog2().min(15));
        self.put(Self::scrambled(key), work << 4 | u64::from(answers));
    }

    fn make_room(&mut self, nodes: u64, search: &Search) -> u64 {
        let count = (self.buckets.len() * GROWTH).min(self.max_buckets);
        let due = self.buckets.len() as u64 * NODES_PER_BUCKET;
        if count == self.buckets.len() || count as f64 * SECONDS_PER_BUCKET > search.time_left() {
            return u64::MAX;
        }
        if nodes < due {
            return due - nodes;
        }
        let old = std::mem::replace(self, Self::with_buckets(count, self.max_buckets));
        for (index, bucket) in old.buckets.iter().enumerate() {
            for entry in bucket.0.iter().map(|slot| slot.load(Relaxed)).filter(|&entry| entry != 0)
            {
                self.put((index as u64) << old.shift | entry >> 8, entry & 0xff);
            }
        }
        self.make_room(nodes, search)
    }
}
