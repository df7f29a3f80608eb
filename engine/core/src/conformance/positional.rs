//! `positional/1`: the game that it promises must agree with the rules.

use noughts_sdk::{Cell, Move, Positional, Result, Seat, Seats, Shape, Standing};

use super::games::RandomGame;
use super::{Checker, require};

struct PromisedGame {
    promise: Positional,
    shape: Shape,
    owners: Vec<Option<Seat>>,
    free: Vec<bool>,
}

impl Checker<'_> {
    pub(super) fn check_positional(
        &mut self,
        promise: Positional,
        game: &RandomGame,
    ) -> Result<()> {
        let (first, seats) = (&game.samples[0].observed, self.game.seats());
        let mut promised = PromisedGame {
            promise,
            shape: *self.game.shape(),
            owners: first.view.cells.iter().map(|cell| cell.mark).collect(),
            free: first
                .view
                .cells
                .iter()
                .map(|cell| cell.mark.is_none() && !cell.blocked)
                .collect(),
        };
        let (mut standing, mut played) = (first.standing, 0);
        let differs =
            |what: &str| format!("`positional/1` promises another game: it has {what} here");
        for sample in &game.samples {
            self.go_to(game, sample);
            for &mv in &game.moves[played..sample.ply] {
                match standing {
                    Standing::Turn(seat) if promised.is_legal(mv as Cell) => {
                        standing = promised.claim(mv as Cell, seat, seats);
                    }
                    _ => require(false, || differs("other legal moves"))?,
                }
            }
            played = sample.ply;
            require(standing == sample.observed.standing, || differs("another turn or outcome"))?;
            let marks = sample.observed.view.cells.iter().map(|cell| cell.mark);
            require(marks.eq(promised.owners.iter().copied()), || differs("other marks"))?;
            let mut moves = sample.observed.moves.clone();
            moves.sort_unstable();
            let legal = (0..promised.free.len()).filter(|&cell| promised.is_legal(cell));
            let agree = moves.is_empty() || legal.map(|cell| cell as Move).eq(moves);
            require(agree, || differs("other legal moves"))?;
        }
        Ok(())
    }
}

impl PromisedGame {
    fn is_legal(&self, cell: Cell) -> bool {
        self.promise.allows(&self.shape, cell, |cell| self.free[cell])
    }

    fn claim(&mut self, cell: Cell, seat: Seat, seats: usize) -> Standing {
        (self.owners[cell], self.free[cell]) = (Some(seat), false);
        match self.promise.ends(&self.shape, cell, |cell| self.owners[cell] == Some(seat)) {
            true if self.promise.misere => Standing::Over(Seats::all(seats).without(seat)),
            true => Standing::Over(Seats::only(seat)),
            false if self.free.contains(&true) => Standing::Turn((seat + 1) % seats),
            false => Standing::Over(Seats::NOBODY),
        }
    }
}
