//! The game itself.
//!
//! A state has a byte for each cell, which is its key: 0 for free, or a seat's number from 1. The
//! seat to move follows from the count of marks. Caches come after: with gravity, the cell where
//! the next mark lands in each column; the kernel's words, if it has one; a word of [`Progress`].

use std::ops::Range;
use std::sync::Arc;

use noughts_kernels::{Columns, Instructions, Kernel, NO_CELL, Scratch, Start};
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
    /// Only with gravity.
    columns: Option<Arc<Columns>>,
    /// Without one, lines are found by walking.
    kernel: Option<Arc<Kernel>>,
    landing_bytes: Range<usize>,
    kernel_words: Range<usize>,
    moves: Vec<u16>,
    kernel_scratch: Scratch,
    playout_state: Option<StateBuf>,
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
        let Geometry { shape, rule, blocked, .. } = &*geometry;
        let columns = rule.gravity.then(|| Arc::new(Columns::new(shape, blocked)));
        let kernel = Kernel::new(shape, *rule, blocked, seats, Instructions::Fastest).map(Arc::new);
        let first_byte = shape.cells().next_multiple_of(2);
        let landing_bytes = first_byte
            ..first_byte + columns.as_ref().map_or(0, |columns| 2 * columns.bottoms.len());
        let first_word = landing_bytes.end.div_ceil(8);
        let kernel_words =
            first_word..first_word + kernel.as_ref().map_or(0, |kernel| kernel.words());
        Self {
            moves: vec![0; shape.cells()],
            kernel_scratch: Scratch::default(),
            playout_state: None,
            geometry,
            seats,
            columns,
            kernel,
            landing_bytes,
            kernel_words,
        }
    }

    pub(crate) fn key_size(&self) -> usize {
        self.geometry.shape.cells()
    }

    pub(crate) fn state_size(&self) -> usize {
        8 * (self.kernel_words.end + 1)
    }

    /// Puts the legal moves at the start of `self.moves`, and counts them. Which cells are free
    /// cannot be predicted, so this does not branch on it.
    #[inline]
    fn list_moves(&mut self, state: &State) -> usize {
        let (cells, moves, mut count) = (self.key_size(), &mut self.moves[..], 0);
        let mut offer = |cell: u16, is_legal: bool| {
            moves[count] = cell;
            count += usize::from(is_legal);
        };
        if self.columns.is_some() {
            for &landing in state[self.landing_bytes.clone()].as_chunks().0 {
                offer(u16::from_le_bytes(landing), u16::from_le_bytes(landing) != NO_CELL);
            }
        } else {
            state[..cells].iter().zip(0..).for_each(|(&owner, cell)| offer(cell, owner == FREE));
        }
        count
    }

    fn set_landing(&self, state: &mut State, column: usize, cell: u16) {
        state[self.landing_bytes.start + 2 * column..][..2].copy_from_slice(&cell.to_le_bytes());
    }

    #[inline]
    fn claim(&self, state: &mut State, cell: Cell) {
        let Progress { marks, turn, .. } = Progress::of(state);
        let mark = turn as u8 + 1;
        state[cell] = mark;
        if let Some(columns) = &self.columns {
            self.set_landing(state, columns.column_of[cell].into(), columns.above[cell]);
        }
        let line_made = match &self.kernel {
            Some(kernel) => {
                kernel.claim(&mut state.words_mut()[self.kernel_words.clone()], turn, cell)
            }
            None => self.geometry.completes_line(cell, |other| state[other] == mark),
        };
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

    /// A random game on a board that has no kernel.
    fn walk_playout(&mut self, state: &mut State, moves_left: usize, rng: &mut Rng) -> Seats {
        let mut count = self.list_moves(state);
        for _ in 0..moves_left {
            let pick = rng.below(count);
            let cell = Cell::from(self.moves[pick]);
            self.claim(state, cell);
            if let Standing::Over(winners) = self.judge(state) {
                return winners;
            }
            self.moves[pick] = self.columns.as_ref().map_or(NO_CELL, |columns| columns.above[cell]);
            if self.moves[pick] == NO_CELL {
                count -= 1;
                self.moves[pick] = self.moves[count];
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
        for (column, &cell) in self.columns.iter().flat_map(|columns| &columns.bottoms).enumerate()
        {
            self.set_landing(state, column, cell);
        }
        if let Some(kernel) = &self.kernel {
            kernel.clear(&mut state.words_mut()[self.kernel_words.clone()]);
        }
        Ok(())
    }

    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        let count = self.list_moves(state);
        self.moves[..count].iter().for_each(|&cell| moves.push(cell.into()));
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
        let count = self.list_moves(state);
        if let Some(kernel) = &self.kernel {
            let Progress { marks, turn, .. } = Progress::of(state);
            let start = Start {
                marks: &state.words()[self.kernel_words.clone()],
                turn,
                moves: &mut self.moves[..count],
                moves_left: moves_left.min(self.geometry.open_cells - marks),
            };
            kernel.playouts(start, &mut self.kernel_scratch, rng, winners);
            return Ok(());
        }
        let mut copy = self.playout_state.take().unwrap_or_else(|| state.into());
        for result in winners {
            copy.copy_from_slice(state);
            *result = self.walk_playout(&mut copy, moves_left, rng);
        }
        self.playout_state = Some(copy);
        Ok(())
    }
}
