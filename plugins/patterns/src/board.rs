//! A flat board that keeps the pattern of each free cell up to date.

use noughts_kernels::members;
use noughts_sdk::{Cell, Rng, Seat};

use crate::network::{Network, Sums};
use crate::pattern::{self, Level, Pattern, Patterns};
use crate::shapes::{FREE, Rule, Shape, Shapes, WALL};

const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

/// By level, what a cell adds to a frame's counts.
const ONE_AT: [u128; 16] = {
    let (mut ones, mut level) = ([0; 16], pattern::DOUBLE_THREE);
    while level < pattern::LEVELS {
        ones[level] = 1 << (16 * (level - pattern::DOUBLE_THREE));
        level += 1;
    }
    ones
};

/// By seat. A cell that is not free has the default.
#[derive(Clone, Copy, Default)]
struct Spot {
    /// Four bits for each direction.
    shapes: [u16; 2],
    patterns: [Pattern; 2],
}

#[derive(Clone, Copy, Default)]
struct Change {
    cell: u16,
    before: Spot,
    after: [Pattern; 2],
}

/// What is kept for each position of the game so far.
#[derive(Clone, Copy)]
struct Frame {
    /// The move that led here. `None` at the start.
    cell: Option<u16>,
    /// The changes up to and with its own.
    end: usize,
    hash: u64,
    /// For each seat, the cells at each level from a double three, at 16 bits each.
    counts: [u128; 2],
}

#[derive(Clone)]
pub(crate) struct Board {
    pub(crate) rule: Rule,
    /// For each cell, its column and its row.
    pub(crate) coords: Vec<[i16; 2]>,
    pub(crate) free_cells: usize,
    reach: usize,
    steps: [isize; 4],
    /// Every row of every direction, at two bits a cell, with walls between.
    rows: Vec<u8>,
    /// For each cell and direction, where it is in `rows`.
    places: Vec<[u32; 4]>,
    spots: Vec<Spot>,
    /// A bit for each cell: where seat 0 can make a four or more, where seat 1 can, and where either
    /// has any level.
    sets: Vec<[u64; 3]>,
    shapes: Shapes,
    patterns: [&'static Patterns; 2],
    changes: Vec<Change>,
    frames: Vec<Frame>,
    /// For the first frames. The rest get theirs when a position is judged, as many never are.
    sums: Vec<Sums>,
}

impl Board {
    pub(crate) fn new(rule: Rule, (columns, rows): (usize, usize), blocked: &[bool]) -> Self {
        let (cells, reach) = (columns * rows, rule.reach());
        let coords: Vec<_> =
            (0..cells).map(|it| [(it % columns) as i16, (it / columns) as i16]).collect();
        let (mut places, mut owners) = (vec![[0; 4]; cells], vec![WALL; reach]);
        for (direction, (right, down)) in DIRECTIONS.into_iter().enumerate() {
            let step = |cell: Cell, sign: isize| {
                let x =
                    (cell % columns).checked_add_signed(sign * right).filter(|&x| x < columns)?;
                let y = (cell / columns).checked_add_signed(sign * down).filter(|&y| y < rows)?;
                Some(y * columns + x)
            };
            for first in (0..cells).filter(|&cell| step(cell, -1).is_none()) {
                for cell in std::iter::successors(Some(first), |&cell| step(cell, 1)) {
                    places[cell][direction] = owners.len() as u32;
                    owners.push(if blocked[cell] { WALL } else { FREE });
                }
                owners.push(WALL);
            }
        }
        // A word is read from the last place too.
        owners.extend([WALL; 32]);
        let byte = |four: &[u8]| four.iter().rev().fold(0, |byte, owner| byte << 2 | owner);
        let mut board = Self {
            rule,
            coords,
            free_cells: blocked.iter().filter(|&&it| !it).count(),
            steps: DIRECTIONS.map(|(right, down)| down * columns as isize + right),
            rows: owners.chunks(4).map(byte).collect(),
            places,
            spots: vec![Spot::default(); cells],
            sets: vec![[0; 3]; cells.div_ceil(64)],
            shapes: Shapes::new(rule),
            patterns: [
                if rule.renju { &pattern::RESTRICTED } else { &pattern::USUAL },
                &pattern::USUAL,
            ],
            changes: vec![Change::default(); 4 * cells + 1],
            reach,
            frames: Vec::new(),
            sums: Vec::new(),
        };
        let mut frame = Frame { cell: None, end: 0, hash: 0, counts: [0; 2] };
        for cell in (0..cells).filter(|&cell| !blocked[cell]) {
            for direction in 0..4 {
                board.reread(cell, direction, board.places[cell][direction] as usize, &mut frame);
            }
        }
        board.frames.push(frame);
        board
    }

