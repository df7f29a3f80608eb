//! The game as the engine calls it. A move is its cell: nine times the board, plus the square.

use std::sync::LazyLock;

use noughts_sdk::{
    Estimate, Move, MoveParts, MoveSink, Result, Rng, Rules, Seats, Standing, State, View,
};

use crate::boards::{self, Boards};
use crate::network::{Cache, Network};
use crate::playout::Playout;
use crate::squares::{self, Squares};

const PLACES: [&str; 9] = [
    "top left",
    "top middle",
    "top right",
    "middle left",
    "centre",
    "middle right",
    "bottom left",
    "bottom middle",
    "bottom right",
];

static NETWORK: LazyLock<Network> = LazyLock::new(|| Network::new(include_bytes!("weights.bin")));

/// The rules. A zeroed state is the first position.
#[derive(Clone, Default)]
pub struct Ultimate(Cache);

fn has(set: Squares, member: usize) -> bool {
    set >> member & 1 == 1
}

impl Rules for Ultimate {
    #[inline]
    fn moves(&mut self, state: &State, moves: &mut MoveSink) -> Result<()> {
        let boards = Boards::of(state);
        for board in squares::members(boards.allowed()) {
            let free = squares::members(boards.free(board));
            moves.extend(free.map(|square| (9 * board + square) as Move));
        }
        Ok(())
    }

    #[inline]
    fn play(&mut self, state: &mut State, mv: Move) -> Result<()> {
        boards::play(state, mv as usize / 9, mv as usize % 9);
        Ok(())
    }

    #[inline]
    fn standing(&mut self, state: &State) -> Result<Standing> {
        Ok(Boards::of(state).standing())
    }

    fn view(&mut self, state: &State, view: &mut View) -> Result<()> {
        let boards = Boards::of(state);

        for (index, cell) in view.cells.iter_mut().enumerate() {
            let (board, square) = (index / 9, index % 9);
            cell.mark = (0..2).find(|&seat| has(boards.held(seat, board), square));
            cell.claim = (0..2).find(|&seat| has(boards.won(seat), board));
            cell.closed = has(boards.closed(), board);
            cell.winning = cell.claim.is_some_and(|seat| {
                has(squares::on_lines(boards.won(seat)), board)
                    && has(squares::on_lines(boards.held(seat, board)), square)
            });
        }
        view.status = match squares::count(boards.allowed()) {
            0 => String::new(),
            1 => format!("Play on the {} board.", PLACES[squares::nth(boards.allowed(), 0)]),
            _ => "Play on any open board.".to_owned(),
        };
        Ok(())
    }

    #[inline]
    fn playouts(
        &mut self,
        state: &State,
        moves_left: usize,
        rng: &mut Rng,
        winners: &mut [Seats],
    ) -> Result<()> {
        let start = Playout::from(Boards::of(state));
        winners.fill_with(|| start.finish(moves_left, rng));
        Ok(())
    }

    #[inline]
    fn estimate(&mut self, state: &State) -> Result<Estimate> {
        let [lead, draw] = NETWORK.judge(Boards::of(state), &mut self.0).map(f64::from);
        Ok(Estimate { lead, draw: (1.0 + draw) / 2.0 })
    }

    fn why_not(&mut self, state: &State, parts: &MoveParts) -> Result<Option<String>> {
        let (boards, Some(board)) = (Boards::of(state), parts.to.map(|cell| cell / 9)) else {
            return Ok(None);
        };
        Ok(if has(boards.allowed(), board) {
            None
        } else if squares::count(boards.allowed()) == 1 && !has(boards.closed(), board) {
            let place = PLACES[squares::nth(boards.allowed(), 0)];
            Some(format!("the last move sends you to the {place} board"))
        } else {
            let why = if has(boards.won(0) | boards.won(1), board) { "won" } else { "full" };
            Some(format!("the {} board is {why}, so it is closed", PLACES[board]))
        })
    }
}
