//! A small neural network that estimates a position. `examples/train.rs` makes its weights.
//!
//! Its hidden layer has the same units for each of the eight ways to turn the board. So the
//! weights are stored once, and positions that differ by a turn get the same estimate.

use std::array::from_fn;

use noughts_kernels::with_fastest_instructions;

use crate::boards::Boards;
use crate::inputs::{self, INPUTS, MAX_PART, PARTS, Part};

pub(crate) const UNITS: usize = 16;
/// A weight is stored as one byte, in steps of one over this.
pub(crate) const SCALE: f32 = 128.0;
/// A unit gives the square of its sum, once that is cut to lie between 0 and this many steps.
pub(crate) const MAX_SUM: i16 = 255;
/// Each part has its own slots, so that none takes another's while a position is judged.
const CACHE_BITS: u32 = 7;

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

    /// Of each unit. In other forms of these loops, the compiler moves the sums one by one.
    #[inline(always)]
    fn mean_squares(mut self) -> [i16; UNITS] {
        let sums = self.0.as_flattened_mut();
        sums.iter_mut()
            .for_each(|sum| *sum = (((*sum).clamp(0, MAX_SUM) as u16).pow(2) / 8) as i16);
        for half in [4 * UNITS, 2 * UNITS, UNITS] {
            (0..half).for_each(|at| sums[at] = sums[at].wrapping_add(sums[half + at]));
        }
        self.0[0]
    }
}

pub(crate) struct Network {
    inputs: Vec<Layer>,
    results: [[f32; UNITS]; 2],
}

/// The sums of the parts that were seen lately. The positions of a search share most of theirs.
#[derive(Clone, Default)]
pub(crate) struct Cache {
    keys: Vec<u64>,
    sums: Vec<Layer>,
}

impl Network {
    /// There is a row of weights for each input, and then one for each of the two results.
    pub(crate) fn new(weights: &[[u8; UNITS]]) -> Self {
        let row = |row: usize| weights[row].map(|weight| i16::from(weight.cast_signed()));
        let layer = |input| Layer(from_fn(|way| row(inputs::turned(input, way))));
        let result = |at| row(INPUTS + at).map(|weight| 8.0 * f32::from(weight) / SCALE.powi(3));
        Self { inputs: (0..INPUTS).map(layer).collect(), results: from_fn(result) }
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
        slots[..count].iter().for_each(|&slot| hidden.add(&sums[slot]));
        let mean_squares = hidden.mean_squares();
        // Four sums at once, as the processor can do them.
        let mut lanes = [[0.0f32; 4]; 2];
        for (lanes, weights) in lanes.iter_mut().zip(&self.results) {
            for unit in 0..UNITS {
                lanes[unit % 4] += f32::from(mean_squares[unit].cast_unsigned()) * weights[unit];
            }
        }
        [squashed(lanes[0].iter().sum()), squashed(lanes[1].iter().sum())]
    }

    #[inline(always)]
    fn sum(&self, part: Part) -> Layer {
        let (mut inputs, mut count, mut sums) = ([0; MAX_PART], 0, Layer::ZERO);
        part(&mut |input| {
            inputs[count] = input;
            count += 1;
        });
        inputs[..count].iter().for_each(|&input| sums.add(&self.inputs[input]));
        sums
    }
}

/// Into the range from -1 to 1.
pub(crate) fn squashed(total: f32) -> f32 {
    total / (1.0 + total * total).sqrt()
}
