//! What a mark on a free cell would make along one row. The names are those of five in a row: a
//! "four" lacks one mark, whatever the length of a line.

pub(crate) type Shape = u8;

pub(crate) const DEAD: Shape = 0;
/// Also anything that lacks more.
pub(crate) const ONE: Shape = 1;
pub(crate) const OPEN_ONE: Shape = 2;
pub(crate) const TWO: Shape = 3;
/// And the next two, with more room.
pub(crate) const OPEN_TWO: Shape = 4;
pub(crate) const THREE: Shape = 7;
/// And the next, with more room.
pub(crate) const OPEN_THREE: Shape = 8;
pub(crate) const FOUR: Shape = 10;
pub(crate) const OPEN_FOUR: Shape = 11;
pub(crate) const FIVE: Shape = 12;
/// Too long, or two fours in one row, for a seat that may make neither.
pub(crate) const FORBIDDEN: Shape = 13;
pub(crate) const SHAPES: usize = 14;

/// A cell of a row has two bits: this, 1 more than its seat, or [`WALL`].
pub(crate) const FREE: u8 = 0;
pub(crate) const WALL: u8 = 3;

/// A cell and those on both sides of it must fit in a word that starts at any of a byte's cells.
pub(crate) const MAX_LENGTH: usize = 14;
const MAX_INDEX_BITS: usize = 20;

#[derive(Clone, Copy, Default)]
pub(crate) struct Rule {
    pub(crate) length: usize,
    pub(crate) exact: bool,
    pub(crate) caro: bool,
    pub(crate) renju: bool,
}

impl Rule {
    /// How far away a mark can change a shape.
    pub(crate) fn reach(self) -> usize {
        self.length - usize::from(!(self.exact || self.caro || self.renju))
    }

    /// `row` has the cell in its middle.
    fn shape(self, row: u64, seat: usize) -> Shape {
        let (reach, length, restricted) = (self.reach(), self.length, self.renju && seat == 0);
        // Places start at 1, so that every window has one before it.
        let places_of = |owner: u8| {
            let places = (0..=2 * reach).filter(|place| (row >> (2 * place)) as u8 & 3 == owner);
            places.fold(0u64, |all, place| all | 2 << place)
        };
        let centre = 2 << reach;
        let (own, other) = (places_of(seat as u8 + 1) | centre, places_of(2 - seat as u8));
        let free = places_of(FREE) & !centre;
        // The gaps and the ends of each window that could become a line.
        let (mut windows, mut count, mut is_overline) = ([(0, 0); MAX_LENGTH], 0, false);
        for first in reach + 2 - length..=reach + 1 {
            let cells = ((1 << length) - 1) << first;
            let (gaps, ends) = (cells & !own, (cells << 1 | cells >> 1) & !cells);
            let is_long = ends & own != 0;
            is_overline |= gaps == 0 && is_long;
            if gaps & !free == 0
                && !(is_long && (self.exact || restricted))
                && !(self.caro && !is_long && ends & other == ends)
            {
                (windows[count], count) = ((gaps, ends), count + 1);
            }
        }
        let missing = windows[..count].iter().map(|it| it.0.count_ones()).min();
        let nearest = || windows[..count].iter().filter(|it| Some(it.0.count_ones()) == missing);
        // Under `caro`, a window that is shut at one end can be stopped at the other.
        let stops = |&(gaps, ends): &(u64, u64)| {
            gaps | if self.caro && ends & other != 0 { ends & free } else { 0 }
        };
        // Two windows are open if they lack the same cells but one, and no one mark then stops both.
        let is_open = |a, b| {
            let (a, b): (&(u64, u64), &(u64, u64)) = (a, b);
            (a.0 ^ b.0).count_ones() == 2 && stops(a) & stops(b) == a.0 & b.0
        };
        let open = nearest().filter(|a| nearest().any(|b| is_open(a, b))).count() as u8;
        let spread = nearest().fold(0, |all, it| all | it.0);
        match (missing, open) {
            (Some(0), _) => FIVE,
            _ if restricted && is_overline => FORBIDDEN,
            (None, _) => DEAD,
            (Some(1), 0) => FOUR,
            (Some(1), _) if restricted && spread & spread >> length == 0 => FORBIDDEN,
            (Some(1), _) => OPEN_FOUR,
            (Some(2), 0) => THREE,
            (Some(2), _) => OPEN_THREE + open.min(3) - 2,
            (Some(3), 0) => TWO,
            (Some(3), _) => OPEN_TWO + open.min(4) - 2,
            (_, 0) => ONE,
            _ => OPEN_ONE,
        }
    }
}

/// Both seats' shapes for each row that has come up, at four bits each.
#[derive(Clone)]
pub(crate) struct Shapes {
    rule: Rule,
    /// The bits on one side of the middle.
    side_bits: u32,
    /// Inverted, so that 0 is unknown.
    known: Vec<u8>,
    /// Where rows are too many for a slot each, the row in each slot.
    rows: Vec<u64>,
}

impl Shapes {
    pub(crate) fn new(rule: Rule) -> Self {
        let (bits, side_bits) = (4 * rule.reach(), 2 * rule.reach() as u32);
        let (slots, rows) = if bits > MAX_INDEX_BITS { (1 << 16, 1 << 16) } else { (1 << bits, 0) };
        Self { rule, side_bits, known: vec![0; slots], rows: vec![0; rows] }
    }

    /// `row` starts with the first cell that is within reach, and may go on past the last.
    #[inline(always)]
    pub(crate) fn of(&mut self, row: u64) -> u8 {
        let side = (1 << self.side_bits) - 1;
        let key = row & side | row >> 2 & side << self.side_bits;
        let mut slot = key as usize;
        if !self.rows.is_empty() {
            slot = (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 48) as usize;
            if std::mem::replace(&mut self.rows[slot], key) != key {
                self.known[slot] = 0;
            }
        }
        match self.known[slot] {
            0 => self.learn(slot, row),
            known => !known,
        }
    }

    #[cold]
    fn learn(&mut self, slot: usize, row: u64) -> u8 {
        let both = self.rule.shape(row, 0) | self.rule.shape(row, 1) << 4;
        self.known[slot] = !both;
        both
    }
}
