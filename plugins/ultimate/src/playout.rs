//! Random games, which never list their moves.

use noughts_sdk::{Rng, Seat, Seats};

use crate::boards::Boards;
use crate::squares::{self, Squares};

#[derive(Clone, Copy)]
pub(crate) struct Playout {
    held: [[Squares; 9]; 2],
    /// A closed board has none.
    free: [Squares; 9],
    free_in_all: usize,
    won: [Squares; 2],
    turn: Seat,
    /// With none, or a closed one, the mover may play on any board.
    sent_to: Option<usize>,
}

impl Playout {
    pub(crate) fn from(boards: Boards) -> Self {
        let is_open = |board: usize| boards.closed() >> board & 1 == 0;
        let free = std::array::from_fn(|board| if is_open(board) { boards.free(board) } else { 0 });
        let allowed = boards.allowed();
        Self {
            held: [0, 1].map(|seat| std::array::from_fn(|board| boards.held(seat, board))),
            free,
            free_in_all: free.into_iter().map(squares::count).sum(),
            won: [boards.won(0), boards.won(1)],
            turn: boards.turn(),
            sent_to: (squares::count(allowed) == 1).then(|| squares::nth(allowed, 0)),
        }
    }

    /// Plays to the end, and gives the winners.
    #[inline]
    pub(crate) fn finish(mut self, moves_left: usize, rng: &mut Rng) -> Seats {
        for _ in 0..moves_left {
            let (board, square) = self.pick(rng);
            let seat = self.turn & 1;
            self.held[seat][board] |= 1 << square;
            self.free[board] ^= 1 << square;
            self.free_in_all -= 1;
            if squares::on_lines(self.held[seat][board]) != 0 {
                self.won[seat] |= 1 << board;
                if squares::on_lines(self.won[seat]) != 0 {
                    return Seats::only(seat);
                }
                self.free_in_all -= squares::count(std::mem::take(&mut self.free[board]));
            }
            if self.free_in_all == 0 {
                break;
            }
            (self.turn, self.sent_to) = (seat ^ 1, Some(square));
        }
        Seats::NOBODY
    }

    /// A board and a square on it, with every legal move as likely as any other.
    #[inline]
    fn pick(&self, rng: &mut Rng) -> (usize, usize) {
        let (board, index) = match self.sent_to {
            Some(board) if self.free[board] != 0 => {
                (board, rng.below(squares::count(self.free[board])))
            }
            _ => self.locate(rng.below(self.free_in_all)),
        };
        (board, squares::nth(self.free[board], index))
    }

    /// The board that has this one of all the free cells, and its place among that board's. Where
    /// a search would stop cannot be predicted, so this looks at them all.
    #[inline]
    fn locate(&self, index: usize) -> (usize, usize) {
        let (mut board, mut seen, mut before) = (0, 0, 0);
        for &free in &self.free[..8] {
            seen += squares::count(free);
            board += usize::from(seen <= index);
            before = std::hint::select_unpredictable(seen <= index, seen, before);
        }
        (board, index - before)
    }
}
