//! Wins by threats alone, replayed under the real rules.

use noughts_sdk::{Move, Position, Rng, Search, Seats};
use noughts_solver::Solver;

use crate::support::{Grid, play_on, unlimited, wins_at_once};

/// Each threat must be real: any reply but the one given loses at once, and none wins.
fn replay(mut position: Position, moves: &[Move], rng: &mut Rng) {
    let winner = position.turn().unwrap();
    for (turn, &mv) in moves.iter().enumerate() {
        let legal = position.moves().unwrap();
        assert!(legal.contains(&mv));
        if turn % 2 == 1 {
            assert!(!legal.iter().any(|&reply| wins_at_once(&mut position, reply)));
            let other = legal[rng.below(legal.len())];
            position.play(other).unwrap();
            assert!(other == mv || wins_at_once(&mut position, mv));
            position.undo();
        }
        position.play(mv).unwrap();
    }
    assert_eq!(position.outcome().unwrap().winners, Seats::only(winner));
}

#[test]
fn forcing_wins_hold_on_boards_of_every_size() {
    let mut rng = Rng(3);
    for (grid, games, at_least) in [
        (Grid::new(&[4, 4, 4], 4, &[]), 30, 11),
        (Grid::new(&[4, 4, 4, 4], 4, &[]), 10, 11),
        (Grid::new(&[15, 15], 5, &[]), 10, 9),
        (Grid::new(&[9, 9], 5, &["exact"]), 30, 7),
        (Grid::new(&[7, 7], 4, &["exact", "wrap"]), 30, 7),
        (Grid::new(&[9, 9, 9], 5, &[]), 3, 5),
    ] {
        let (mut solver, mut longest) = (Solver::new(grid.start().game()).unwrap(), 0);
        let search = Search { nodes: Some(2000), ..unlimited() };
        for _ in 0..games {
            let (mut position, mut wins) = (grid.start(), 0);
            while wins < 12 && play_on(&mut position, &mut rng) {
                let forcing = solver.forcing_win(&position, &search).unwrap();
                assert!(forcing.nodes <= 2000);
                if !forcing.moves.is_empty() {
                    replay(position.clone(), &forcing.moves, &mut rng);
                    (longest, wins) = (longest.max(forcing.moves.len()), wins + 1);
                    // A short win would stay on the board and hide the long ones.
                    position.undo();
                    position.undo();
                }
            }
        }
        assert!(longest >= at_least, "{grid:?}: {longest}");
    }
}

#[test]
fn the_other_seats_threat_is_found_too() {
    let mut position = Grid::new(&[15, 15], 5, &[]).start();
    [110, 0, 111, 30, 112].into_iter().for_each(|cell| position.play(cell).unwrap());
    let mut solver = Solver::new(position.game()).unwrap();
    assert!(solver.forcing_win(&position, &unlimited()).unwrap().moves.is_empty());
    let threat = solver.forcing_threat(&position, &unlimited()).unwrap().moves;
    assert!(threat.len() == 3 && [109, 113].contains(&threat[0]), "{threat:?}");
}
