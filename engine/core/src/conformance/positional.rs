//! `positional/1`: a naive referee for the game that it promises must agree with the rules.

use noughts_sdk::{Cell, Direction, Move, Positional, Result, Seat, Seats, Shape, Standing};

use super::games::RandomGame;
use super::{Exam, require};

struct Referee {
    promise: Positional,
    shape: Shape,
    owners: Vec<Option<Seat>>,
    free: Vec<bool>,
}

impl Exam<'_> {
    pub(super) fn check_positional(
        &mut self,
        promise: Positional,
        game: &RandomGame,
    ) -> Result<()> {
        let (first, seats) = (&game.stops[0].sight, self.game.seats());
        let mut referee = Referee {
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
        for stop in &game.stops {
            self.go_to(game, stop);
            for &mv in &game.moves[played..stop.ply] {
                match standing {
                    Standing::Turn(seat) if referee.is_legal(mv as Cell) => {
                        standing = referee.claim(mv as Cell, seat, seats);
                    }
                    _ => require(false, || differs("other legal moves"))?,
                }
            }
            played = stop.ply;
            require(standing == stop.sight.standing, || differs("another turn or outcome"))?;
            let marks = stop.sight.view.cells.iter().map(|cell| cell.mark);
            require(marks.eq(referee.owners.iter().copied()), || differs("other marks"))?;
            let mut moves = stop.sight.moves.clone();
            moves.sort_unstable();
            let legal = (0..referee.free.len()).filter(|&cell| referee.is_legal(cell));
            let agree = moves.is_empty() || legal.map(|cell| cell as Move).eq(moves);
            require(agree, || differs("other legal moves"))?;
        }
        Ok(())
    }
}

impl Referee {
    fn is_legal(&self, cell: Cell) -> bool {
        let (columns, rows) = self.shape.board();
        let mut below = (1..rows - cell / columns % rows).map(|steps| cell + steps * columns);
        self.free.get(cell) == Some(&true)
            && !(self.promise.gravity && below.any(|cell| self.free[cell]))
    }

    fn claim(&mut self, cell: Cell, seat: Seat, seats: usize) -> Standing {
        (self.owners[cell], self.free[cell]) = (Some(seat), false);
        let Positional { length, exact, misere, .. } = self.promise;
        let mut runs =
            self.shape.directions().into_iter().map(|direction| self.run(cell, direction));
        match runs.any(|run| run == length || run > length && !exact) {
            true if misere => Standing::Over(Seats::all(seats).without(seat)),
            true => Standing::Over(Seats::only(seat)),
            false if self.free.contains(&true) => Standing::Turn((seat + 1) % seats),
            false => Standing::Over(Seats::NOBODY),
        }
    }

    /// How many different cells the run through `cell` has.
    fn run(&self, cell: Cell, direction: Direction) -> usize {
        let longest = self.shape.longest_run(direction, self.promise.wrap);
        let reach = |direction| {
            let next = |&at: &Cell| self.shape.step(at, direction, self.promise.wrap);
            let onward = std::iter::successors(next(&cell), next).take(longest);
            onward.take_while(|&other| self.owners[other] == self.owners[cell]).count()
        };
        (1 + reach(direction) + reach(direction.map(|step| -step))).min(longest)
    }
}
