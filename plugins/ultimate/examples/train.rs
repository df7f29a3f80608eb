//! Teaches the network by self-play, from random weights, and writes `src/weights.bin`.
//!
//! `cargo run --release -p noughts-ultimate --example train` takes about seven minutes.
#![allow(dead_code, reason = "the rules use the rest of these modules")]

#[path = "../src/boards.rs"]
mod boards;
#[path = "../src/network.rs"]
mod network;
#[path = "../src/squares.rs"]
mod squares;

use boards::Boards;
use network::{Network, OUTPUT, SCALE, each_input};
use noughts_sdk::{Rng, Standing, State};

const GAMES: u32 = 2_000_000;
const FIRST_RATE: f32 = 0.012;
/// One move in this many is random.
const EXPLORING: usize = 14;
/// How much of a position's target comes from later in its game.
const LAMBDA: f32 = 0.6;
const HEAVIEST: f32 = i8::MAX as f32 / SCALE;

type Words = [u64; boards::STATE_SIZE / 8];

fn read(words: &Words) -> Boards<'_> {
    Boards::of(State::from_words(words))
}

/// A position, what its best move seems worth, and whether that was the one played.
type Step = (Words, f32, bool);

fn play(network: &Network, rng: &mut Rng) -> Vec<Step> {
    let (mut position, mut steps, mut choices) = (Words::default(), Vec::new(), Vec::new());
    while let Standing::Turn(mover) = read(&position).standing() {
        choices.clear();
        for board in squares::members(read(&position).allowed()) {
            for square in squares::members(read(&position).free(board)) {
                let mut next = position;
                boards::play(State::from_words_mut(&mut next), board, square);
                let worth = match read(&next).standing() {
                    Standing::Over(winners) => winners.score(mover) as f32,
                    Standing::Turn(_) => -network.estimate(read(&next)),
                };
                choices.push((worth, next));
            }
        }
        let best = *choices.iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("a move");
        let explores = steps.len() < 2 || rng.below(EXPLORING) == 0;
        steps.push((position, best.0, !explores));
        position = if explores { choices[rng.below(choices.len())].1 } else { best.1 };
    }
    steps
}

/// One step of gradient descent on the squared error.
fn learn(network: &mut Network, boards: Boards, target: f32, rate: f32) {
    let hidden = network.hidden(boards);
    let result = network.result(&hidden);
    let push = rate * (target - result) * (1.0 - result * result).powf(1.5);
    let weights = network.rows[OUTPUT];
    let inner = std::array::from_fn(|at| if hidden[at] > 0.0 { push * weights[at] } else { 0.0 });
    let mut nudge = |row: usize, changes: &network::Layer| {
        for (weight, change) in network.rows[row].iter_mut().zip(changes) {
            *weight = (*weight + change).clamp(-HEAVIEST, HEAVIEST);
        }
    };
    each_input(boards, |input| nudge(input, &inner));
    nudge(OUTPUT, &hidden.map(|value| value * push / 8.0));
}

fn main() -> std::io::Result<()> {
    let noise = |at: usize| Rng::derived(0, at as u64).below(1001) as f32 / 1000.0 - 0.5;
    let (mut network, mut rng) = (Network::new(|at| noise(at) / 10.0), Rng(1));
    network.rows[OUTPUT] = std::array::from_fn(|at| if at % 2 == 0 { 0.4 } else { -0.4 });
    for game in 0..GAMES {
        let (rate, mut later) = (FIRST_RATE * (1.0 - game as f32 / GAMES as f32), None::<f32>);
        for (position, worth, was_played) in play(&network, &mut rng).into_iter().rev() {
            let outlook = later.filter(|_| was_played).map_or(worth, |later| -later);
            let target = (1.0 - LAMBDA) * worth + LAMBDA * outlook;
            learn(&mut network, read(&position), target, rate);
            later = Some(target);
        }
    }
    let byte = |weight: &f32| (weight * SCALE).round() as i8 as u8;
    let bytes: Vec<_> = network.rows.as_flattened().iter().map(byte).collect();
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/weights.bin"), bytes)
}
