//! Finds earlier positions of a game by their keys, in constant time for each move.

/// At first. The number is always a power of two.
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

/// The products do not wait for each other, which makes it several times as fast as the standard
/// library's. A collision costs only a comparison.
fn hash(key: &[u8]) -> u64 {
    let mix = |at: usize, bytes: [u8; 16]| {
        let (both, salt) =
            (u128::from_le_bytes(bytes), (at as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let product =
            u128::from(both as u64 ^ salt) * u128::from((both >> 64) as u64 ^ salt.rotate_left(29));
        (product >> 64) as u64 ^ product as u64
    };
    let ((chunks, rest), mut last) = (key.as_chunks(), [0; 16]);
    last[..rest.len()].copy_from_slice(rest);
    let sum = mix(chunks.len(), last);
    chunks.iter().enumerate().fold(sum, |sum, (at, &chunk)| sum.wrapping_add(mix(at, chunk)))
}

impl PlyIndex {
    pub(crate) fn new() -> Self {
        Self { newest: vec![NO_PLY; BUCKETS], plies: Vec::new() }
    }

    /// Adds the next ply, and gives the earlier ones whose keys may be equal to its own.
    pub(crate) fn push(&mut self, key: &[u8]) -> impl Iterator<Item = usize> {
        let hash = hash(key);
        if self.plies.len() == 2 * self.newest.len() {
            self.grow();
        }
        let earlier = self.append(hash);
        let plies = &self.plies;
        let ply = |index: u32| (index != NO_PLY).then_some(index as usize);
        std::iter::successors(ply(earlier), move |&later| ply(plies[later].earlier))
            .filter(move |&ply| plies[ply].hash == hash)
    }

    pub(crate) fn pop(&mut self) {
        if let Some(entry) = self.plies.pop() {
            *self.bucket(entry.hash) = entry.earlier;
        }
    }

    /// Returns the ply that was the newest in its bucket.
    fn append(&mut self, hash: u64) -> u32 {
        let ply = self.plies.len() as u32;
        let earlier = std::mem::replace(self.bucket(hash), ply);
        self.plies.push(Entry { hash, earlier });
        earlier
    }

    #[cold]
    fn grow(&mut self) {
        self.newest = vec![NO_PLY; 4 * self.newest.len()];
        for entry in std::mem::take(&mut self.plies) {
            self.append(entry.hash);
        }
    }

    fn bucket(&mut self, hash: u64) -> &mut u32 {
        let mask = self.newest.len() - 1;
        &mut self.newest[hash as usize & mask]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn plies_are_found_and_removed_after_the_table_has_grown() {
        let mut index = PlyIndex::new();
        for ply in 0..10_000_usize {
            assert_eq!(index.push(&(ply % 9_000).to_le_bytes()).next(), ply.checked_sub(9_000));
        }
        (0..9_500).for_each(|_| index.pop());
        assert_eq!(index.push(&7_usize.to_le_bytes()).collect::<Vec<_>>(), [7]);
        assert_eq!(index.push(&700_usize.to_le_bytes()).count(), 0);
    }
}
