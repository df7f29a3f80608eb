//! A flat board with gravity as one number: a column after a column, each from the bottom up and
//! with a spare bit on top, so that shifting never joins one column to the next.

use std::ops::{Add, BitAnd, BitOr, BitXor, Not, Shl, Shr, Sub};

use noughts_sdk::{Cell, Positional, Shape};

pub const MAX_COLUMNS: usize = 16;

/// The bits that a word needs for this game, if it has gravity alone and one whole board.
pub fn bits_needed(shape: &Shape, rule: Positional, open_cells: usize) -> Option<usize> {
    let (columns, rows) = shape.board();
    let suits = rule.gravity && !(rule.misere || rule.exact || rule.wrap) && columns <= MAX_COLUMNS;
    // Fewer cells means that some are blocked, and more that there are several boards.
    let one_whole_board = [open_cells, shape.cells()] == [columns * rows; 2];
    // The longest shift must be shorter than the word, too.
    let bits = (columns * (rows + 1)).max((rule.length - 1) * (rows + 2) + 1);
    (suits && one_whole_board).then_some(bits)
}

pub trait Word:
    Copy
    + Ord
    + Send
    + Sync
    + From<bool>
    + Into<u128>
    + Add<Output = Self>
    + Sub<Output = Self>
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u32, Output = Self>
    + Shr<u32, Output = Self>
    + 'static
{
    const NONE: Self;
    fn count(self) -> u32;
    fn lowest_index(self) -> u32;

    #[inline(always)]
    fn bit(index: u32) -> Self {
        Self::from(true) << index
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::NONE
    }

    /// Not for an empty word.
    #[inline(always)]
    fn without_lowest(self) -> Self {
        self & (self - Self::bit(0))
    }
}

macro_rules! words {
    ($($word:ty),*) => {$(
        impl Word for $word {
            const NONE: Self = 0;

            #[inline(always)]
            fn count(self) -> u32 {
                self.count_ones()
            }

            #[inline(always)]
            fn lowest_index(self) -> u32 {
                self.trailing_zeros()
            }
        }
    )*};
}

words!(u64, u128);

/// For lines of `LENGTH`.
#[derive(Clone, Copy)]
pub struct Stacks<B, const LENGTH: u32> {
    pub columns: u32,
    pub rows: u32,
    pub bottom: B,
    pub cells: B,
    /// The top row, and every second one below it.
    top_parity: B,
}

/// What replying in the same column is sure to get for the seat that is not to move.
pub enum FollowUp {
    Nothing,
    Draw,
    Win,
}

impl<B: Word, const LENGTH: u32> Stacks<B, LENGTH> {
    pub fn new(columns: u32, rows: u32) -> Self {
        let bottom = (0..columns).fold(B::NONE, |all, column| all | B::bit(column * (rows + 1)));
        let top_parity = (0..rows).rev().step_by(2).fold(B::NONE, |all, row| all | bottom << row);
        Self { columns, rows, bottom, cells: (bottom << rows) - bottom, top_parity }
    }

    #[inline]
    pub fn bit_of(&self, cell: Cell) -> B {
        let (column, row) = (cell as u32 % self.columns, cell as u32 / self.columns);
        B::bit(column * (self.rows + 1) + self.rows - 1 - row)
    }

    /// That of the lowest of these bits.
    #[inline]
    pub fn cell_of(&self, bits: B) -> Cell {
        let (index, height) = (bits.lowest_index(), self.rows + 1);
        ((self.rows - 1 - index % height) * self.columns + index / height) as Cell
    }

    /// The moves after which the other seat, which has these `threats`, cannot win at once.
    #[inline(always)]
    pub fn sensible_moves(&self, taken: B, threats: B) -> B {
        let playable = self.playable(taken);
        let blocks = playable & threats;
        let moves = match blocks.any() {
            true if blocks.without_lowest().any() => B::NONE,
            true => blocks,
            false => playable,
        };
        moves & !(threats >> 1)
    }

    #[inline(always)]
    fn directions(&self) -> [u32; 3] {
        [self.rows, self.rows + 1, self.rows + 2]
    }

    #[inline(always)]
    pub fn playable(&self, taken: B) -> B {
        (taken + self.bottom) & self.cells
    }

