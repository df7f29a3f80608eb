//! The network's last layers. They turn each first unit's sum of squares into the two results.

use std::array::from_fn;

use crate::network::UNITS;

pub(crate) type Row = [f32; UNITS];

/// About the mean of a sum of squares. Learning is quicker with inputs around 0.
const CENTRE: f32 = 0.7;

/// A row of weights from each first unit to the second units, and then the rows named below.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Head(pub(crate) [Row; RESULTS + 4]);

pub(crate) const BIASES: usize = UNITS;
/// Each result has two rows: for the first units, and for the second.
pub(crate) const RESULTS: usize = BIASES + 1;

/// What the first and the second units give for one position, and the results.
pub(crate) struct Pass {
    #[allow(dead_code, reason = "only training reads them")]
    pub(crate) units: [Row; 2],
    pub(crate) results: [f32; 2],
}

/// `array::from_fn` is not always inlined, and then it lacks the caller's vector instructions.
#[inline(always)]
pub(crate) fn row_of(entry: impl Fn(usize) -> f32) -> Row {
    let mut row = [0.0; UNITS];
    for (at, place) in row.iter_mut().enumerate() {
        *place = entry(at);
    }
    row
}

#[inline(always)]
pub(crate) fn add_scaled(sums: &mut Row, row: &Row, factor: f32) {
    for at in 0..UNITS {
        sums[at] += factor * row[at];
    }
}

/// It adds by halves, as the processor can.
#[inline(always)]
pub(crate) fn total(mut row: Row) -> f32 {
    for half in [8, 4, 2, 1] {
        for at in 0..half {
            row[at] += row[half + at];
        }
    }
    row[0]
}

impl Head {
    /// Each weight is a little-endian `f32`.
    pub(crate) fn from_bytes(bytes: &[u8]) -> Self {
        let weights = bytes.as_chunks().0;
        Self(from_fn(|row| from_fn(|at| f32::from_le_bytes(weights[UNITS * row + at]))))
    }

    #[inline(always)]
    pub(crate) fn pass(&self, squares: &Row) -> Pass {
        let first = row_of(|at| squares[at] - CENTRE);
        // Two sums, so that an addition need not wait for the one before.
        let (mut even, mut odd) = (self.0[BIASES], [0.0; UNITS]);
        for pair in 0..UNITS / 2 {
            add_scaled(&mut even, &self.0[2 * pair], first[2 * pair]);
            add_scaled(&mut odd, &self.0[2 * pair + 1], first[2 * pair + 1]);
        }
        let rectified = |sum: f32| if sum > 0.0 { sum } else { 0.0 };
        let second = row_of(|at| rectified(even[at] + odd[at]));
        let mut results = [0.0; 2];
        for (result, rows) in results.iter_mut().zip(self.0[RESULTS..].chunks(2)) {
            let sum = total(row_of(|at| rows[0][at] * first[at] + rows[1][at] * second[at]));
            *result = sum / (1.0 + sum * sum).sqrt();
        }
        Pass { units: [first, second], results }
    }
}
