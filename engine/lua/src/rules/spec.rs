//! One game of a rules script: its board, its lines, and where things are in its state.

use std::sync::atomic::AtomicBool;

use noughts_core::text;
use noughts_sdk::{Cell, CellView, Info, Lines, MAX_MOVES, Mark, Seat, Seats, Shape, Standing};

use super::declared::Settings;
use super::lines::{self, LinesByNeighbour};
use crate::vm::{Answer, Read, Slot};

// The key is the winners, the turn, the variables and the cells. After it come the last move,
// its mover, and the seat that would be next, from which the winning line is found again. Then
// come the number of free cells, and a bit for each that is free.
const WINNERS: usize = 0;
const TURN: usize = 8;
const VARIABLES: usize = 10;
const FREE_COUNT_AFTER_KEY: usize = 6;
const OVER: u8 = u8::MAX;

pub(super) struct Spec {
    pub settings: Settings,
    pub info: Info,
    pub lines: Option<Lines>,
    pub lines_by_cell: Vec<LinesByNeighbour>,
    pub evaluate_failed: AtomicBool,
    /// By cell.
    pub blocked: Vec<bool>,
    cells_at: usize,
    free_bits_at: usize,
}

impl Spec {
    pub fn new(settings: Settings, seats: usize, about: &str) -> Answer<Self> {
        let size =
            settings.size.as_ref().ok_or("the rules need a `size`, such as `size = { 3, 3 }`")?;
        let shape = Shape::new(size).map_err(|fault| fault.to_string())?;
        let listed = settings.lines.iter().flatten().flatten().chain(&settings.blocked);
        if let Some(cell) = listed.max().filter(|&&cell| cell >= shape.cells()) {
            return Err(format!("there is no cell {}: the board has {}", cell + 1, shape.cells()));
        }
        let mut blocked = vec![false; shape.cells()];
        settings.blocked.iter().for_each(|&cell| blocked[cell] = true);
        let slots = settings.variables.last().map_or(0, |last| last.slots.end);
        let cells_at = VARIABLES + 4 * slots;
        let key_size = cells_at + 2 * shape.cells();
        let free_bits_at = (key_size + FREE_COUNT_AFTER_KEY + 2).next_multiple_of(8);
        let state_size = free_bits_at + 8 * shape.cells().div_ceil(64);
        let mut info =
            Info::new(shape, seats, state_size, settings.summary.as_deref().unwrap_or(about));
        if let Some(marks) = &settings.marks {
            (info.marks, info.seats_own_marks) = (marks.clone(), false);
        }
        let choices = info.marks.len() + settings.words.len() + 1;
        info.max_moves =
            settings.most_legal_moves.unwrap_or((shape.cells() * choices).clamp(1024, MAX_MOVES));
        (info.key_size, info.marks_fall, info.repeats) =
            (key_size, settings.gravity, settings.repeats != Some(false));
        Ok(Self {
            lines: lines::declared(&settings, &shape, &blocked)?,
            lines_by_cell: vec![LinesByNeighbour::new(); shape.cells()],
            evaluate_failed: AtomicBool::new(false),
            settings,
            info,
            blocked,
            cells_at,
            free_bits_at,
        })
    }

    pub fn write_start(&self, state: &mut [u8]) {
        let values = self.settings.variables.iter().flat_map(|variable| &variable.initial);
        values.enumerate().for_each(|(slot, &value)| self.set_integer(state, slot, value));
        let open = (0..self.blocked.len()).filter(|&cell| !self.blocked[cell]);
        open.for_each(|cell| self.set_free(state, cell, true));
    }

    /// A mark as it is written or, where each seat has its own, a seat.
    pub fn read_mark(&self, value: Slot) -> Answer<Mark> {
        let marks = &self.info.marks;
        let found = match (value.bytes(), value.integer()) {
            (Some(text), _) => marks.iter().position(|mark| mark.as_bytes() == text),
            (_, Some(_)) if self.info.seats_own_marks => {
                return value.ordinal("a seat", self.info.seats);
            }
            (_, Some(number)) => marks.iter().position(|mark| mark.parse() == Ok(number)),
            _ => None,
        };
        found.ok_or_else(|| {
            let known = text::listed(marks.iter().take(12).map(|mark| format!("\"{mark}\"")), "or");
            value.wrong(format!("a mark in this game is {known}")) + "; `marks` can declare others"
        })
    }

