//! A small neural network that estimates a position. `examples/train.rs` makes its weights.
//!
//! Its hidden layer has the same units for each of the eight ways to turn the board. So the
//! weights are stored once, and positions that differ by a turn get the same estimate.

use std::array::from_fn;

use crate::boards::Boards;
use crate::inputs::{self, INPUTS, MAX_PART, Part};

pub(crate) const UNITS: usize = 16;
/// A weight is stored as one byte, in steps of one over this.
pub(crate) const SCALE: f32 = 128.0;
/// A unit gives the square of its sum, once that is cut to lie between 0 and this many steps.
pub(crate) const MAX_SUM: i16 = 255;
const CACHE_BITS: u32 = 10;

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
    pub(crate) fn judge(&self, boards: Boards, Cache { keys, sums }: &mut Cache) -> [f32; 2] {
        keys.resize(1 << CACHE_BITS, 0);
        sums.resize(1 << CACHE_BITS, Layer::ZERO);
        let mut hidden = Layer::ZERO;
        inputs::each_part(
            boards,
            #[inline(always)]
            |key, part| {
                let slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - CACHE_BITS)) as usize;
                if keys[slot] != key {
                    (keys[slot], sums[slot]) = (key, self.sum(part));
                }
                hidden.add(&sums[slot]);
            },
        );
        let mut mean_squares = [0u16; UNITS];
        for way in hidden.0 {
            for (mean, sum) in mean_squares.iter_mut().zip(way) {
                *mean += (sum.clamp(0, MAX_SUM) as u16).pow(2) / 8;
            }
        }
        self.results.each_ref().map(|weights| {
            let term = |unit: usize| f32::from(mean_squares[unit]) * weights[unit];
            // Four sums at once, as the processor can do them.
            let lanes: [f32; 4] =
                from_fn(|lane| (0..UNITS / 4).map(|at| term(4 * at + lane)).sum());
            squashed(lanes.iter().sum())
        })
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
