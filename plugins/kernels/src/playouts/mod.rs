//! Finds completed lines in a few instructions, and plays random games with that.
//!
//! A kernel keeps each seat's marks as some words, in whichever of two forms suits the board.

mod counters;
mod games;
mod pickers;
mod rows;
mod times;

use counters::Counters;
use games::Games;
use noughts_sdk::{Cell, Lines, Positional, Rng, Seat, Seats, Shape};
use rows::Rows;
use times::Times;

use crate::{Columns, NO_CELL, with_fastest_instructions};

/// Past this many cells times directions, a kernel's tables would be slow to build.
const MAX_STEPS: usize = 1 << 16;
/// The most words for all the seats together, since every copy of a state copies them.
const MAX_WORDS: usize = 2048;

/// Which of the processor's instructions a kernel may use. The results are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Instructions {
    Portable,
    /// AVX2 and BMI2, where the processor has them.
    Fastest,
}

/// The unfinished position that random games start from.
pub struct Start<'a> {
    /// [`Kernel::words`] words.
    pub marks: &'a [u64],
    /// For each cell, the number from 1 of the seat that has marked it, or any other byte.
    pub owners: &'a [u8],
    pub turn: Seat,
    /// The legal moves. They may come back shuffled.
    pub moves: &'a mut [u16],
    /// A game is a draw after this many moves, which must be no more than the free cells.
    pub moves_left: usize,
}

/// One thread's working space, which grows once.
#[derive(Clone, Default)]
pub struct Scratch {
    marks: Vec<u64>,
    moves: Vec<u16>,
    times: Vec<u8>,
}

/// One form of a seat's marks.
trait Detector<const WORDS: usize>: Send + Sync + 'static {
    fn empty(&self) -> [u64; WORDS];

    /// Adds a mark, and says whether it completes a line.
    fn claim(&self, marks: &mut [u64; WORDS], cell: Cell) -> bool;
}

/// [`Games`], with its types hidden.
trait AnyGames: Send + Sync {
    fn words(&self) -> usize;
    fn clear(&self, marks: &mut [u64]);
    fn claim(&self, marks: &mut [u64], seat: Seat, cell: Cell) -> bool;
    fn play(&self, start: Start, scratch: &mut Scratch, rng: &mut Rng, winners: &mut [Seats]);
    fn play_until_line(
        &self,
        marks: &mut [u64],
        seats: &[u8],
        moves: &mut [u16],
        rng: &mut Rng,
    ) -> Option<usize>;
}

/// All that a kernel knows of a game besides its lines.
struct Table {
    cells: usize,
    seats: usize,
    misere: bool,
    /// Only with gravity. Any byte is an index.
    above: Option<Vec<u16>>,
    /// Only where it is quicker than a look for a line after each move.
    times: Option<Times>,
    instructions: Instructions,
}

impl Table {
    #[inline(always)]
    fn with_instructions<T>(&self, work: impl FnOnce() -> T) -> T {
        match self.instructions {
            Instructions::Fastest => with_fastest_instructions(work),
            Instructions::Portable => work(),
        }
    }

    #[inline(always)]
    fn winners(&self, maker: Seat) -> Seats {
        if self.misere { Seats::all(self.seats).without(maker) } else { Seats::only(maker) }
    }
}

pub struct Kernel(Box<dyn AnyGames>);

impl Kernel {
    /// `None` for a game that is too large for any kernel.
    pub fn new(
        shape: &Shape,
        rule: Positional,
        blocked: &[bool],
        seats: usize,
        instructions: Instructions,
    ) -> Option<Self> {
        let mut directions = shape.directions();
        directions.retain(|&direction| shape.longest_run(direction, rule.wrap) >= rule.length);
        if shape.cells() * directions.len() > MAX_STEPS {
            return None;
        }
        let mut above = rule.gravity.then(|| Columns::new(shape, blocked).above);
        above.iter_mut().for_each(|above| above.resize(shape.cells().max(256), NO_CELL));
        let can_overshoot = directions
            .iter()
            .any(|&direction| shape.longest_run(direction, rule.wrap) > rule.length);
        let rows = rows::Plan::new(shape, rule, &directions);
        let counters = (!(rule.exact && can_overshoot) && shape.cells() <= counters::MAX_CELLS)
            .then(|| Lines::straight(shape, rule.length, rule.wrap))
            .flatten()
            .map(|lines| counters::Plan::new(lines, rule.length, shape.cells()));
        // A row costs about as much to update as three words of counters do.
        let worthwhile = if rows.is_some() { (3 * directions.len()).min(32) } else { 32 };
        let counters = counters.filter(|plan| plan.words() <= worthwhile);
        // Under `exact`, a later mark could spoil a line.
        let is_plain = seats == 2 && !rule.gravity && !rule.exact;
        let times = (is_plain && counters.is_none() && rows.is_some())
            .then(|| Times::new(shape, rule.length, &directions));
        let (cells, misere) = (shape.cells(), rule.misere);
        let table = Table { cells, seats, misere, above, times, instructions };
        let kernel = match (counters, rows) {
            (Some(plan), _) => match plan.words() {
                ..=1 => Self::of(Counters::<1>::new(&plan), table),
                2 => Self::of(Counters::<2>::new(&plan), table),
                3..=4 => Self::of(Counters::<4>::new(&plan), table),
                5..=8 => Self::of(Counters::<8>::new(&plan), table),
                9..=16 => Self::of(Counters::<16>::new(&plan), table),
                17..=28 => Self::of(Counters::<28>::new(&plan), table),
                _ => Self::of(Counters::<32>::new(&plan), table),
            },
            (None, Some(plan)) => match (plan.words(), directions.len()) {
                (..=32, ..=4) => Self::of::<32>(Rows::<4>::new(&plan), table),
                (..=256, ..=4) => Self::of::<256>(Rows::<4>::new(&plan), table),
                (..=256, ..=13) => Self::of::<256>(Rows::<13>::new(&plan), table),
                _ => return None,
            },
            (None, None) => return None,
        };
        (kernel.words() <= MAX_WORDS).then_some(kernel)
    }

    fn of<const WORDS: usize>(detector: impl Detector<WORDS>, table: Table) -> Self {
        Self(Box::new(Games::<_, WORDS> { detector, table }))
    }

    /// How many words hold the marks of all the seats.
    pub fn words(&self) -> usize {
        self.0.words()
    }

    /// Makes `marks` those of the empty board.
    pub fn clear(&self, marks: &mut [u64]) {
        self.0.clear(marks);
    }

    /// Adds a mark to an unfinished game, and says whether it completes a line.
    #[inline]
    pub fn claim(&self, marks: &mut [u64], seat: Seat, cell: Cell) -> bool {
        self.0.claim(marks, seat, cell)
    }

    /// Plays a uniformly random game for each entry of `winners`.
    #[inline]
    pub fn playouts(
        &self,
        start: Start,
        scratch: &mut Scratch,
        rng: &mut Rng,
        winners: &mut [Seats],
    ) {
        self.0.play(start, scratch, rng, winners);
    }

    /// Marks a random one of the free cells `moves` for each of `seats`, which are no more than
    /// those. If [`Kernel::claim`] sees a line, it stops and gives the number of marks that it has
    /// placed. Their cells come first in `moves`, in order. It knows nothing of gravity.
    #[inline]
    pub fn play_until_line(
        &self,
        marks: &mut [u64],
        seats: &[u8],
        moves: &mut [u16],
        rng: &mut Rng,
    ) -> Option<usize> {
        self.0.play_until_line(marks, seats, moves, rng)
    }
}
