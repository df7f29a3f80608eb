//! A small counter for each line, packed into words. One addition counts a mark in all its lines.

use noughts_sdk::{Cell, Lines};

use super::Detector;

/// A larger board has too many lines, or else lines so long that they are slow to list.
pub(super) const MAX_CELLS: usize = 1024;

pub(super) struct Plan {
    lines: Lines,
    length: usize,
    cells: usize,
    /// A counter starts so that a full line sets the top one of these.
    bits: usize,
}

impl Plan {
    pub(super) fn new(lines: Lines, length: usize, cells: usize) -> Self {
        Self { lines, length, cells, bits: length.next_power_of_two().ilog2() as usize + 1 }
    }

    pub(super) fn words(&self) -> usize {
        self.lines.len().div_ceil(64 / self.bits)
    }
}

/// Aligned for vector loads.
#[derive(Clone, Copy)]
#[repr(align(32))]
struct Addend<const WORDS: usize>([u64; WORDS]);

pub(super) struct Counters<const WORDS: usize> {
    addends: Box<[Addend<WORDS>]>,
    empty: [u64; WORDS],
    top_bits: u64,
}

impl<const WORDS: usize> Counters<WORDS> {
    pub(super) fn new(plan: &Plan) -> Self {
        let (per_word, top_bit) = (64 / plan.bits, 1 << (plan.bits - 1));
        let addends = vec![Addend([0; WORDS]); plan.cells].into();
        let mut counters = Self { addends, empty: [0; WORDS], top_bits: 0 };
        for (index, line) in plan.lines.iter().enumerate() {
            let (word, shift) = (index / per_word, index % per_word * plan.bits);
            counters.empty[word] |= (top_bit - plan.length as u64) << shift;
            counters.top_bits |= top_bit << shift;
            line.iter().for_each(|&cell| counters.addends[cell as usize].0[word] |= 1 << shift);
        }
        counters
    }
}

impl<const WORDS: usize> Detector<WORDS> for Counters<WORDS> {
    fn empty(&self) -> [u64; WORDS] {
        self.empty
    }

    #[inline(always)]
    fn claim(&self, marks: &mut [u64; WORDS], cell: Cell) -> bool {
        let (addend, mut all) = (&self.addends[cell].0, 0);
        #[cfg(target_arch = "x86_64")]
        if let (Ok(marks), Ok(addend)) = ((&mut marks[..]).try_into(), addend[..].try_into()) {
            return add_four(marks, addend, self.top_bits);
        }
        for word in 0..WORDS {
            marks[word] = marks[word].wrapping_add(addend[word]);
            all |= marks[word];
        }
        all & self.top_bits != 0
    }
}

/// Left to itself, the compiler adds four words one by one, and then runs out of registers.
#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
#[inline(always)]
fn add_four(marks: &mut [u64; 4], addend: &[u64; 4], top_bits: u64) -> bool {
    use std::arch::x86_64::*;
    use std::mem::transmute;
    // SAFETY: every x86-64 processor has SSE2, and any bits are valid both as words and as vectors.
    unsafe {
        let [old, more] = [*marks, *addend].map(|words| transmute::<_, [__m128i; 2]>(words));
        let sums = [_mm_add_epi64(old[0], more[0]), _mm_add_epi64(old[1], more[1])];
        *marks = transmute::<[__m128i; 2], [u64; 4]>(sums);
        let full = _mm_and_si128(_mm_or_si128(sums[0], sums[1]), _mm_set1_epi64x(top_bits as i64));
        _mm_movemask_epi8(_mm_cmpeq_epi8(full, _mm_setzero_si128())) != 0xffff
    }
}
