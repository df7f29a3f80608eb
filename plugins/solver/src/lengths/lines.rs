//! Wins within a number of moves, on a board of any size where a line wins.

use noughts_kernels::{Board, LineCounts};
use noughts_sdk::{Cell, Game, Move, Position, Result, Seat};

use super::{Question, Reply, Timed};
use crate::budget::{Allowance, Attempt, Budget};
use crate::table::Table;

/// Keeps the recursion within a thread's stack.
const MAX_MOVES: usize = 500;
/// An entry has the most moves that are too few, and above that `MAX_MOVES` + 1 less the fewest that are enough.
const FIELD_BITS: usize = 16;

/// `None` if the game is not of this kind.
pub(super) fn timed(game: &Game, memory: usize) -> Result<Option<Box<dyn Timed>>> {
    let words = game.shape().cells().div_ceil(32);
    let tables = [(); 2].map(|()| Table::new(words, memory / 2));
    let search = |board| Lines { board, tables, key: vec![0; words], ratings: Vec::new(), seat: 0 };
    Ok(Board::new(game)?.map(|board| Box::new(search(board)) as _))
}

struct Lines {
    board: Board,
    /// For each seat's wins.
    tables: [Table; 2],
    /// Two bits for each cell.
    key: Vec<u64>,
    ratings: Vec<f32>,
    seat: Seat,
}

impl Timed for Lines {
    fn answer(
        &mut self,
        position: &Position,
        question: Question,
        budget: &Budget,
    ) -> Result<Option<Reply>> {
        if question.moves > MAX_MOVES {
            return Ok(None);
        }
        self.seat = question.seat;
        self.board.follow(position);
        self.key.fill(0);
        position
            .history()
            .iter()
            .enumerate()
            .for_each(|(ply, &mv)| self.toggle(mv as Cell, ply % 2));
        let any = self.board.moves()[0].into();
        let reply = budget.alone(u64::MAX, |allowance| self.search(question.moves, allowance))?;
        Ok(reply.map(|(wins, cell)| (wins, cell.unwrap_or(any) as Move)))
    }
}

impl Lines {
    fn toggle(&mut self, cell: Cell, seat: Seat) {
        self.key[cell / 32] ^= 1 << (cell % 32 * 2 + seat);
    }

    /// Whether the seat wins within these moves, and the move that shows it.
    fn search(&mut self, moves: usize, allowance: &mut Allowance) -> Attempt<(bool, Option<Cell>)> {
        allowance.take_node()?;
        let (mover, is_attack) = (self.board.turn(), self.board.turn() == self.seat);
        if let Some(win) = self.board.wins(mover).next() {
            return Ok((is_attack, Some(win)));
        } else if is_attack && moves == 1 || self.board.moves().is_empty() {
            return Ok((false, None));
        }
        let cells = self.candidates(is_attack && moves == 2);
        for &cell in &cells {
            self.board.play(cell);
            self.toggle(cell, mover);
            let wins = self.wins(moves - usize::from(is_attack), allowance);
            self.toggle(cell, mover);
            self.board.undo();
            if wins? == is_attack {
                return Ok((is_attack, Some(cell)));
            }
        }
        Ok((!is_attack, cells.first().copied()))
    }

    fn wins(&mut self, moves: usize, allowance: &mut Allowance) -> Attempt<bool> {
        if moves < 3 {
            return Ok(self.search(moves, allowance)?.0);
        }
        let fields =
            |entry: u64| (entry as usize & ((1 << FIELD_BITS) - 1), entry as usize >> FIELD_BITS);
        let (too_few, spare) = fields(self.tables[self.seat].get(&self.key).unwrap_or(0));
        if moves <= too_few || moves + spare > MAX_MOVES {
            return Ok(moves > too_few);
        }
        let (before, wins) = (allowance.nodes(), self.search(moves, allowance)?.0);
        let (too_few, spare) = if wins { (too_few, MAX_MOVES + 1 - moves) } else { (moves, spare) };
        self.tables[self.seat].update(&self.key, allowance.nodes() - before, |_| {
            (spare << FIELD_BITS | too_few) as u64
        });
        Ok(wins)
    }

    /// The moves worth trying, the likeliest first. With `must_threaten`, the next move has to win.
    fn candidates(&mut self, must_threaten: bool) -> Vec<Cell> {
        let (board, mover) = (&self.board, self.board.turn());
        if let Some(block) = board.wins(1 - mover).next() {
            return vec![block];
        } else if must_threaten && !board.has_gravity() {
            let lines = board.nearly_full_lines().filter(|&line| board.lacks(line, mover, 2));
            return lines.flat_map(|line| board.layout().gaps(line, board.owners())).collect();
        }
        board.rate_moves(&mut self.ratings);
        let mut cells: Vec<_> = board.moves().iter().map(|&cell| Cell::from(cell)).collect();
        cells.sort_unstable_by_key(|&cell| !self.ratings[cell].to_bits());
        cells
    }
}