    /// Each is 0 if it is empty, or else 1 more than its mark.
    #[inline]
    pub fn cells<'a>(&self, state: &'a [u8]) -> &'a [[u8; 2]] {
        state[self.cells_at..self.info.key_size].as_chunks().0
    }

    #[inline]
    pub fn mark(&self, state: &[u8], cell: Cell) -> Option<Mark> {
        usize::from(u16::from_le_bytes(read(state, self.cells_at + 2 * cell))).checked_sub(1)
    }

    #[inline]
    pub fn content(&self, state: &[u8], cell: Cell) -> CellView {
        CellView {
            mark: self.mark(state, cell),
            blocked: self.blocked[cell],
            ..CellView::default()
        }
    }

    #[inline]
    pub fn set_mark(&self, state: &mut [u8], cell: Cell, mark: Option<Mark>) {
        let stored = mark.map_or(0, |mark| mark as u16 + 1);
        write(state, self.cells_at + 2 * cell, stored.to_le_bytes());
        self.set_free(state, cell, mark.is_none() && !self.blocked[cell]);
    }

    #[inline]
    pub fn check_not_blocked(&self, cell: Cell) -> Answer {
        match self.blocked[cell] {
            true => Err(format!("cell {} is blocked, so it cannot hold a mark", cell + 1)),
            false => Ok(()),
        }
    }

    #[inline]
    fn set_free(&self, state: &mut [u8], cell: Cell, is_free: bool) {
        if self.is_free(state, cell) != is_free {
            state[self.free_bits_at + cell / 8] ^= 1 << (cell % 8);
            let count = self.free_count(state) + 2 * usize::from(is_free) - 1;
            write(state, self.info.key_size + FREE_COUNT_AFTER_KEY, (count as u16).to_le_bytes());
        }
    }

    #[inline]
    pub fn is_free(&self, state: &[u8], cell: Cell) -> bool {
        state[self.free_bits_at + cell / 8] >> (cell % 8) & 1 == 1
    }

    #[inline]
    pub fn free_count(&self, state: &[u8]) -> usize {
        u16::from_le_bytes(read(state, self.info.key_size + FREE_COUNT_AFTER_KEY)).into()
    }

    #[inline]
    pub fn free_bits<'a>(&self, state: &'a [u8]) -> &'a [u8] {
        &state[self.free_bits_at..][..self.blocked.len().div_ceil(8)]
    }

    #[inline]
    pub fn free_word(&self, state: &[u8], word: usize) -> u64 {
        u64::from_le_bytes(read(state, self.free_bits_at + 8 * word))
    }

    /// Whether a move did what `repeats = false` promises, if the script says that.
    #[inline]
    pub fn keeps_promise(&self, free_before: usize, after: &[u8]) -> bool {
        self.info.repeats || self.free_count(after) < free_before
    }

    #[inline]
    pub fn seat_after(&self, seat: Seat) -> Seat {
        if seat + 1 == self.info.seats { 0 } else { seat + 1 }
    }

    #[inline]
    pub fn integer(&self, state: &[u8], slot: usize) -> i32 {
        i32::from_le_bytes(read(state, VARIABLES + 4 * slot))
    }

    #[inline]
    pub fn set_integer(&self, state: &mut [u8], slot: usize, value: i32) {
        write(state, VARIABLES + 4 * slot, value.to_le_bytes());
    }

    #[inline]
    pub fn standing(&self, state: &[u8]) -> Standing {
        match state[TURN] {
            OVER => Standing::Over(Seats(u64::from_le_bytes(read(state, WINNERS)))),
            seat => Standing::Turn(seat.into()),
        }
    }

    /// The seat to move or, at the end, the one that would have been.
    #[inline]
    pub fn turn(&self, state: &[u8]) -> Seat {
        if state[TURN] == OVER { state[self.info.key_size + 5] } else { state[TURN] }.into()
    }

    pub fn set_turn(&self, state: &mut [u8], seat: Seat) {
        state[TURN] = seat as u8;
    }

    pub fn end(&self, state: &mut [u8], winners: Seats, last_move: u32, mover: Seat) {
        write(state, self.info.key_size, last_move.to_le_bytes());
        write(state, self.info.key_size + 4, [mover as u8, state[TURN]]);
        write(state, WINNERS, winners.0.to_le_bytes());
        state[TURN] = OVER;
    }

    /// The move that ended the game, and its mover.
    pub fn last_move(&self, state: &[u8]) -> (u32, Seat) {
        (u32::from_le_bytes(read(state, self.info.key_size)), state[self.info.key_size + 4].into())
    }
}

#[inline]
fn read<const N: usize>(state: &[u8], at: usize) -> [u8; N] {
    let bytes = &state[at..at + N];
    std::array::from_fn(|byte| bytes[byte])
}

#[inline]
fn write<const N: usize>(state: &mut [u8], at: usize, bytes: [u8; N]) {
    state[at..at + N].copy_from_slice(&bytes);
}
