//! What searches found, by hash. Threads share it with no lock, since an entry is one word.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use noughts_sdk::Cell;

#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(crate) best: Option<Cell>,
    pub(crate) score: i32,
    /// In quarters of a move.
    pub(crate) depth: u8,
    /// Whether the true score is at least this one, and whether it is at most this one.
    pub(crate) is_lower: bool,
    pub(crate) is_upper: bool,
}

/// From the top, an entry has 20 bits of the hash, 2 of its age, 2 of bounds, the depth, the score and the move.
#[derive(Default)]
#[repr(align(32))]
struct Bucket([AtomicU64; 4]);

#[derive(Default)]
pub(crate) struct Table {
    buckets: Vec<Bucket>,
    age: u64,
}

impl Table {
    /// Begins a search of about this many nodes. If the table is far too small it starts afresh.
    pub(crate) fn prepare(&mut self, nodes: u64, memory: usize) {
        let wanted = (nodes as usize / 4).min(memory / size_of::<Bucket>()).max(16);
        if !(wanted / 4..=memory.max(512) / size_of::<Bucket>()).contains(&self.buckets.len()) {
            self.buckets = Vec::new();
            self.buckets.resize_with(wanted, Bucket::default);
        }
        self.age = (self.age + 1) % 4;
    }

    #[inline]
    fn bucket(&self, hash: u64) -> &[AtomicU64; 4] {
        &self.buckets[((u128::from(hash) * self.buckets.len() as u128) >> 64) as usize].0
    }

    #[inline]
    pub(crate) fn get(&self, hash: u64) -> Option<Entry> {
        let mut words = self.bucket(hash).iter().map(|slot| slot.load(Relaxed));
        words.find(|&word| is_of(word, hash)).map(|word| Entry {
            best: Cell::from(word as u16).checked_sub(1),
            score: ((word >> 16) as i16).into(),
            depth: (word >> 32) as u8,
            is_lower: word >> 40 & 1 == 1,
            is_upper: word >> 41 & 1 == 1,
        })
    }

    /// It replaces the same position, or else the entry that is oldest and least deep.
    #[inline]
    pub(crate) fn put(&self, hash: u64, entry: Entry) {
        let worth = |slot: &&AtomicU64| match slot.load(Relaxed) {
            word if is_of(word, hash) => i32::MIN,
            word => {
                i32::from((word >> 32) as u8) - 16 * (self.age.wrapping_sub(word >> 42) % 4) as i32
            }
        };
        let word = hash << 44
            | self.age << 42
            | u64::from(entry.is_upper) << 41
            | u64::from(entry.is_lower) << 40
            | u64::from(entry.depth) << 32
            | u64::from(entry.score as u16) << 16
            | entry.best.map_or(0, |cell| cell as u64 + 1);
        self.bucket(hash).iter().min_by_key(worth).inspect(|slot| slot.store(word, Relaxed));
    }
}

#[inline]
fn is_of(word: u64, hash: u64) -> bool {
    (word ^ hash << 44) >> 44 == 0 && word != 0
}
