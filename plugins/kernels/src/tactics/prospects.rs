//! Guesses, from the open lines, at how good a move or a position is.

use noughts_sdk::{Cell, Rng, Seats};

use super::Board;
use super::board::Tally;

/// What an open line adds to each of its free cells, by the marks that it lacks, from none to
/// four or more: for the seat that holds it, and for one that would block it.
const BUILDING: [f32; 5] = [0.0, 100.0, 30.0, 10.0, 4.0];
const BLOCKING: [f32; 5] = [0.0, 100.0, 27.0, 4.0, 0.7];
/// What any line adds to its cells, which sends the first marks to the cells with the most lines.
const CROSSING: f32 = 1.0;

/// What an open line is worth in a position, indexed as above: to the mover, and to the other.
const MOVERS: [f32; 5] = [0.0, 0.0, 1.4, 0.23, 0.017];
const OTHERS: [f32; 5] = [0.0, 1.0, 0.95, 0.13, 0.01];

impl Board {
    /// Rates every cell as a move. Higher is more promising.
    pub fn rate_moves(&self, ratings: &mut Vec<f32>) {
        let crossings = |cell| CROSSING * self.layout.through(cell).len() as f32;
        ratings.clear();
        ratings.extend((0..self.cells()).map(crossings));
        for (tally, cells) in self.tallies.iter().zip(self.layout.lines()) {
            if let Some((lacking, is_movers)) = self.classify(*tally) {
                let weight = if is_movers { BUILDING[lacking] } else { BLOCKING[lacking] };
                cells.iter().for_each(|&cell| ratings[usize::from(cell)] += weight);
            }
        }
        if self.has_gravity() {
            let cells = self.moves().iter().map(|&cell| Cell::from(cell));
            cells.filter(|&cell| self.uncovers_win(cell)).for_each(|cell| ratings[cell] = 0.0);
        }
    }

    /// The mover's chances against one opponent, between 0 and 1.
    pub fn chances(&self) -> f32 {
        let mut counts = [[0u32; 5]; 2];
        for tally in &self.tallies {
            let (lacking, is_movers) = self.classify(*tally).unwrap_or((0, false));
            counts[usize::from(is_movers)][lacking] += 1;
        }
        let worth = |lacking: usize| {
            counts[1][lacking] as f32 * MOVERS[lacking]
                - counts[0][lacking] as f32 * OTHERS[lacking]
        };
        let lead: f32 = (1..5).map(worth).sum();
        0.5 + 0.45 * lead / (1.0 + lead.abs())
    }

    /// For an open line with marks: how many it lacks, up to four, and whether it is the mover's.
    #[inline]
    fn classify(&self, Tally { marks, run, seat }: Tally) -> Option<(usize, bool)> {
        let lacking = (self.layout.rule.length - usize::from(marks)).min(4);
        ((marks != 0) & (run == marks)).then_some((lacking, usize::from(seat) == self.turn()))
    }

    /// The winners of a game in which each seat wins if it can, blocks the next if it must, and
    /// else moves at random. The moves stay on the board.
    pub fn play_out(&mut self, rng: &mut Rng) -> Seats {
        while !self.moves().is_empty() {
            if self.wins(self.turn()).next().is_some() {
                return Seats::only(self.turn());
            }
            let block = self.wins(self.seat_after(self.turn())).next();
            self.play(block.unwrap_or_else(|| self.safe_move(rng)));
        }
        Seats::NOBODY
    }

    /// A random move that uncovers no win, if there is one.
    fn safe_move(&self, rng: &mut Rng) -> Cell {
        let (before, after) = self.moves().split_at(rng.below(self.moves().len()));
        let mut cells = after.iter().chain(before).map(|&cell| Cell::from(cell));
        cells.find(|&cell| !self.uncovers_win(cell)).unwrap_or(after[0].into())
    }
}
