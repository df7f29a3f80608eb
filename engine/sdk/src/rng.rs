//! The generator behind `playouts/1`, whose whole state must fit through the ABI.

/// A fast random generator (wyrand). The field is its whole state, and any value is a good seed.
#[derive(Clone, Debug)]
pub struct Rng(pub u64);

impl Rng {
    /// A generator for one of many uses of a seed, unrelated to those of the other `stream`s.
    #[inline]
    pub fn derived(seed: u64, stream: u64) -> Self {
        Self(Self(Self(seed).next_u64() ^ stream).next_u64())
    }

    /// The next 64 random bits.
    #[inline]
    pub fn next_u64(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0xa076_1d64_78bd_642f);
        let product = u128::from(self.0) * u128::from(self.0 ^ 0xe703_7ed1_a0b4_28db);
        (product >> 64) as u64 ^ product as u64
    }

    /// A number from 0 up to, but not including, `bound`.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.next_u64()) * bound as u128) >> 64) as usize
    }
}
