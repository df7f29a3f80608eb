//! What a move does, and who has won.
//!
//! Between a state's cells and its caches are the [`Ages`], with `keep`, and its [`Progress`].

use noughts_sdk::{Cell, Move, Seat, Seats, Standing, State};

use crate::ages::Ages;
use crate::board::{Board, FREE, owner};
use crate::definition::{Definition, Goal};
use crate::progress::{Progress, Verdict};
use crate::turns::Turn;

pub(crate) struct Referee {
    pub(crate) game: Definition,
    pub(crate) board: Board,
    pub(crate) ages: Option<Ages>,
    pub(crate) is_positional: bool,
    progress_byte: usize,
}

impl Referee {
    pub(crate) fn new(game: Definition) -> Self {
        let cells = game.geometry.shape.cells();
        let ages = game.keep.map(|keep| Ages::new(cells, keep, game.turns.seats));
        let (is_positional, end) =
            (game.is_positional(), ages.as_ref().map_or(cells, |ages| ages.bytes.end));
        // A word that is copied whole is quickest to read whole.
        let progress_byte = if is_positional { end.next_multiple_of(8) } else { end };
        let board = Board::new(&game, progress_byte + Progress::BYTES);
        Self { game, board, ages, is_positional, progress_byte }
    }

    pub(crate) fn cells(&self) -> usize {
        self.game.geometry.shape.cells()
    }

    /// In a positional game the marks tell all. Bots have stored such keys, so they must not change.
    pub(crate) fn key_size(&self) -> usize {
        if self.is_positional { self.cells() } else { self.progress_byte + Progress::KEY_BYTES }
    }

    pub(crate) fn state_size(&self) -> usize {
        8 * self.board.kernel_words.end
    }

    /// Every other move is the number of its cell.
    pub(crate) fn swap_move(&self) -> Move {
        self.cells() as Move
    }

    #[inline]
    pub(crate) fn progress(&self, state: &State) -> Progress {
        Progress::read(&state[self.progress_byte..])
    }

    pub(crate) fn start(&self, state: &mut State) {
        self.board.clear(state, &self.game.geometry.blocked);
        Progress { turn: self.game.turns.first(), verdict: Verdict::Nothing, marks: 0, last: 0 }
            .write(&mut state[self.progress_byte..]);
    }

    #[inline]
    pub(crate) fn play(&self, state: &mut State, mv: Move) {
        if !self.is_positional {
            return self.play_with_options(state, mv);
        }
        let (Progress { turn, marks, .. }, last) = (self.progress(state), mv as Cell);
        let by_kernel = self.board.put(state, turn.seat.into(), last);
        let verdict = Verdict::of(by_kernel.unwrap_or_else(|| self.ends_game(state, last)));
        let turn = Turn { seat: self.game.turns.seat_after(turn.seat), ..turn };
        Progress { turn, verdict, marks: marks + 1, last }.write(&mut state[self.progress_byte..]);
    }

    /// Not inlined, since that slows down positional games by a quarter.
    #[inline(never)]
    fn play_with_options(&self, state: &mut State, mv: Move) {
        let before = self.progress(state);
        let after = match mv == self.swap_move() {
            true => self.swap(state, before),
            false => self.place(state, before, mv as Cell),
        };
        after.write(&mut state[self.progress_byte..]);
    }

    #[cold]
    pub(crate) fn swap(&self, state: &mut State, before: Progress) -> Progress {
        self.board.exchange(state);
        self.ages.iter().for_each(|ages| ages.exchange(state));
        Progress { turn: Turn { seat: 0, ..before.turn }, ..before }
    }

    /// Leaves it to the caller to store the progress.
    #[inline(always)]
    pub(crate) fn place(&self, state: &mut State, before: Progress, cell: Cell) -> Progress {
        let (game, seat) = (&self.game, Seat::from(before.turn.seat));
        let (turn, marks) = (game.turns.next(before.turn), before.marks + 1);
        if let (Some(renju), 0) = (&game.renju, seat) {
            // The kernel is never asked about this seat, so it need not know the mark.
            let verdict = renju.judge(state, cell);
            state[cell] = 1;
            return Progress { turn, verdict, marks, last: cell };
        }
        let may_be_line = self.board.put(state, seat, cell) != Some(false);
        if let Some(oldest) = self.ages.as_ref().and_then(|ages| ages.add(state, seat, cell)) {
            state[oldest] = FREE;
            let last = self.line_shortened(state, oldest, seat).unwrap_or(cell);
            return Progress {
                turn,
                verdict: Verdict::of(self.ends_game(state, last)),
                last,
                ..before
            };
        }
        let verdict = Verdict::of(may_be_line && self.ends_game(state, cell));
        Progress { turn, verdict, marks, last: cell }
    }

    /// Whether the mark on this cell is part of a line that ends the game.
    pub(crate) fn ends_game(&self, state: &State, cell: Cell) -> bool {
        let can_end = match self.game.goal {
            Goal::FirstLine => true,
            Goal::MakerBreaker => owner(state[cell]) == Some(0),
            Goal::MostLines(_) => false,
        };
        can_end && self.game.geometry.is_on_line(cell, state)
    }

    /// With `exact`, removing a mark can cut a run down to a line. Gives one of its cells.
    fn line_shortened(&self, state: &State, removed: Cell, seat: Seat) -> Option<Cell> {
        let geometry = Some(&self.game.geometry).filter(|geometry| geometry.rule.exact)?;
        let is_line =
            |&cell: &Cell| state[cell] == seat as u8 + 1 && geometry.is_on_line(cell, state);
        geometry.around(removed).find(is_line)
    }

    #[inline]
    pub(crate) fn standing(&self, state: &State, progress: Progress) -> Standing {
        let Progress { turn, verdict, marks, last } = progress;
        if verdict == Verdict::Nothing && marks < self.game.geometry.open_cells {
            return Standing::Turn(turn.seat.into());
        }
        Standing::Over(self.winners(state, verdict, last))
    }

    /// Of a game that is over. With no verdict, its board is full.
    pub(crate) fn winners(&self, state: &State, verdict: Verdict, last: Cell) -> Seats {
        let Definition { geometry, turns, goal, .. } = &self.game;
        match (verdict, goal) {
            (Verdict::Nothing, Goal::FirstLine) => Seats::NOBODY,
            (Verdict::Nothing, Goal::MostLines(counter)) => counter.winners(state),
            (Verdict::Line, _) => match Seat::from(state[last] - 1) {
                maker if geometry.rule.misere => Seats::all(turns.seats).without(maker),
                maker => Seats::only(maker),
            },
            // Seat 1 has run out of cells, or has made a forbidden move.
            _ => Seats::only(1),
        }
    }
}
