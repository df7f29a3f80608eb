//! Tables for the search of columns. An entry holds the [`Answers`] that are known.

use std::marker::PhantomData;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use noughts_sdk::Search;

use crate::table::Table;

/// A few bits, of which none is set while nothing is known.
pub(super) trait Answers: 'static {
    const BITS: u32;

    fn merged(a: u64, b: u64) -> u64;
}

pub(super) trait Memo<B>: Send + Sync + 'static {
    type Answers;

    fn new(bytes: usize) -> Self;

    fn get(&self, key: B) -> u64;

    /// Adds to what is known. It took `nodes` to find.
    fn add(&self, key: B, answers: u64, nodes: u64);

    /// Grows to suit a game that has had `nodes` so far, and says after how many more to ask again.
    fn make_room(&mut self, _nodes: u64, _search: &Search) -> u64 {
        u64::MAX
    }
}

pub(super) struct Wide<A>(Table, PhantomData<fn(A)>);

impl<A: Answers> Memo<u128> for Wide<A> {
    type Answers = A;

    fn new(bytes: usize) -> Self {
        Self(Table::new(2, bytes), PhantomData)
    }

    fn get(&self, key: u128) -> u64 {
        self.0.get(&[key as u64, (key >> 64) as u64]).unwrap_or(0)
    }

    fn add(&self, key: u128, answers: u64, nodes: u64) {
        let key = [key as u64, (key >> 64) as u64];
        self.0.update(&key, nodes, |known| A::merged(known.unwrap_or(0), answers));
    }
}

/// A word an entry, and no locks. The key is scrambled one to one; its top bits pick the bucket and
/// the entry holds the rest, so no two keys are confused.
pub(super) struct Packed<A> {
    buckets: Vec<Bucket>,
    shift: u32,
    max_buckets: usize,
    answers: PhantomData<fn(A)>,
}

/// An entry is the rest of the key, four bits of work, and the answers.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

const GROWTH: usize = 4;
const NODES_PER_BUCKET: u64 = 8;
/// An upper estimate of the cost of growing, for each new bucket.
const SECONDS_PER_BUCKET: f64 = 100e-9;

impl<A: Answers> Packed<A> {
    const DATA_BITS: u32 = A::BITS + 4;
    const DATA: u64 = (1 << Self::DATA_BITS) - 1;
    const ANSWERS: u64 = (1 << A::BITS) - 1;
    /// The bucket must determine the bits of the key that an entry has no room for.
    const MIN_BUCKETS: usize = 1 << if Self::DATA_BITS > 10 { Self::DATA_BITS } else { 10 };

    fn with_buckets(count: usize, max_buckets: usize) -> Self {
        let buckets = std::iter::repeat_with(Bucket::default).take(count).collect();
        Self { buckets, shift: 64 - count.ilog2(), max_buckets, answers: PhantomData }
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
            if entry ^ scrambled << Self::DATA_BITS <= Self::DATA {
                let work = (entry & Self::DATA).max(data) & !Self::ANSWERS;
                let data = work | A::merged(entry & Self::ANSWERS, data & Self::ANSWERS);
                return slot.store(scrambled << Self::DATA_BITS | data, Relaxed);
            }
            if entry & Self::DATA < least {
                (victim, least) = (index, entry & Self::DATA);
            }
        }
        bucket[victim].store(scrambled << Self::DATA_BITS | data, Relaxed);
    }
}

impl<A: Answers> Memo<u64> for Packed<A> {
    type Answers = A;

    fn new(bytes: usize) -> Self {
        // The old table is still there while the new one is filled.
        let max_buckets = (bytes / size_of::<Bucket>() / 3 * 2).max(Self::MIN_BUCKETS);
        Self::with_buckets(Self::MIN_BUCKETS, 1 << max_buckets.ilog2())
    }

    #[inline(always)]
    fn get(&self, key: u64) -> u64 {
        let scrambled = Self::scrambled(key);
        let differences =
            self.bucket(scrambled).iter().map(|s| s.load(Relaxed) ^ scrambled << Self::DATA_BITS);
        differences.fold(0, |known, rest| if rest <= Self::DATA { rest } else { known })
            & Self::ANSWERS
    }

    #[inline(always)]
    fn add(&self, key: u64, answers: u64, nodes: u64) {
        let work = u64::from((nodes | 1).ilog2().min(15));
        self.put(Self::scrambled(key), work << A::BITS | answers);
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
                self.put(
                    (index as u64) << old.shift | entry >> Self::DATA_BITS,
                    entry & Self::DATA,
                );
            }
        }
        self.make_room(nodes, search)
    }
}
