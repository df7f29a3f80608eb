//! How soon a game is won, against minimax.

use std::collections::HashMap;

use noughts_sdk::{Position, Proof, Search, Seat, Seats};
use noughts_solver::Solver;

const NEVER: usize = 1000;

/// The fewest of the `counted` seats' moves in which `seat` can force a win.
struct Soonest {
    seat: Seat,
    counted: Seats,
    known: HashMap<Vec<u8>, usize>,
}

impl Soonest {
    fn of(&mut self, position: &mut Position) -> usize {
        let Some(mover) = position.turn() else {
            let has_won = position.outcome().unwrap().winners == Seats::only(self.seat);
            return if has_won { 0 } else { NEVER };
        };
        let key = [position.key(), &position.moves_left().to_le_bytes()].concat();
        if let Some(&moves) = self.known.get(&key).filter(|_| !position.game().repeats()) {
            return moves;
        }
        let is_own = mover == self.seat;
        let all = position.moves().unwrap().into_iter().map(|mv| self.after(position, mv));
        let moves = if is_own { all.min() } else { all.max() }.unwrap();
        self.known.insert(key, moves);
        moves
    }

    fn after(&mut self, position: &mut Position, mv: u32) -> usize {
        let counts = self.counted.contains(position.turn().unwrap());
        position.play(mv).unwrap();
        let moves = self.of(position) + usize::from(counts);
        position.undo();
        moves.min(NEVER)
    }
}

pub fn check(
    solver: &mut Solver,
    position: &mut Position,
    search: &Search,
    game: &dyn std::fmt::Debug,
) {
    let (case, mover) =
        (format!("{game:?} after {:?}", position.history()), position.turn().unwrap());
    for seat in 0..2 {
        let mut both = Soonest { seat, counted: Seats::all(2), known: HashMap::new() };
        let mut own = Soonest { seat, counted: Seats::only(seat), known: HashMap::new() };
        if let moves @ ..NEVER = both.of(position) {
            let proof = if seat == mover { Proof::Win } else { Proof::Loss };
            let length = solver.length(position, proof, search).unwrap().expect(&case);
            assert_eq!([length.moves, both.after(position, length.best)], [moves; 2], "{case}");
        }
        for moves in [3, 1, 5, 2, 4, 30] {
            let within = solver.wins_within(position, seat, moves.try_into().unwrap(), search);
            let within = within.unwrap().expect(&case);
            assert_eq!(within.wins, own.of(position) <= moves, "{seat} in {moves}: {case}");
            let is_kept = (own.after(position, within.best) <= moves) == within.wins;
            assert!(is_kept || within.wins != (seat == mover), "{seat} in {moves}: {case}");
        }
    }
}
