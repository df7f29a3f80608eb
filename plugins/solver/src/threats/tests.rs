//! A defence that is ruled out is never searched, so a mistake there would rarely change a value.

use std::sync::Arc;

use noughts_kernels::{Found, Limits};
use noughts_sdk::{Cell, Move, Options, Position, Rng, Search, Seats, Supervisor, Value};

use super::Sequences;
use crate::budget::Budget;
use crate::layout::layout_of;

struct Endless;

impl Supervisor for Endless {
    fn time_left(&self) -> f64 {
        f64::INFINITY
    }
}

fn assert_still_wins(mut position: Position, moves: &[Cell]) {
    let attacker = position.turn().unwrap();
    for (turn, &cell) in moves.iter().enumerate() {
        let legal = position.moves().unwrap();
        assert!(legal.contains(&(cell as Move)));
        for &reply in legal.iter().filter(|_| turn % 2 == 1) {
            position.play(reply).unwrap();
            assert!(position.outcome().is_none(), "{:?}", position.history());
            position.undo();
        }
        position.play(cell as Move).unwrap();
    }
    assert_eq!(position.outcome().unwrap().winners, Seats::only(attacker));
}

#[test]
fn a_forcing_win_survives_every_move_that_is_not_called_a_defence() {
    let options = Options::default().with("size", Value::Integers(vec![4, 4, 4]));
    let game = noughts_grid::plugin().create_game(2, &options, None, &|_, _| Ok(0)).unwrap();
    let search = Search { seed: 0, nodes: None, threads: 1, memory: 1 << 20, supervisor: &Endless };
    let (budget, mut rng, mut long_wins) = (Budget::new(&search), Rng(5), 0);
    let layout = layout_of(&Position::start(&game).unwrap(), &search).unwrap().unwrap();
    let mut sequences = Sequences::new(Arc::new(layout));
    while long_wins < 100 {
        let mut position = Position::start(&game).unwrap();
        let length = 8 + rng.below(8);
        while position.history().len() < length && position.turn().is_some() {
            let moves = position.moves().unwrap();
            position.play(moves[rng.below(moves.len())]).unwrap();
        }
        sequences.board.load(&position);
        let mut find = |side, threats| {
            let limits = Limits { threats, jumps: 2 };
            budget
                .alone(u64::MAX, |allowance| sequences.find(side, limits, 200, allowance))
                .unwrap()
        };
        if position.turn().is_none()
            || find(0, 0) == Some(Found::Win)
            || find(1, 20) != Some(Found::Win)
        {
            continue;
        }
        long_wins += usize::from(sequences.search.moves.len() >= 7);
        let mut defences = Vec::new();
        sequences.search.defences(&mut sequences.board, |cell| defences.push(cell as Move));
        for mv in position.moves().unwrap().into_iter().filter(|mv| !defences.contains(mv)) {
            let mut after = position.clone();
            after.play(mv).unwrap();
            assert_still_wins(after, &sequences.search.moves);
        }
    }
}
