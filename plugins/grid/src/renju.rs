//! What a move of seat 1 makes under `renju`.
//!
//! Along each direction, the five cells on either side of the move decide it. They are read as the
//! digits of a number in base 3, which is looked up in a table.

use std::sync::LazyLock;

use noughts_sdk::Cell;

use crate::board::FREE;
use crate::geometry::Geometry;
use crate::progress::Verdict;

pub(crate) const LINE: usize = 5;
/// The move, and the cells on both sides of it.
pub(crate) const SPAN: usize = 2 * LINE + 1;
const CENTRE: usize = LINE;
const DIGITS: usize = SPAN - 1;
/// As a state has them. An edge and a blocked cell count as the other seat's.
const OWN: u8 = 1;
const OTHER: u8 = 2;

/// What a move makes along one direction.
#[derive(Clone, Copy, Default)]
struct Pattern {
    is_five: bool,
    is_overline: bool,
    fours: u8,
    /// A bit for each digit where a further mark would make an open four.
    open_four_moves: u16,
}

static PATTERNS: LazyLock<Vec<Pattern>> = LazyLock::new(|| {
    let pattern = |index: usize| {
        let places_of = |owner: u8| {
            let has = |&digit: &usize| index / 3usize.pow(digit as u32) % 3 == owner.into();
            (0..DIGITS).filter(has).fold(0, |places, digit| places | 1 << place_of(digit))
        };
        Pattern::of(places_of(OWN) | 1 << CENTRE, places_of(FREE))
    };
    (0..3usize.pow(DIGITS as u32)).map(pattern).collect()
});

fn place_of(digit: usize) -> usize {
    digit + usize::from(digit >= CENTRE)
}

impl Pattern {
    /// Each argument has a bit for each place in the span.
    fn of(own: u16, free: u16) -> Self {
        let run = |first: usize, length: usize| ((1u16 << length) - 1) << first;
        let has_run = |first, length| own & run(first, length) == run(first, length);
        // The places of a five through the centre that would not be too long, and its gaps.
        let gaps_of_five = |first: usize| {
            let gaps = run(first, LINE) & !own;
            (own & run(first - 1, LINE + 2) == own & run(first, LINE) && gaps & !free == 0)
                .then_some(gaps)
        };
        let mut pattern = Self {
            is_five: (1..=CENTRE).any(|first| gaps_of_five(first) == Some(0)),
            is_overline: (0..=CENTRE).any(|first| has_run(first, LINE + 1)),
            ..Self::default()
        };
        // An open four is part of two fives, but it is one four.
        let mut last_four = 0;
        for first in 1..=CENTRE {
            let Some(gaps) = gaps_of_five(first) else { continue };
            let marks = run(first, LINE) & own;
            if gaps.count_ones() == 1 && std::mem::replace(&mut last_four, marks) != marks {
                pattern.fours += 1;
            }
            // Two fives in a row share four places, which may lack one mark.
            let shared = gaps & run(first + 1, LINE - 1);
            let next = (first < CENTRE).then(|| gaps_of_five(first + 1)).flatten();
            if shared.count_ones() == 1 && next.is_some() {
                let place = shared.trailing_zeros() as usize;
                pattern.open_four_moves |= 1 << (place - usize::from(place > CENTRE));
            }
        }
        pattern
    }
}

/// The cells around one cell, along one direction.
#[derive(Clone, Copy)]
struct Window {
    /// By digit. Where no mark can be, this has the centre, which is free when it is judged.
    cells: [u16; DIGITS],
    /// What those places add to the number.
    closed: u16,
}

pub(crate) struct Renju {
    windows: Vec<[Window; 4]>,
    patterns: &'static [Pattern],
}

impl Renju {
    /// The board has two axes and, if it wraps, at least [`SPAN`] cells along each.
    pub(crate) fn new(geometry: &Geometry) -> Self {
        let (Geometry { shape, rule, blocked, .. }, directions) =
            (geometry, geometry.shape.directions());
        let window = |centre: Cell, direction: usize| {
            let mut window = Window { cells: [centre as u16; DIGITS], closed: 0 };
            for digit in 0..DIGITS {
                let steps = place_of(digit) as i8 - CENTRE as i8;
                let way = directions[direction].map(|step| step * steps);
                match shape.step(centre, way, rule.wrap).filter(|&cell| !blocked[cell]) {
                    Some(cell) => window.cells[digit] = cell as u16,
                    None => window.closed += u16::from(OTHER) * 3u16.pow(digit as u32),
                }
            }
            window
        };
        let windows = |cell| std::array::from_fn(|direction| window(cell, direction));
        Self { windows: (0..shape.cells()).map(windows).collect(), patterns: &PATTERNS }
    }

    /// For a mark of seat 1 on a free cell. The board is changed, and put back as it was.
    pub(crate) fn judge(&self, owners: &mut [u8], cell: Cell) -> Verdict {
        let windows = &self.windows[cell];
        let patterns = windows.each_ref().map(|Window { cells, closed }| {
            let digits = cells.iter().rev().map(|&cell| usize::from(owners[Cell::from(cell)]));
            self.patterns[usize::from(*closed) + digits.fold(0, |number, digit| 3 * number + digit)]
        });
        let count = |of: fn(&Pattern) -> u8| patterns.iter().map(of).sum::<u8>();
        if count(|pattern| pattern.is_five.into()) > 0 {
            Verdict::Line
        } else if count(|pattern| pattern.is_overline.into()) > 0 {
            Verdict::Overline
        } else if count(|pattern| pattern.fours) > 1 {
            Verdict::TwoFours
        } else if count(|pattern| (pattern.open_four_moves != 0).into()) > 1
            && self.has_two_threes(owners, cell, &patterns)
        {
            Verdict::TwoThrees
        } else {
            Verdict::Nothing
        }
    }

    /// A three counts only if a move that is allowed, and makes no five, turns it into an open four.
    #[cold]
    fn has_two_threes(&self, owners: &mut [u8], cell: Cell, patterns: &[Pattern; 4]) -> bool {
        owners[cell] = OWN;
        let mut threes = self.windows[cell].iter().zip(patterns).filter(|(window, pattern)| {
            let mut moves = (0..DIGITS).filter(|digit| pattern.open_four_moves >> digit & 1 == 1);
            moves.any(|digit| self.judge(owners, window.cells[digit].into()) == Verdict::Nothing)
        });
        let has_two = threes.nth(1).is_some();
        owners[cell] = FREE;
        has_two
    }
}