    /// The rows that the mover gets if the board fills up with each move answered on top.
    #[inline(always)]
    pub fn parity_of(&self, taken: B) -> B {
        if (self.cells ^ taken).count() % 2 == 1 { self.top_parity } else { !self.top_parity }
    }

    /// The free cells that would give these marks a line, whether they can be played yet or not.
    #[inline(always)]
    pub fn completing(&self, marks: B, taken: B) -> B {
        let mut cells = (1..LENGTH).fold(!B::NONE, |run, step| run & marks << step);
        for direction in self.directions() {
            // `before[n]` has the cells with a run of `n` marks just before them.
            let (mut before, mut after) = ([!B::NONE; 8], !B::NONE);
            for run in 1..LENGTH {
                before[run as usize] = before[run as usize - 1] & marks << (run * direction);
            }
            cells = cells | before[LENGTH as usize - 1];
            for run in 1..LENGTH {
                after = after & marks >> (run * direction);
                cells = cells | after & before[(LENGTH - 1 - run) as usize];
            }
        }
        cells & self.cells & !taken
    }

    /// The first cell of each line in one direction.
    #[inline(always)]
    fn lines(marks: B, step: u32) -> B {
        (1..LENGTH).fold(marks, |starts, run| starts & marks >> (run * step))
    }

    /// In each column, the lowest of these cells and all below it; the whole column if it has none.
    #[inline(always)]
    fn up_to_lowest(&self, cells: B) -> B {
        let capped = cells | self.bottom << self.rows;
        (capped ^ (capped - self.bottom)) & self.cells
    }

    /// Whether these marks and the free cells hold a line.
    #[inline(always)]
    pub fn has_room(&self, theirs: B) -> bool {
        let usable = self.cells & !theirs;
        let by_direction = self.directions().map(|direction| Self::lines(usable, direction));
        (Self::lines(usable, 1) | by_direction[0] | by_direction[1] | by_direction[2]).any()
    }

    /// The follower answers each move on top of it, and so gets every second free cell of a column:
    /// up to its lowest winning cell there, which ends the game, or else up to the top. That leaves
    /// some columns a spare cell at the bottom. If those pair up, one answers another.
    ///
    /// `threats` are the follower's winning cells, none of which can be played yet.
    #[inline(always)]
    pub fn follow_up(&self, mover: B, taken: B, threats: B) -> FollowUp {
        let reachable = self.up_to_lowest(threats);
        let off_parity = threats & reachable & !self.top_parity;
        let tops = self.bottom << self.rows;
        let flagged = (off_parity + self.cells) & tops;
        let flipped = flagged - (flagged >> self.rows);
        let free = reachable & !taken;
        let answers = (self.top_parity ^ flipped) & free;
        let spare = answers & self.playable(taken);
        if spare.count() % 2 == 1 {
            return FollowUp::Nothing;
        }
        let follower = (taken ^ mover) | (answers ^ spare);
        let mover = mover | (free & !answers);
        let against = |mover: B, follower: B| {
            let (mut unstopped, mut follower_lines) = (Self::lines(mover, 1), threats);
            for direction in self.directions() {
                // A line right above one of the follower's cannot be finished before it.
                let below = Self::lines(follower, direction);
                unstopped = unstopped | Self::lines(mover, direction) & self.up_to_lowest(below);
                follower_lines = follower_lines | below;
            }
            (!unstopped.any()).then_some(follower_lines.any())
        };
        let wins = if spare.count() == 2 {
            let (a, b) = (spare.without_lowest(), spare ^ spare.without_lowest());
            against(mover | a, follower | b)
                .and_then(|w| Some(w & against(mover | b, follower | a)?))
        } else {
            against(mover | spare, follower)
        };
        match wins {
            None => FollowUp::Nothing,
            Some(false) => FollowUp::Draw,
            Some(true) => FollowUp::Win,
        }
    }

    #[inline(always)]
    pub fn mirrored(&self, bits: B) -> B {
        let height = self.rows + 1;
        let column = B::bit(height) - B::bit(0);
        (0..self.columns)
            .fold(B::NONE, |image, index| image << height | (bits >> (index * height)) & column)
    }
}
