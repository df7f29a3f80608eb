//! A position that knows, at every move, which lines are nearly complete.

use std::sync::Arc;

use noughts_sdk::{Cell, Game, Position, Positional, Result, Rng, Seat};

use crate::{Columns, FREE, Layout, LineCounts, NO_CELL};

/// With more cells than this in all its lines, a board would be slow to set up and to search.
const MAX_LINE_CELLS: usize = 1 << 21;

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) marks: u8,
    /// How many marks came before a second seat's. While that equals `marks`, the line is open.
    pub(super) run: u8,
    /// The seat of the first mark.
    pub(super) seat: u8,
}

/// One seat's lines that came within one mark and two marks of completion, oldest first. Some have
/// been blocked since.
#[derive(Clone, Default)]
struct NearlyComplete {
    one_short: Vec<u32>,
    two_short: Vec<u32>,
}

/// It does not stop at a completed line: ask for [`Board::wins`] before moving.
#[derive(Clone)]
pub struct Board {
    pub(super) layout: Arc<Layout>,
    /// Only with gravity.
    columns: Option<Columns>,
    pub(super) tallies: Vec<Tally>,
    owners: Vec<u8>,
    nearly: Vec<NearlyComplete>,
    /// The legal moves, and each one's index among them.
    moves: Vec<u16>,
    slots: Vec<u16>,
    /// Each move so far, and the slot that it had.
    history: Vec<(u16, u16)>,
    open_cells: usize,
    turn: Seat,
    hash: u64,
}

impl Board {
    /// The empty board. `None` unless the game is `positional/1`, lines of three or more win, the
    /// move limit cannot cut it short and its lines are few enough to list.
    pub fn new(game: &Game) -> Result<Option<Self>> {
        let suitable = |rule: &Positional| {
            !(rule.misere || rule.exact && rule.wrap)
                && (3..=u8::MAX.into()).contains(&rule.length)
                && Layout::cells_by_direction(game.shape(), *rule).sum::<usize>() <= MAX_LINE_CELLS
        };
        let Some(rule) = game.positional().filter(suitable) else { return Ok(None) };
        let start = Position::start(game)?;
        let view = start.view()?;
        let blocked: Vec<_> = view.cells.iter().map(|cell| cell.blocked).collect();
        let open: Vec<_> =
            (0..blocked.len() as u16).filter(|&cell| !blocked[usize::from(cell)]).collect();
        let is_empty = view.cells.iter().all(|cell| cell.mark.is_none());
        if game.move_limit() < open.len() || !is_empty || start.turn() != Some(0) {
            return Ok(None);
        }
        let (cells, columns) =
            (blocked.len(), rule.gravity.then(|| Columns::new(game.shape(), &blocked)));
        let Some(layout) = Layout::new(game.shape(), rule, blocked) else { return Ok(None) };
        let (open_cells, tallies) = (open.len(), vec![Tally::default(); layout.lines().len()]);
        let mut moves = columns.as_ref().map_or(open, |columns| columns.bottoms.clone());
        moves.retain(|&cell| cell != NO_CELL);
        let mut slots = vec![NO_CELL; cells];
        moves.iter().zip(0..).for_each(|(&cell, slot)| slots[usize::from(cell)] = slot);
        Ok(Some(Self {
            tallies,
            columns,
            layout: Arc::new(layout),
            owners: vec![FREE; cells],
            nearly: vec![NearlyComplete::default(); game.seats()],
            moves,
            slots,
            history: Vec::new(),
            open_cells,
            turn: 0,
            hash: 0,
        }))
    }

    /// Becomes the position, by way of the moves that led to it.
    pub fn follow(&mut self, position: &Position) {
        let pairs = self.history.iter().zip(position.history());
        let shared = pairs.take_while(|&(&(ours, _), &theirs)| u32::from(ours) == theirs).count();
        self.rewind(shared);
        position.history()[shared..].iter().for_each(|&mv| self.play(mv as Cell));
    }

    #[inline]
    pub fn turn(&self) -> Seat {
        self.turn
    }

    #[inline]
    pub fn seats(&self) -> usize {
        self.nearly.len()
    }

    #[inline]
    pub fn seat_after(&self, seat: Seat) -> Seat {
        if seat + 1 == self.seats() { 0 } else { seat + 1 }
    }

    /// How many marks there are.
    #[inline]
    pub fn ply(&self) -> usize {
        self.history.len()
    }

    pub fn free_cells(&self) -> usize {
        self.open_cells - self.ply()
    }

    pub fn has_gravity(&self) -> bool {
        self.columns.is_some()
    }

    /// The legal moves, in an order that depends only on the moves so far.
    #[inline]
    pub fn moves(&self) -> &[u16] {
        &self.moves
    }

    pub(super) fn cells(&self) -> usize {
        self.owners.len()
    }

    /// The cell that a mark on `cell` lets the next one land on.
    #[inline]
    pub(super) fn uncovers(&self, cell: Cell) -> Option<Cell> {
        let above = self.columns.as_ref()?.above[cell];
        (above != NO_CELL).then_some(above.into())
    }

