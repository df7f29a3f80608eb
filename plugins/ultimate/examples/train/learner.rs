//! The network's weights at full precision, and stochastic gradient descent on them.

use std::array::from_fn;

use noughts_sdk::Rng;

use crate::head::{BIASES, Head, Pass, RESULTS, Row, add_scaled, total};
use crate::inputs::{self, BIAS, INPUTS};
use crate::network::{MAX_SUM, SCALE, UNITS};
use crate::player::{Judged, read};

const MAX_WEIGHT: f32 = i8::MAX as f32 / SCALE;
const MAX_UNIT: f32 = MAX_SUM as f32 / SCALE;
/// Parts of the rate. The lead matters more than the chance of a draw.
const RESULT_SHARES: [f32; 2] = [1.0, 0.25];
/// Those of the weights from the first and the second units to a result, and of those between them.
const LAYER_SHARES: [f32; 2] = [0.08, 0.6];
const SECOND_SHARE: f32 = 4.0;
/// An input's share is the root of this over how often it is on, so that rare ones are learnt too.
const USUAL_FREQUENCY: f32 = 0.05;
const LEAST_FREQUENCY: f32 = 0.001;
/// So many ways to turn the board fit in the processor's registers.
const WAYS_AT_ONCE: usize = 4;

/// One cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Weights(Row);

#[derive(Clone, Copy)]
struct Input {
    /// Its row under each way to turn the board.
    images: [u16; 8],
    share: f32,
}

pub struct Learner {
    rows: Vec<Weights>,
    head: Head,
    inputs: Vec<Input>,
    /// Those of the position that it is learning.
    active: Vec<Input>,
}

impl Learner {
    pub fn new(rng: &mut Rng) -> Self {
        let mut noise = |most: f32| from_fn(|_| most * (rng.below(1001) as f32 / 500.0 - 1.0));
        let mut rows: Vec<_> = (0..INPUTS).map(|_| Weights(noise(0.025))).collect();
        rows[BIAS].0 = [0.3; UNITS];
        let mut head = Head(from_fn(|row| noise(if row < BIASES { 0.5 } else { 0.1 })));
        for (row, bit) in [(RESULTS, 1), (RESULTS + 2, 2)] {
            head.0[row] = from_fn(|unit| if unit & bit == 0 { 0.1 } else { -0.1 });
        }
        let input =
            |it| Input { images: from_fn(|way| inputs::turned(it, way) as u16), share: 1.0 };
        Self { rows, head, inputs: (0..INPUTS).map(input).collect(), active: Vec::new() }
    }

    /// Sets the inputs' shares of the rate by how often they are on in these positions.
    pub fn count_inputs(&mut self, examples: &[Judged]) {
        let mut counts = vec![0u32; INPUTS];
        for (position, _) in examples {
            inputs::each_part(read(position), |_, _, part| part(&mut |input| counts[input] += 1));
        }
        for input in &mut self.inputs {
            let count: u32 = input.images.iter().map(|&image| counts[usize::from(image)]).sum();
            let frequency = count as f32 / (8 * examples.len()) as f32;
            input.share = (USUAL_FREQUENCY / (frequency + LEAST_FREQUENCY)).sqrt();
        }
    }

    /// One step. Gives the squared error of the lead.
    pub fn learn(&mut self, (position, targets): &Judged, rate: f32) -> f32 {
        let Self { rows, head, inputs, active } = self;
        let rows = rows.as_mut_slice();
        active.clear();
        inputs::each_part(read(position), |_, _, part| part(&mut |it| active.push(inputs[it])));
        let mut units = [0, WAYS_AT_ONCE].map(|ways| sums(rows, active, ways));
        let units = units.as_flattened_mut();
        units.as_flattened_mut().iter_mut().for_each(|sum| *sum = sum.clamp(0.0, MAX_UNIT));
        let pass = head.pass(&from_fn(|at| units.iter().map(|way| way[at] * way[at]).sum()));
        let pulls = learn_head(head, &pass, targets, rate);
        for ways in [WAYS_AT_ONCE, 0] {
            let slope = |unit: f32| if unit < MAX_UNIT { 2.0 * unit } else { 0.0 };
            let changes: [Row; WAYS_AT_ONCE] =
                from_fn(|way| from_fn(|at| pulls[at] * slope(units[ways + way][at])));
            for &Input { images, share } in active.iter() {
                for (changes, &image) in changes.iter().zip(&images[ways..]) {
                    add_scaled(&mut rows[usize::from(image)].0, changes, share);
                }
            }
        }
        (targets[0] - pass.results[0]).powi(2)
    }

    /// Brings the inputs' weights into the range of a byte, and gives all as the network reads them.
    pub fn weights(&mut self) -> Vec<u8> {
        let mut bytes = Vec::new();
        for weight in self.rows.iter_mut().flat_map(|row| &mut row.0) {
            *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT);
            bytes.push((*weight * SCALE).round() as i8 as u8);
        }
        bytes.extend(self.head.0.as_flattened().iter().flat_map(|weight| weight.to_le_bytes()));
        bytes
    }
}

/// The first units' sums under some of the ways, from `first` on. Inlined, it is not vectorised.
#[inline(never)]
fn sums(rows: &[Weights], active: &[Input], first: usize) -> [Row; WAYS_AT_ONCE] {
    let mut sums = [[0.0; UNITS]; WAYS_AT_ONCE];
    for input in active {
        for (sums, &image) in sums.iter_mut().zip(&input.images[first..][..WAYS_AT_ONCE]) {
            add_scaled(sums, &rows[usize::from(image)].0, 1.0);
        }
    }
    sums
}

/// Gives how each first unit's sum of squares should change.
fn learn_head(Head(rows): &mut Head, pass: &Pass, targets: &[f32; 2], rate: f32) -> Row {
    let mut pulls = [[0.0; UNITS]; 2];
    for (at, result) in pass.results.into_iter().enumerate() {
        let slope = (1.0 - result * result).max(0.1);
        let push = rate * RESULT_SHARES[at] * (targets[at] - result) * slope;
        for (layer, pulls) in pulls.iter_mut().enumerate() {
            let weights = &mut rows[RESULTS + 2 * at + layer];
            add_scaled(pulls, weights, push);
            add_scaled(weights, &pass.units[layer], push * LAYER_SHARES[layer]);
        }
    }
    let second: Row = from_fn(|at| if pass.units[1][at] > 0.0 { pulls[1][at] } else { 0.0 });
    add_scaled(&mut rows[BIASES], &second, SECOND_SHARE);
    for (unit, pull) in pulls[0].iter_mut().enumerate() {
        *pull += total(from_fn(|at| rows[unit][at] * second[at]));
        add_scaled(&mut rows[unit], &second, SECOND_SHARE * pass.units[0][unit]);
    }
    pulls[0]
}
