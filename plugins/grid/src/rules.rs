//! The game itself.
//!
//! A state has a byte for each cell, which is its key: 0 for free, or a seat's number from 1. The
//! seat to move follows from the count of marks. One word of [`Progress`] comes after.

use std::sync::Arc;

use noughts_sdk::{
    Cell, Move, MoveSink, Result, Rng, Rules, Seat, Seats, Standing, State, StateBuf, View,
};

use crate::geometry::Geometry;

const FREE: u8 = 0;
const BLOCKED: u8 = u8::MAX;

#[derive(Clone)]
pub(crate) struct Grid {
    geometry: Arc<Geometry>,
    seats: usize,
    playout_moves: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct Progress {
    marks: usize,
    turn: Seat,
    last: Cell,
    line_made: bool,
}

impl Progress {
    fn of(state: &State) -> Self {
        let word = state.words()[state.words().len() - 1];
        let field = |index: u32| usize::from((word >> (16 * index)) as u16);
        Self { marks: field(0), turn: field(1), last: field(2), line_made: field(3) == 1 }
    }

    fn store(self, state: &mut State) {
        let last_word = state.words().len() - 1;
        state.words_mut()[last_word] = self.marks as u64
            | (self.turn as u64) << 16
            | (self.last as u64) << 32
            | u64::from(self.line_made) << 48;
    }
}

impl Grid {
    pub(crate) fn new(geometry: Arc<Geometry>, seats: usize) -> Self {
        Self { geometry, seats, playout_moves: Vec::new() }
    }

    pub(crate) fn key_size(&self) -> usize {
        self.geometry.shape.cells()
    }

    pub(crate) fn state_size(&self) -> usize {
        self.key_size().next_multiple_of(8) + 8
    }

    /// Where a mark would land in the column of `cell`, at or above it.
    fn landing(&self, state: &State, cell: Cell) -> Option<Cell> {
        let (columns, rows) = self.geometry.shape.board();
        (0..=cell / columns % rows)
            .map(|rise| cell - rise * columns)
            .find(|&above| state[above] == FREE)
    }

    fn each_move(&self, state: &State, mut visit: impl FnMut(Cell)) {
        let cells = self.geometry.shape.cells();
        if self.geometry.rule.gravity {
            let (columns, rows) = self.geometry.shape.board();
            for end_of_board in (1..=cells / (columns * rows)).map(|board| board * columns * rows) {
                (end_of_board - columns..end_of_board)
                    .filter_map(|bottom| self.landing(state, bottom))
                    .for_each(&mut visit);
            }
        } else {
            state[..cells]
                .iter()
                .enumerate()
                .filter(|(_, owner)| **owner == FREE)
                .for_each(|(cell, _)| visit(cell));
        }
    }

    fn claim(&self, state: &mut State, cell: Cell) {
        let Progress { marks, turn, .. } = Progress::of(state);
        let mark = turn as u8 + 1;
        state[cell] = mark;
        let line_made = self.geometry.completes_line(cell, |other| state[other] == mark);
        let turn = if turn + 1 == self.seats { 0 } else { turn + 1 };
        Progress { marks: marks + 1, turn, last: cell, line_made }.store(state);
    }

    fn judge(&self, state: &State) -> Standing {
        let progress = Progress::of(state);
        if progress.line_made {
            let maker = usize::from(state[progress.last] - 1);
            Standing::Over(if self.geometry.rule.misere {
                Seats::all(self.seats).without(maker)
            } else {
                Seats::only(maker)
            })
        } else if progress.marks == self.geometry.open_cells {
            Standing::Over(Seats::NOBODY)
        } else {
            Standing::Turn(progress.turn)
        }
    }

    fn playout(
        &self,
        state: &mut State,
        moves: &mut Vec<Cell>,
        moves_left: usize,
        rng: &mut Rng,
    ) -> Seats {
        moves.clear();
        self.each_move(state, |cell| moves.push(cell));
        for _ in 0..moves_left {
            let cell = moves.swap_remove(rng.below(moves.len()));
            self.claim(state, cell);
            if let Standing::Over(winners) = self.judge(state) {
                return winners;
            }
            if self.geometry.rule.gravity {
                moves.extend(self.landing(state, cell));
            }
        }
        Seats::NOBODY
    }
}

impl Rules for Grid {
    fn start(&mut self, state: &mut State) -> Result<()> {
        for (owner, &blocked) in state.iter_mut().zip(&self.geometry.blocked) {
            *owner = if blocked { BLOCKED } else { FREE };
        }
        Ok(())
    }

    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        self.each_move(state, |cell| moves.push(cell as Move));
        Ok(())
    }

    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        self.claim(state, mv as Cell);
        Ok(())
    }

    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(self.judge(state))
    }

    fn view(&mut self, state: &State, view: &mut View) -> Result<()> {
        for (cell, &owner) in view.cells.iter_mut().zip(state.iter()) {
            cell.blocked = owner == BLOCKED;
            cell.mark = (owner != FREE && owner != BLOCKED).then(|| usize::from(owner - 1));
        }
        if let Progress { line_made: true, last, .. } = Progress::of(state) {
            for cell in self.geometry.line_cells(last, |other| state[other] == state[last]) {
                view.cells[cell].winning = true;
            }
        }
        Ok(())
    }

    fn playouts(
        &mut self,
        state: &State,
        moves_left: usize,
        rng: &mut Rng,
        winners: &mut [Seats],
    ) -> Result<()> {
        let (mut scratch, mut moves) =
            (StateBuf::from(state), std::mem::take(&mut self.playout_moves));
        for result in winners {
            scratch.copy_from_slice(state);
            *result = self.playout(&mut scratch, &mut moves, moves_left, rng);
        }
        self.playout_moves = moves;
        Ok(())
    }
}
