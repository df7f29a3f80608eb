//! Ways to pick random moves, each for a kind of board.

use noughts_sdk::Cell;

use crate::NO_CELL;

/// One random word, used for several numbers. Their bias is the product of their bounds over 2^64.
pub(super) struct Digits(pub(super) u64);

impl Digits {
    #[inline(always)]
    fn below(&mut self, bound: usize) -> usize {
        let product = u128::from(self.0) * bound as u128;
        self.0 = product as u64;
        (product >> 64) as usize
    }
}

/// Picks uniformly random legal moves.
pub(super) trait MovePicker {
    fn pick(&mut self, digits: &mut Digits) -> Cell;
}

/// Shuffles the free cells as it goes. Any order is a fair start, so the next game reuses it.
pub(super) struct Shuffle<'a>(pub(super) &'a mut [u16]);

impl MovePicker for Shuffle<'_> {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let cells = std::mem::take(&mut self.0);
        let (first, index) = (cells[0], digits.below(cells.len()));
        let cell = std::mem::replace(&mut cells[index], first);
        cells[0] = cell;
        self.0 = &mut cells[1..];
        cell.into()
    }
}

/// The free cells of a board of up to 16, at four bits each, so that they stay in a register.
#[derive(Clone, Copy)]
pub(super) struct PackedCells {
    cells: u64,
    count: usize,
}

impl PackedCells {
    pub(super) const ROOM: usize = 16;

    pub(super) fn of(moves: &[u16]) -> Self {
        let cells = moves.iter().fold(0, |cells, &cell| cells << 4 | u64::from(cell));
        Self { cells, count: moves.len() }
    }
}

impl MovePicker for PackedCells {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let shift = 4 * digits.below(self.count);
        let cell = self.cells >> shift & 15;
        // The first cell takes the place of the one that is picked.
        self.cells = (self.cells ^ (cell ^ self.cells & 15) << shift) >> 4;
        self.count -= 1;
        cell as Cell
    }
}

/// Keeps the lowest free cell of each column that has one.
pub(super) struct Fall<'a> {
    pub(super) landings: &'a mut [u16],
    pub(super) above: &'a [u16],
}

impl MovePicker for Fall<'_> {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let column = digits.below(self.landings.len());
        let cell = usize::from(self.landings[column]);
        self.landings[column] = self.above[cell];
        if self.above[cell] == NO_CELL {
            let landings = std::mem::take(&mut self.landings);
            let open = landings.len() - 1;
            landings[column] = landings[open];
            self.landings = &mut landings[..open];
        }
        cell
    }
}

/// The same, for few enough columns and cells that no index needs a check.
#[derive(Clone, Copy)]
pub(super) struct SmallFall<'a> {
    pub(super) landings: [u8; SmallFall::COLUMNS],
    pub(super) open: usize,
    pub(super) above: &'a [u16; 256],
}

impl SmallFall<'_> {
    pub(super) const COLUMNS: usize = 16;
}

impl MovePicker for SmallFall<'_> {
    #[inline(always)]
    fn pick(&mut self, digits: &mut Digits) -> Cell {
        let column = digits.below(self.open) % Self::COLUMNS;
        let cell = usize::from(self.landings[column]);
        self.landings[column] = self.above[cell] as u8;
        if self.above[cell] == NO_CELL {
            self.open -= 1;
            self.landings[column] = self.landings[self.open % Self::COLUMNS];
        }
        cell
    }
}
