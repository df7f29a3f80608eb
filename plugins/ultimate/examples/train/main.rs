//! Teaches the network by self-play, from random weights, and writes `src/weights.bin` after each
//! round. One thread plays a round of games while the other learns from the rounds before.
//!
//! `cargo run --release -p noughts-ultimate --example train` gives the same weights every time. It
//! takes about an hour on two cores with `RUSTFLAGS=-Ctarget-cpu=native`.
#![allow(dead_code, reason = "the rules use the rest of these modules")]

#[path = "../../src/boards.rs"]
mod boards;
#[path = "../../src/head.rs"]
mod head;
#[path = "../../src/inputs.rs"]
mod inputs;
mod learner;
#[path = "../../src/network.rs"]
mod network;
mod player;
#[path = "../../src/squares.rs"]
mod squares;

use std::array::from_fn;
use std::collections::VecDeque;

use learner::Learner;
use noughts_sdk::Rng;
use player::{Judged, Player};

const ROUNDS: usize = 1800;
const POSITIONS_PER_ROUND: usize = 100_000;
const POSITIONS_COUNTED: usize = 30_000;
const STEPS_PER_ROUND: usize = 704_000;
const ROUNDS_KEPT: usize = 100;
const FIRST_RATE: f32 = 0.003;
/// So many examples are read at once, so that the waits for memory overlap.
const READ_AHEAD: usize = 32;

/// Gives the mean squared error of the lead, unless there is nothing to learn from yet.
fn study(
    learner: &mut Learner,
    rounds: &VecDeque<Vec<Judged>>,
    rate: f32,
    rng: &mut Rng,
) -> Option<f32> {
    learner.count_inputs(&rounds.front()?[..POSITIONS_COUNTED]);
    let mut error = 0.0;
    for _ in 0..STEPS_PER_ROUND / READ_AHEAD {
        let examples: [Judged; READ_AHEAD] =
            from_fn(|_| rounds[rng.below(rounds.len())][rng.below(POSITIONS_PER_ROUND)]);
        error += examples.iter().map(|example| learner.learn(example, rate)).sum::<f32>();
    }
    Some(error / STEPS_PER_ROUND as f32)
}

fn main() -> std::io::Result<()> {
    let (mut rng, mut rounds) = (Rng(1), VecDeque::new());
    let mut learner = Learner::new(&mut rng);
    for round in 0..ROUNDS {
        let rate = FIRST_RATE * (1.0 - round as f32 / ROUNDS as f32);
        let (weights, mut examples) = (learner.weights(), Vec::new());
        let error = std::thread::scope(|scope| {
            scope.spawn(|| {
                let (mut player, mut rng) = (Player::new(&weights), Rng::derived(1, round as u64));
                while examples.len() < POSITIONS_PER_ROUND {
                    player.play_game(&mut rng, &mut examples);
                }
            });
            study(&mut learner, &rounds, rate, &mut rng)
        });
        if let Some(error) = error {
            eprintln!("Round {} of {ROUNDS}: the mean squared error is {error:.4}.", round + 1);
        }
        // The first rounds are badly played, so they are dropped sooner.
        rounds.push_front(examples);
        rounds.truncate(ROUNDS_KEPT.min(1 + round / 3));
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/weights.bin"), learner.weights())?;
    }
    Ok(())
}