    pub fn play(&mut self, cell: Cell) {
        let (seat, slot) = (self.turn as u8, self.slots[cell]);
        let (nearly, length) = (&mut self.nearly[self.turn], self.layout.rule.length as u8);
        for &line in self.layout.through(cell) {
            let tally = &mut self.tallies[line as usize];
            tally.seat = if tally.marks == 0 { seat } else { tally.seat };
            let stays_open = (tally.run == tally.marks) & (tally.seat == seat);
            tally.run += u8::from(stays_open);
            tally.marks += 1;
            if stays_open & (tally.run >= length - 2) {
                match length - tally.run {
                    1 => nearly.one_short.push(line),
                    2 => nearly.two_short.push(line),
                    _ => {}
                }
            }
        }
        if let Some(above) = self.uncovers(cell) {
            self.put_in_slot(above as u16, slot);
        } else if let Some(last) = self.moves.pop().filter(|&last| usize::from(last) != cell) {
            self.put_in_slot(last, slot);
        }
        (self.slots[cell], self.owners[cell]) = (NO_CELL, seat);
        self.history.push((cell as u16, slot));
        self.hash ^= mark_hash(cell, seat);
        self.turn = self.seat_after(self.turn);
    }

    pub fn undo(&mut self) {
        let Some((short, slot)) = self.history.pop() else { return };
        let cell = usize::from(short);
        let seat = std::mem::replace(&mut self.owners[cell], FREE);
        self.turn = seat.into();
        self.hash ^= mark_hash(cell, seat);
        let (mut ones, mut twos, length) = (0, 0, self.layout.rule.length as u8);
        for &line in self.layout.through(cell) {
            let tally = &mut self.tallies[line as usize];
            let is_open = tally.run == tally.marks;
            ones += usize::from(is_open & (tally.run == length - 1));
            twos += usize::from(is_open & (tally.run == length - 2));
            tally.run -= u8::from(is_open);
            tally.marks -= 1;
        }
        let NearlyComplete { one_short, two_short } = &mut self.nearly[self.turn];
        one_short.truncate(one_short.len() - ones);
        two_short.truncate(two_short.len() - twos);
        if let Some(above) = self.uncovers(cell) {
            self.slots[above] = NO_CELL;
        } else {
            let displaced = self.moves.get(usize::from(slot)).copied().unwrap_or(short);
            self.slots[usize::from(displaced)] = self.moves.len() as u16;
            self.moves.push(displaced);
        }
        self.put_in_slot(short, slot);
    }

    /// Takes back moves until `ply` are left.
    pub fn rewind(&mut self, ply: usize) {
        while self.ply() > ply {
            self.undo();
        }
    }

    #[inline]
    fn put_in_slot(&mut self, cell: u16, slot: u16) {
        (self.moves[usize::from(slot)], self.slots[usize::from(cell)]) = (cell, slot);
    }

    /// The legal moves that would complete a line for a seat. One may come more than once.
    #[inline]
    pub fn wins(&self, seat: Seat) -> impl Iterator<Item = Cell> {
        self.completions(seat).filter(|&cell| self.is_playable(cell))
    }

    /// Whether the seat after the mover could win on the cell that this move uncovers.
    #[inline]
    pub fn uncovers_win(&self, cell: Cell) -> bool {
        self.uncovers(cell).is_some_and(|above| {
            self.completions(self.seat_after(self.turn)).any(|win| win == above)
        })
    }

    /// As [`Board::wins`], with the cells that nothing can land on yet.
    #[inline]
    fn completions(&self, seat: Seat) -> impl Iterator<Item = Cell> {
        let lines = self.nearly[seat].one_short.iter();
        let open = lines.map(|&line| line as usize).filter(move |&line| self.lacks(line, seat, 1));
        open.filter_map(|line| self.layout.gaps(line, &self.owners).next())
    }
}

impl LineCounts for Board {
    #[inline]
    fn layout(&self) -> &Layout {
        &self.layout
    }

    #[inline]
    fn owners(&self) -> &[u8] {
        &self.owners
    }

    #[inline]
    fn hash(&self) -> u64 {
        self.hash
    }

    #[inline]
    fn place(&mut self, cell: Cell, _: Seat) {
        self.play(cell);
    }

    #[inline]
    fn remove(&mut self, _: Cell) {
        self.undo();
    }

    #[inline]
    fn lacks(&self, line: usize, wanted: Seat, missing: usize) -> bool {
        let Tally { marks, run, seat } = self.tallies[line];
        (run == marks)
            & (usize::from(marks) + missing == self.layout.rule.length)
            & (usize::from(seat) == wanted)
            && !self.layout.is_overlong(line, seat, &self.owners)
    }

    /// A line that lacks one mark lacked two before.
    #[inline]
    fn nearly_full_lines(&self) -> impl Iterator<Item = usize> {
        self.nearly.iter().flat_map(|seat| &seat.two_short).map(|&line| line as usize)
    }

    #[inline]
    fn is_playable(&self, cell: Cell) -> bool {
        self.slots[cell] != NO_CELL
    }
}

#[inline]
fn mark_hash(cell: Cell, seat: u8) -> u64 {
    Rng((cell as u64) << 40 | u64::from(seat) << 20).next_u64()
}
