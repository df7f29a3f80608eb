//! Measures the crates `board-game` and `connect-four-ai`.

mod timing;

use std::hint::black_box;

use board_game::ai::mcts::mcts_build_tree;
use board_game::board::AltBoard;
use board_game::games::{connect4::Connect4, sttt::STTTBoard, ttt::TTTBoard};
use connect_four_ai::{Position, Solver};
use rand::SeedableRng;
use rand::rngs::SmallRng;

fn print_rates<B: AltBoard + Default>(name: &str) {
    let (start, mut rng) = (B::default(), SmallRng::seed_from_u64(1));
    let playouts = timing::rate(|| {
        for _ in 0..1000 {
            let mut board = start.clone();
            while board.play_random_available_move(&mut rng).is_ok() {}
            black_box(board.outcome());
        }
        1000
    });
    let simulations =
        timing::rate(|| mcts_build_tree(&start, 10_000, 2.0, &mut rng)[0].visits as u64);
    println!("{name} {playouts} {simulations}");
}

/// Reads a game a line, as columns from 1, and prints its exact score for the mover.
fn solve() {
    let mut solver = Solver::empty();
    for line in std::io::stdin().lines() {
        let position = Position::from_moves(&line.unwrap().replace(' ', "")).unwrap();
        println!("{}", solver.solve(&position));
    }
}

fn main() {
    if std::env::args().any(|argument| argument == "solve") {
        return solve();
    }
    print_rates::<TTTBoard>("3x3");
    print_rates::<Connect4>("connect4");
    print_rates::<STTTBoard>("ultimate");
}