    #[inline]
    fn frame(&self) -> &Frame {
        &self.frames[self.frames.len() - 1]
    }

    /// The moves so far.
    #[inline]
    pub(crate) fn ply(&self) -> usize {
        self.frames.len() - 1
    }

    #[inline]
    pub(crate) fn turn(&self) -> Seat {
        self.ply() % 2
    }

    #[inline]
    pub(crate) fn hash(&self) -> u64 {
        self.frame().hash
    }

    /// The last move is 0 moves ago.
    #[inline]
    pub(crate) fn played(&self, ago: usize) -> Option<Cell> {
        self.frames[self.ply().saturating_sub(ago)].cell.map(Cell::from)
    }

    /// The cells on which the seat has this level, which is a double three or more.
    #[inline]
    pub(crate) fn count(&self, seat: Seat, level: Level) -> u16 {
        (self.frame().counts[seat & 1] >> (16 * (level - pattern::DOUBLE_THREE))) as u16
    }

    #[inline]
    pub(crate) fn pattern(&self, cell: Cell, seat: Seat) -> Pattern {
        self.spots[cell].patterns[seat & 1]
    }

    #[inline]
    pub(crate) fn shape(&self, cell: Cell, seat: Seat, direction: usize) -> Shape {
        (self.spots[cell].shapes[seat & 1] >> (4 * direction) & 15) as Shape
    }

    #[inline]
    pub(crate) fn is_free(&self, cell: Cell) -> bool {
        self.places.get(cell).is_some_and(|places| self.owner(places[0] as usize) == FREE)
    }

    /// The cells where the seat would make a four or more, or a forbidden move.
    #[inline]
    pub(crate) fn fours(&self, seat: Seat) -> impl Iterator<Item = Cell> {
        members(self.sets.iter().map(move |sets| sets[seat & 1]))
    }

    /// The cells where either seat would make an open two or more.
    #[inline]
    pub(crate) fn active(&self) -> impl Iterator<Item = Cell> {
        members(self.sets.iter().map(|sets| sets[2]))
    }

    /// The cells whose shapes changed with the move so many moves ago.
    #[inline]
    pub(crate) fn changed(&self, ago: usize) -> impl Iterator<Item = Cell> {
        self.changes_of(self.ply() - ago).iter().map(|change| change.cell.into())
    }

    #[inline]
    fn changes_of(&self, frame: usize) -> &[Change] {
        &self.changes
            [frame.checked_sub(1).map_or(0, |it| self.frames[it].end)..self.frames[frame].end]
    }

    /// The free cells along a row that are within reach of this one.
    #[inline]
    pub(crate) fn along(&self, cell: Cell, direction: usize) -> impl Iterator<Item = Cell> {
        let bits = members([self.free_around(self.places[cell][direction] as usize)]);
        bits.map(move |bit| {
            cell.wrapping_add_signed(
                ((bit / 2) as isize - self.reach as isize) * self.steps[direction],
            )
        })
    }

    #[inline(always)]
    fn owner(&self, place: usize) -> u8 {
        self.rows[place / 4] >> (place % 4 * 2) & 3
    }

    #[inline(always)]
    fn flip(&mut self, cell: Cell, seat: Seat) {
        for place in self.places[cell] {
            self.rows[place as usize / 4] ^= (seat as u8 + 1) << (place % 4 * 2);
        }
    }

    #[inline(always)]
    fn put(&mut self, cell: Cell, spot: Spot) {
        let [first, second] = spot.patterns.map(Pattern::level);
        let (has, bit) = (
            [first >= pattern::FOUR, second >= pattern::FOUR, first + second > 0],
            1 << (cell % 64),
        );
        for (word, has) in self.sets[cell / 64].iter_mut().zip(has) {
            *word = *word & !bit | u64::from(has).wrapping_neg() & bit;
        }
        self.spots[cell] = spot;
    }

