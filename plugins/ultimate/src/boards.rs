//! A position, read and changed in place: a state is a row of 16-bit fields.

use noughts_sdk::{Seat, Seats, Standing, State};

use crate::squares::{self, ALL, Squares};

/// The fields before this have the cells of each board that seat 0 holds, then those of seat 1.
const TURN: usize = 18;
/// The boards that the next move may not be on.
const FORBIDDEN: usize = 19;
/// One for each seat. These and `CLOSED` follow from the marks, so they are no part of the key.
const WON: usize = 20;
const CLOSED: usize = 22;

pub(crate) const KEY_SIZE: usize = 2 * WON;
pub(crate) const STATE_SIZE: usize = 48;

#[derive(Clone, Copy)]
pub(crate) struct Boards<'a>(&'a [[u8; 2]]);

impl<'a> Boards<'a> {
    #[inline]
    pub(crate) fn of(state: &'a State) -> Self {
        Self(state[..STATE_SIZE].as_chunks().0)
    }

    #[inline]
    fn field(self, index: usize) -> Squares {
        Squares::from_le_bytes(self.0[index])
    }

    #[inline]
    pub(crate) fn held(self, seat: Seat, board: usize) -> Squares {
        self.field(9 * seat + board)
    }

    #[inline]
    pub(crate) fn free(self, board: usize) -> Squares {
        ALL ^ self.held(0, board) ^ self.held(1, board)
    }

    #[inline]
    pub(crate) fn turn(self) -> Seat {
        Seat::from(self.field(TURN) & 1)
    }

    /// The boards that the next move may be on.
    #[inline]
    pub(crate) fn allowed(self) -> Squares {
        ALL ^ self.field(FORBIDDEN)
    }

    #[inline]
    pub(crate) fn won(self, seat: Seat) -> Squares {
        self.field(WON + seat)
    }

    #[inline]
    pub(crate) fn closed(self) -> Squares {
        self.field(CLOSED)
    }

    #[inline]
    pub(crate) fn standing(self) -> Standing {
        let last_mover = self.turn() ^ 1;
        match self.allowed() {
            0 if squares::on_lines(self.won(last_mover)) == 0 => Standing::Over(Seats::NOBODY),
            0 => Standing::Over(Seats::only(last_mover)),
            _ => Standing::Turn(self.turn()),
        }
    }
}

#[inline]
pub(crate) fn play(state: &mut State, board: usize, square: usize) {
    let before = Boards::of(state);
    let seat = before.turn();
    let held = before.held(seat, board) | 1 << square;
    let (is_won, is_full) = (squares::on_lines(held) != 0, before.free(board) == 1 << square);
    let won = before.won(seat) | Squares::from(is_won) << board;
    let closed = before.closed() | Squares::from(is_won | is_full) << board;
    let barred = match closed >> square & 1 {
        _ if squares::on_lines(won) != 0 => ALL,
        0 => ALL ^ 1 << square,
        _ => closed,
    };
    let fields = state[..STATE_SIZE].as_chunks_mut().0;
    fields[9 * seat + board] = held.to_le_bytes();
    fields[TURN] = (seat as u16 ^ 1).to_le_bytes();
    fields[FORBIDDEN] = barred.to_le_bytes();
    fields[WON + seat] = won.to_le_bytes();
    fields[CLOSED] = closed.to_le_bytes();
}
