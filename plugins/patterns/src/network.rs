//! Judges positions and moves by their patterns. `examples/self_play.rs` makes the weights.
//!
//! The inputs are the patterns of the free cells, for the mover and for the other seat. There is one
//! hidden layer. A move's rating is a sum of weights, and is the logarithm of its odds of being best.

use std::array::from_fn;

use noughts_sdk::Seat;

use crate::pattern::{KINDS, LEVELS, MAX_KINDS, Pattern};
use crate::shapes::{OPEN_ONE, SHAPES, Shape};

pub(crate) const WIDTH: usize = 16;
/// A hidden unit passes on one part in this many of a sum below 0.
pub(crate) const LEAK: i16 = 16;
/// A score of this much, or a rating, is a factor of e in the odds.
pub(crate) const UNIT: f32 = 256.0;
pub(crate) const MAX_SCORE: i32 = 3000;
/// A weight is stored as two bytes, in steps of one over this.
pub(crate) const SCALE: f32 = 1024.0;

/// A pattern's weights are the sum of those of its parts: each pair of its shapes, and its highest
/// three. So a rare pattern gets what was learnt from common ones.
const PAIRS: usize = SHAPES * (SHAPES + 1) / 2;
pub(crate) const PARTS: usize = PAIRS + PAIRS * (SHAPES + 2) / 3;

/// The first of each kind of row. The mover's parts come first, and then the other seat's.
pub(crate) const BOTH_LEVELS: usize = 2 * PARTS;
pub(crate) const BIAS: usize = BOTH_LEVELS + LEVELS * LEVELS;
pub(crate) const OUTPUT: usize = BIAS + 1;
/// The ratings follow the rows. They start alike, but have the levels again for a mover who must
/// defend, and then the distances from each of the last two moves.
pub(crate) const RATINGS: usize = (OUTPUT + 1) * WIDTH;
pub(crate) const DISTANCES: usize = BOTH_LEVELS + 2 * LEVELS * LEVELS;
pub(crate) const FAR: usize = 6;
pub(crate) const WEIGHTS: usize = RATINGS + DISTANCES + 2 * FAR * FAR;

pub(crate) fn parts(kind: usize) -> impl Iterator<Item = usize> {
    let pair = |a: Shape, b: Shape| usize::from(a) * (usize::from(a) + 1) / 2 + usize::from(b);
    let [a, b, c, d] = KINDS[kind];
    let pairs = [(a, b), (a, c), (a, d), (b, c), (b, d), (c, d)].into_iter();
    let triple = PAIRS + pair(a, 0) * (usize::from(a) + 2) / 3 + pair(b, c);
    let pairs = pairs.filter(|it| it.0 > OPEN_ONE).map(move |(a, b)| pair(a, b));
    pairs.chain((kind > 0).then_some(triple))
}

/// For each seat, the hidden layer if it is to move.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(crate) struct Sums([[i16; WIDTH]; 2]);

/// What is known of a move. The patterns are the mover's and the other seat's.
#[derive(Clone, Copy)]
pub(crate) struct MoveFacts {
    pub(crate) patterns: [Pattern; 2],
    pub(crate) must_defend: bool,
    /// From each of the last two moves: [`FAR`] times the columns, plus the rows.
    pub(crate) distances: [u8; 2],
}

impl MoveFacts {
    /// Its ratings other than those of its patterns.
    #[inline(always)]
    pub(crate) fn others(&self) -> [usize; 3] {
        let [own, theirs] = self.patterns.map(Pattern::level);
        let [last, before] = self.distances.map(usize::from);
        let levels = (usize::from(self.must_defend) * LEVELS + own) * LEVELS + theirs;
        [BOTH_LEVELS + levels, DISTANCES + last, DISTANCES + FAR * FAR + before]
    }
}

pub(crate) struct Network {
    /// By kind: as the mover's, and as the other seat's.
    kinds: Box<[Sums; MAX_KINDS]>,
    /// By the levels of seat 0 and seat 1.
    levels: Box<[Sums; 256]>,
    bias: [i16; WIDTH],
    output: [i16; WIDTH],
    kind_ratings: Box<[[i16; 2]; MAX_KINDS]>,
    ratings: Vec<i16>,
}

impl Network {
    pub(crate) fn new(weights: &[i16]) -> Self {
        let (rows, ratings) = (weights[..RATINGS].as_chunks::<WIDTH>().0, &weights[RATINGS..]);
        let rating = |sum: i32| (sum / (SCALE / UNIT) as i32) as i16;
        let mut network = Self {
            kinds: Box::new([Sums::default(); MAX_KINDS]),
            levels: Box::new([Sums::default(); 256]),
            bias: rows[BIAS],
            output: rows[OUTPUT],
            kind_ratings: Box::new([[0; 2]; MAX_KINDS]),
            ratings: ratings.iter().map(|&it| rating(it.into())).collect(),
        };
        for (kind, role) in (0..KINDS.len()).flat_map(|kind| [(kind, 0), (kind, 1)]) {
            let (parts, sums) =
                (|| parts(kind).map(|it| role * PARTS + it), &mut network.kinds[kind].0[role]);
            parts().for_each(|part| *sums = from_fn(|at| sums[at].wrapping_add(rows[part][at])));
            network.kind_ratings[kind][role] =
                rating(parts().map(|it| i32::from(ratings[it])).sum());
        }
        for (a, b) in (1..LEVELS).flat_map(|a| (1..LEVELS).map(move |b| (a, b))) {
            network.levels[16 * a + b].0 =
                [a * LEVELS + b, b * LEVELS + a].map(|it| rows[BOTH_LEVELS + it]);
        }
        network
    }

    /// The patterns are by seat.
    #[inline(always)]
    pub(crate) fn replace(&self, sums: &mut Sums, before: [Pattern; 2], after: [Pattern; 2]) {
        let rows = |[first, second]: [Pattern; 2]| {
            let both = &self.levels[16 * first.level() + second.level()].0;
            let (first, second) = (&self.kinds[first.kind()].0, &self.kinds[second.kind()].0);
            move |seat: Seat, at: usize| {
                first[seat][at].wrapping_add(second[1 - seat][at]).wrapping_add(both[seat][at])
            }
        };
        let (before, after) = (rows(before), rows(after));
        for (seat, sums) in sums.0.iter_mut().enumerate() {
            *sums =
                from_fn(|at| sums[at].wrapping_add(after(seat, at)).wrapping_sub(before(seat, at)));
        }
    }

    #[inline]
    pub(crate) fn score(&self, sums: &Sums, mover: Seat) -> i32 {
        let sums =
            sums.0[mover & 1].iter().zip(self.bias).map(|(sum, bias)| sum.saturating_add(bias));
        let hidden = sums.map(|sum| sum.max(sum / LEAK));
        let total: i32 =
            hidden.zip(self.output).map(|(a, b)| i32::from(a) * i32::from(b) / 16).sum();
        (total / (SCALE * SCALE / UNIT / 16.0) as i32).clamp(-MAX_SCORE, MAX_SCORE)
    }

    #[inline(always)]
    pub(crate) fn rate(&self, facts: &MoveFacts) -> i32 {
        let [own, theirs] = [0, 1].map(|role| self.kind_ratings[facts.patterns[role].kind()][role]);
        facts
            .others()
            .into_iter()
            .fold(i32::from(own) + i32::from(theirs), |sum, it| sum + i32::from(self.ratings[it]))
    }
}
