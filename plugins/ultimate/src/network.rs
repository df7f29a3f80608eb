//! A small neural network that estimates a position. `examples/train` makes its weights.
//!
//! Its first layer has the same units for each of the eight ways to turn the board. So the
//! weights are stored once, and positions that differ by a turn get the same estimate.

use std::array::from_fn;

use noughts_kernels::with_fastest_instructions;

use crate::boards::Boards;
use crate::head::{Head, Row, row_of};
use crate::inputs::{self, INPUTS, MAX_PART, PARTS, Part};

pub(crate) const UNITS: usize = 16;
/// A weight is stored as one byte, in steps of one over this.
pub(crate) const SCALE: f32 = 128.0;
/// A unit gives the square of its sum, once that is cut to lie between 0 and this many steps.
pub(crate) const MAX_SUM: i16 = 255;
/// Each part has its own slots, so that none takes another's while a position is judged.
const CACHE_BITS: u32 = 9;

/// The units under each way to turn the board. Aligned for vector loads.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Layer([[i16; UNITS]; 8]);

impl Layer {
    const ZERO: Self = Self([[0; UNITS]; 8]);

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        let pairs = self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened());
        pairs.for_each(|(sum, &weight)| *sum = sum.wrapping_add(weight));
    }

    /// Each unit's sum of squares. In other forms of these loops, the compiler moves the sums one by one.
    #[inline(always)]
    fn squares(mut self) -> Row {
        let sums = self.0.as_flattened_mut();
        sums.iter_mut()
            .for_each(|sum| *sum = (((*sum).clamp(0, MAX_SUM) as u16).pow(2) / 8) as i16);
        let mut means = [0u16; UNITS];
        for way in std::hint::black_box(&self.0) {
            for at in 0..UNITS {
                means[at] = means[at].wrapping_add(way[at].cast_unsigned());
            }
        }
        row_of(|at| f32::from(means[at]) * (8.0 / SCALE / SCALE))
    }
}

pub(crate) struct Network {
    inputs: Vec<Layer>,
    head: Head,
}

/// The sums of the parts that were seen lately. The positions of a search share most of theirs.
#[derive(Clone, Default)]
pub(crate) struct Cache {
    keys: Vec<u64>,
    sums: Vec<Layer>,
}

impl Network {
    /// The weights are a row of bytes for each input, and then those of the head.
    pub(crate) fn new(weights: &[u8]) -> Self {
        let (rows, head) = weights.split_at(INPUTS * UNITS);
        let rows: &[[u8; UNITS]] = rows.as_chunks().0;
        let row = |row: usize| rows[row].map(|weight| i16::from(weight.cast_signed()));
        let layer = |input| Layer(from_fn(|way| row(inputs::turned(input, way))));
        Self { inputs: (0..INPUTS).map(layer).collect(), head: Head::from_bytes(head) }
    }

    /// Of an unfinished game, each from -1 to 1: how far the mover leads, and how likely a draw is.
    /// Every processor gives the same figures.
    pub(crate) fn judge(&self, boards: Boards, cache: &mut Cache) -> [f32; 2] {
        with_fastest_instructions(
            #[inline(always)]
            || self.results(boards, cache),
        )
    }

    #[inline(always)]
    fn results(&self, boards: Boards, Cache { keys, sums }: &mut Cache) -> [f32; 2] {
        keys.resize(PARTS << CACHE_BITS, 0);
        sums.resize(PARTS << CACHE_BITS, Layer::ZERO);
        let (mut slots, mut count) = ([0; PARTS], 0);
        inputs::each_part(
            boards,
            #[inline(always)]
            |place, key, part| {
                let hash = key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS);
                let slot = place << CACHE_BITS | hash as usize;
                if keys[slot] != key {
                    (keys[slot], sums[slot]) = (key, self.sum(part));
                }
                (slots[count], count) = (slot, count + 1);
            },
        );
        let mut hidden = Layer::ZERO;
        for &slot in &slots[..count] {
            hidden.add(&sums[slot]);
        }
        self.head.pass(&hidden.squares()).results
    }

    #[inline(always)]
    fn sum(&self, part: Part) -> Layer {
        let (mut inputs, mut count, mut sums) = ([0; MAX_PART], 0, Layer::ZERO);
        part(&mut |input| {
            inputs[count] = input;
            count += 1;
        });
        for &input in &inputs[..count] {
            sums.add(&self.inputs[input]);
        }
        sums
    }
}
