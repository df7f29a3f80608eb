//! Each straight row of the board as neighbouring bits, with a clear bit between rows. A few
//! shifts find a run, so the cost of a mark does not grow with the board.

use noughts_sdk::{Cell, Direction, Positional, Shape};

use super::Detector;

/// Each shift doubles the run that is looked for.
const SHIFTS: usize = 3;

/// A cell's bit in one direction. A row too short for a line has no bit, and a mask of 0.
#[derive(Clone, Copy, Default)]
struct Place {
    word: u8,
    bit: u8,
    mask: u8,
}

pub(super) struct Plan {
    /// For each direction, the place of each cell.
    places: Vec<Vec<Place>>,
    words: usize,
    rule: Positional,
}

impl Plan {
    pub(super) fn new(shape: &Shape, rule: Positional, directions: &[Direction]) -> Option<Self> {
        if rule.wrap || rule.length > 1 << SHIFTS || shape.sizes().iter().any(|&size| size > 64) {
            return None;
        }
        let mut plan = Self { places: Vec::new(), words: 0, rule };
        for &direction in directions {
            let mut places = vec![Place::default(); shape.cells()];
            let is_first =
                |&cell: &Cell| shape.step(cell, direction.map(|step| -step), false).is_none();
            // Each direction starts a word, so that one mark's updates do not wait for each other.
            let mut used = 64;
            for first in (0..shape.cells()).filter(is_first) {
                let row =
                    std::iter::successors(Some(first), |&cell| shape.step(cell, direction, false));
                let length = row.clone().count();
                if length < rule.length {
                    continue;
                }
                if used + length > 64 {
                    (plan.words, used) = (plan.words + 1, 0);
                }
                let word = u8::try_from(plan.words - 1).ok()?;
                row.zip(used..)
                    .for_each(|(cell, bit)| places[cell] = Place { word, bit: bit as u8, mask: 1 });
                used += length + 1;
            }
            plan.places.push(places);
        }
        Some(plan)
    }

    pub(super) fn words(&self) -> usize {
        self.words
    }
}

pub(super) struct Rows<const DIRECTIONS: usize> {
    places: Box<[[Place; DIRECTIONS]]>,
    shifts: [u32; SHIFTS],
    /// The length, where a longer run does not count.
    exact: Option<u32>,
}

impl<const DIRECTIONS: usize> Rows<DIRECTIONS> {
    pub(super) fn new(plan: &Plan) -> Self {
        let place = |cell: Cell, direction: usize| {
            plan.places.get(direction).map_or(Place::default(), |places| places[cell])
        };
        let (cells, length) = (plan.places.first().map_or(0, Vec::len), plan.rule.length as u32);
        Self {
            places: (0..cells)
                .map(|cell| std::array::from_fn(|direction| place(cell, direction)))
                .collect(),
            shifts: std::array::from_fn(|step| length.saturating_sub(1 << step).min(1 << step)),
            exact: plan.rule.exact.then_some(length),
        }
    }

    /// Gives the words that the mark is in.
    #[inline(always)]
    fn add<const WORDS: usize>(&self, marks: &mut [u64; WORDS], cell: Cell) -> [u64; DIRECTIONS] {
        let mut rows = [0; DIRECTIONS];
        for (row, place) in rows.iter_mut().zip(&self.places[cell]) {
            let word = &mut marks[usize::from(place.word) % WORDS];
            *word |= u64::from(place.mask).wrapping_shl(place.bit.into());
            *row = *word;
        }
        rows
    }

    /// The first bit of each run that is long enough.
    #[inline(always)]
    fn starts(&self, mut word: u64) -> u64 {
        for shift in self.shifts {
            word &= word.wrapping_shr(shift);
        }
        word
    }
}

impl<const DIRECTIONS: usize, const WORDS: usize> Detector<WORDS> for Rows<DIRECTIONS> {
    fn empty(&self) -> [u64; WORDS] {
        [0; WORDS]
    }

    /// Any line in the words is new, for an older one would have ended the game.
    #[inline(always)]
    fn claim(&self, marks: &mut [u64; WORDS], cell: Cell) -> bool {
        let rows = self.add(marks, cell);
        let mut starts = rows;
        for row in &mut starts {
            *row = self.starts(*row);
        }
        let any = starts.iter().fold(0, |any, starts| any | starts);
        any != 0
            && self.exact.is_none_or(|length| {
                rows.iter()
                    .zip(starts)
                    .any(|(row, starts)| starts & !(row << 1) & !(row >> length) != 0)
            })
    }
}
