//! A small neural network that estimates a position. `examples/train.rs` makes its weights.

use std::array::from_fn;

use crate::boards::Boards;
use crate::squares::{self, LINES, Squares};

pub(crate) const WIDTH: usize = 32;
/// Of a board that is open: three rows of 27 forms, then 16 for its threats.
const PER_OPEN_BOARD: usize = 3 * 27 + 16;
/// Open and not allowed, open and allowed, or closed in one of three ways.
const PER_BOARD: usize = 2 * PER_OPEN_BOARD + 3;
const FIRST_LINE: usize = 9 * PER_BOARD;
/// Of a board in a line of boards: who threatens to win it, in four ways, or how it was closed.
const BOARD_STATES: usize = 7;
const FREE_MOVE: usize = FIRST_LINE + 8 * BOARD_STATES.pow(3);
/// These rows hold the weights from the hidden layer to each result.
pub(crate) const OUTPUTS: [usize; 2] = [FREE_MOVE + 2, FREE_MOVE + 3];
/// A weight is stored as one byte, in steps of one over this.
pub(crate) const SCALE: f32 = 128.0;

pub(crate) type Layer = [f32; WIDTH];

pub(crate) struct Network {
    pub(crate) rows: Vec<Layer>,
}

impl Network {
    pub(crate) fn new(weight: impl Fn(usize) -> f32) -> Self {
        let mut rows = vec![[0.0; WIDTH]; OUTPUTS[1] + 1];
        rows.as_flattened_mut().iter_mut().zip(0..).for_each(|(slot, at)| *slot = weight(at));
        Self { rows }
    }

    /// Of an unfinished game, each from -1 to 1: how far the mover leads, and how likely a draw is.
    #[inline]
    pub(crate) fn judge(&self, boards: Boards) -> [f32; 2] {
        let hidden = self.hidden(boards);
        OUTPUTS.map(|output| self.result(&hidden, output))
    }

    #[inline]
    pub(crate) fn hidden(&self, boards: Boards) -> Layer {
        let mut sums = [0.0; WIDTH];
        each_input(boards, |input| {
            sums.iter_mut().zip(&self.rows[input]).for_each(|(sum, weight)| *sum += weight);
        });
        sums.map(|sum| if sum > 0.0 { sum } else { 0.0 })
    }

    #[inline]
    pub(crate) fn result(&self, hidden: &Layer, output: usize) -> f32 {
        let weights = &self.rows[output];
        // Four sums at once, as the processor can do them.
        let lanes: [f32; 4] =
            from_fn(|lane| (lane..WIDTH).step_by(4).map(|at| hidden[at] * weights[at]).sum());
        let sum: f32 = lanes.iter().sum();
        sum / (1.0 + sum * sum).sqrt()
    }
}

/// The inputs that are on, as the mover sees the position.
#[inline(always)]
pub(crate) fn each_input(boards: Boards, mut on: impl FnMut(usize)) {
    const TERNARY: [usize; 8] = [0, 1, 3, 4, 9, 10, 12, 13];
    let has = |set: Squares, member: usize| usize::from(set >> member & 1);
    let seats = [boards.turn(), boards.turn() ^ 1];
    let ([won, lost], allowed) = (seats.map(|seat| boards.won(seat)), boards.allowed());
    // For each board: 0 if it is open, 1 if the mover's, 2 if the other's, 3 if nobody's.
    let fates: [usize; 9] =
        from_fn(|at| 3 * has(boards.closed(), at) - 2 * has(won, at) - has(lost, at));
    let mut outlooks = fates.map(|fate| 3 + fate);
    for (board, fate) in fates.into_iter().enumerate() {
        if fate != 0 {
            on((board + 1) * PER_BOARD - fate);
            continue;
        }
        let first = board * PER_BOARD + has(allowed, board) * PER_OPEN_BOARD;
        let [own, other] = seats.map(|seat| boards.held(seat, board));
        for row in 0..3 {
            let digits = |held: Squares| TERNARY[usize::from(held >> (3 * row) & 7)];
            on(first + 27 * row + digits(own) + 2 * digits(other));
        }
        let threats = |held| squares::count(squares::completing(held) & boards.free(board)).min(3);
        on(first + 3 * 27 + 4 * threats(own) + threats(other));
        outlooks[board] = 2 * threats(own).min(1) + threats(other).min(1);
    }
    for (index, line) in LINES.into_iter().enumerate() {
        let form =
            (0..3).fold(0, |form, nth| BOARD_STATES * form + outlooks[squares::nth(line, nth)]);
        on(FIRST_LINE + BOARD_STATES.pow(3) * index + form);
    }
    on(FREE_MOVE + usize::from(squares::count(allowed) > 1));
}