    /// There is room for one more change. Whether there is one cannot be predicted, so nothing branches on it.
    #[inline(always)]
    fn change(&mut self, cell: Cell, shapes: [u16; 2], frame: &mut Frame) {
        let (before, patterns) =
            (self.spots[cell], [0, 1].map(|seat| self.patterns[seat][usize::from(shapes[seat])]));
        for (seat, counts) in frame.counts.iter_mut().enumerate() {
            *counts = counts
                .wrapping_add(ONE_AT[patterns[seat].level()])
                .wrapping_sub(ONE_AT[before.patterns[seat].level()]);
        }
        self.changes[frame.end] = Change { cell: cell as u16, before, after: patterns };
        frame.end += usize::from(shapes != before.shapes);
        self.put(cell, Spot { shapes, patterns });
    }

    #[inline(always)]
    fn row_around(&self, place: usize) -> u64 {
        let first = place - self.reach;
        self.rows[first / 4..].first_chunk().map_or(0, |&it| u64::from_le_bytes(it))
            >> (first % 4 * 2)
    }

    #[inline(always)]
    fn reread(&mut self, cell: Cell, direction: usize, place: usize, frame: &mut Frame) {
        let (both, old) =
            (u16::from(self.shapes.of(self.row_around(place))), self.spots[cell].shapes);
        let with = |old: u16, shape: u16| old & !(15 << (4 * direction)) | shape << (4 * direction);
        self.change(cell, [with(old[0], both & 15), with(old[1], both >> 4)], frame);
    }

    /// The places of the free cells within reach along a row, up to any wall, as twice the bit of
    /// each. The first is `reach` before this one.
    #[inline(always)]
    fn free_around(&self, place: usize) -> u64 {
        let (row, middle) = (self.row_around(place), 1 << (2 * self.reach));
        let cells = 0x5555_5555_5555_5555 & ((middle << (2 * self.reach + 1)) - 1);
        let walls = row & row >> 1 & cells;
        let (before, after) = (walls & (middle - 1), walls & !(middle - 1));
        let between = !0 << (u64::BITS - before.leading_zeros()) & (after ^ after.wrapping_sub(1));
        !(row | row >> 1) & cells & between & !middle
    }

    /// The cell is free.
    pub(crate) fn play(&mut self, cell: Cell) {
        let hash = self.hash() ^ Rng((2 * cell + self.turn()) as u64).next_u64();
        let mut frame = Frame { cell: Some(cell as u16), hash, ..*self.frame() };
        if self.changes.len() <= frame.end + 8 * self.reach {
            self.changes.resize(2 * frame.end + 8 * self.reach + 1, Change::default());
        }
        // They are read before the rows are written, so that the processor need not wait.
        let free = self.places[cell].map(|place| self.free_around(place as usize));
        self.flip(cell, self.turn());
        self.change(cell, [0; 2], &mut frame);
        for (direction, free) in free.into_iter().enumerate() {
            let (place, step) = (self.places[cell][direction] as usize, self.steps[direction]);
            for bit in members([free]) {
                let distance = (bit / 2) as isize - self.reach as isize;
                self.reread(
                    cell.wrapping_add_signed(distance * step),
                    direction,
                    place.wrapping_add_signed(distance),
                    &mut frame,
                );
            }
        }
        self.free_cells -= 1;
        self.frames.push(frame);
    }

    pub(crate) fn undo(&mut self) {
        let Some(Frame { cell, end, .. }) = self.frames.pop() else { return };
        for index in self.frame().end..end {
            let Change { cell, before, .. } = self.changes[index];
            self.put(cell.into(), before);
        }
        self.sums.truncate(self.frames.len());
        if let Some(cell) = cell {
            self.flip(cell.into(), self.turn());
            self.free_cells += 1;
        }
    }

    /// For the mover. The network must be the same in every call.
    pub(crate) fn judge(&mut self, network: &Network) -> i32 {
        let mut sums = self.sums.last().copied().unwrap_or_default();
        for frame in self.sums.len()..self.frames.len() {
            for change in self.changes_of(frame) {
                network.replace(&mut sums, change.before.patterns, change.after);
            }
            self.sums.push(sums);
        }
        network.score(&sums, self.turn())
    }
}
