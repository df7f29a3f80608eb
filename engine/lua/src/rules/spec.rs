//! One game of a rules script: its board, its lines, and where things are in its state.

use noughts_core::text;
use noughts_sdk::{Cell, CellView, Info, Lines, MAX_MOVES, Mark, Seat, Seats, Shape, Standing};

use super::declared::Settings;
use crate::vm::{Answer, Read, Slot};

// The key is the winners, the turn, the variables and the cells. After it come the last move,
// its mover, and the seat that would be next, from which the winning line is found again.
const WINNERS: usize = 0;
const TURN: usize = 8;
const VARIABLES: usize = 10;
const OVER: u8 = u8::MAX;

pub(super) struct Spec {
    pub settings: Settings,
    pub info: Info,
    pub lines: Option<Lines>,
    /// By cell.
    pub blocked: Vec<bool>,
    cells_at: usize,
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
        let mut info =
            Info::new(shape, seats, key_size + 6, settings.summary.as_deref().unwrap_or(about));
        if let Some(marks) = &settings.marks {
            (info.marks, info.seats_own_marks) = (marks.clone(), false);
        }
        let choices = info.marks.len() + settings.words.len() + 1;
        info.max_moves =
            settings.most_legal_moves.unwrap_or((shape.cells() * choices).clamp(1024, MAX_MOVES));
        (info.key_size, info.marks_fall, info.repeats) =
            (key_size, settings.gravity, settings.repeats != Some(false));
        let lines = lines(&settings, &shape, &blocked)?;
        Ok(Self { settings, info, lines, blocked, cells_at })
    }

    pub fn write_start(&self, state: &mut [u8]) {
        let values = self.settings.variables.iter().flat_map(|variable| &variable.initial);
        values.enumerate().for_each(|(slot, &value)| self.set_integer(state, slot, value));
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
    }

    pub fn mark_count(&self, state: &[u8]) -> usize {
        let cells = state[self.cells_at..self.info.key_size].as_chunks::<2>().0;
        cells.iter().filter(|&&cell| cell != [0, 0]).count()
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
    std::array::from_fn(|byte| state[at + byte])
}

#[inline]
fn write<const N: usize>(state: &mut [u8], at: usize, bytes: [u8; N]) {
    state[at..at + N].copy_from_slice(&bytes);
}

fn lines(settings: &Settings, shape: &Shape, blocked: &[bool]) -> Answer<Option<Lines>> {
    let length = match (settings.line, &settings.lines) {
        (Some(_), Some(_)) => return Err("give `line` or `lines`, not both".into()),
        (None, Some(listed)) if listed.iter().any(Vec::is_empty) => {
            return Err("each of `lines` needs at least one cell".into());
        }
        (None, listed) => {
            return Ok(listed.as_ref().map(|listed| listed.iter().cloned().collect()));
        }
        (Some(length), None) => length,
    };
    let straight = Lines::straight(shape, length, settings.wrap)
        .ok_or_else(|| format!("this board has too many lines of {length}; make it smaller"))?;
    let (columns, rows) = shape.board();
    let board_of = |cell: u32| cell as Cell / (columns * rows);
    let counts = |line: &&[u32]| {
        let leaves_board =
            |&cell: &u32| settings.within_boards && board_of(cell) != board_of(line[0]);
        !line.iter().any(|cell| blocked[*cell as Cell] || leaves_board(cell))
    };
    let lines: Lines =
        straight.iter().filter(counts).map(|line| line.iter().map(|&cell| cell as Cell)).collect();
    match lines.is_empty() {
        true => Err(format!("a `line` of {length} does not fit on this board")),
        false => Ok(Some(lines)),
    }
}
