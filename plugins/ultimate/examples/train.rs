//! Teaches the network by self-play, from random weights, and writes `src/weights.bin`.
//!
//! `cargo run --release -p noughts-ultimate --example train` takes about five minutes.
#![allow(dead_code, reason = "the rules use the rest of these modules")]

#[path = "../src/boards.rs"]
mod boards;
#[path = "../src/network.rs"]
mod network;
#[path = "../src/squares.rs"]
mod squares;

use boards::Boards;
use network::{Layer, Network, OUTPUTS, SCALE, WIDTH, each_input};
use noughts_sdk::{Rng, Standing, State};

const GAMES: u32 = 1_500_000;
const FIRST_RATE: f32 = 0.012;
/// One move in this many is random.
const EXPLORING: usize = 14;
/// How much of a position's target comes from later in its game.
const LAMBDA: f32 = 0.6;
const MAX_WEIGHT: f32 = i8::MAX as f32 / SCALE;

type Words = [u64; boards::STATE_SIZE / 8];

fn read(words: &Words) -> Boards<'_> {
    Boards::of(State::from_words(words))
}

/// A position, what its best move seems worth, and whether that was the one played.
type Step = (Words, [f32; 2], bool);

/// What [`Network::judge`] says, as the other seat sees it.
fn turned([lead, draw]: [f32; 2]) -> [f32; 2] {
    [-lead, draw]
}

fn play(network: &Network, rng: &mut Rng) -> Vec<Step> {
    let (mut position, mut steps, mut choices) = (Words::default(), Vec::new(), Vec::new());
    while let Standing::Turn(_) = read(&position).standing() {
        choices.clear();
        for board in squares::members(read(&position).allowed()) {
            for square in squares::members(read(&position).free(board)) {
                let mut next = position;
                boards::play(State::from_words_mut(&mut next), board, square);
                let worth = match read(&next).standing() {
                    Standing::Over(winners) if winners.is_empty() => [0.0, 1.0],
                    Standing::Over(_) => [1.0, -1.0],
                    Standing::Turn(_) => turned(network.judge(read(&next))),
                };
                choices.push((worth, next));
            }
        }
        let best = *choices.iter().max_by(|a, b| a.0[0].total_cmp(&b.0[0])).expect("a move");
        let explores = steps.len() < 2 || rng.below(EXPLORING) == 0;
        steps.push((position, best.0, !explores));
        position = if explores { choices[rng.below(choices.len())].1 } else { best.1 };
    }
    steps
}

/// One step of gradient descent on the squared error.
fn learn(network: &mut Network, boards: Boards, targets: [f32; 2], rate: f32) {
    let nudge = |row: &mut Layer, changes: &Layer| {
        for (weight, change) in row.iter_mut().zip(changes) {
            *weight = (*weight + change).clamp(-MAX_WEIGHT, MAX_WEIGHT);
        }
    };
    let (hidden, mut inner) = (network.hidden(boards), [0.0; WIDTH]);
    // The lead matters more than the chance of a draw.
    for ((output, target), rate) in OUTPUTS.into_iter().zip(targets).zip([rate, rate / 3.0]) {
        let result = network.result(&hidden, output);
        let push = rate * (target - result) * (1.0 - result * result).powf(1.5);
        for (at, change) in inner.iter_mut().enumerate() {
            *change += if hidden[at] > 0.0 { push * network.rows[output][at] } else { 0.0 };
        }
        nudge(&mut network.rows[output], &hidden.map(|value| value * push / 8.0));
    }
    each_input(boards, |input| nudge(&mut network.rows[input], &inner));
}

fn main() -> std::io::Result<()> {
    let noise = |at: usize| Rng::derived(0, at as u64).below(1001) as f32 / 1000.0 - 0.5;
    let (mut network, mut rng) = (Network::new(|at| noise(at) / 10.0), Rng(1));
    for (output, bit) in OUTPUTS.into_iter().zip([1, 2]) {
        network.rows[output] = std::array::from_fn(|at| if at & bit == 0 { 0.4 } else { -0.4 });
    }
    for game in 0..GAMES {
        let (rate, mut later) = (FIRST_RATE * (1.0 - game as f32 / GAMES as f32), None);
        for (position, worth, was_played) in play(&network, &mut rng).into_iter().rev() {
            let outlook = later.filter(|_| was_played).map_or(worth, turned);
            let target = [0, 1].map(|at| (1.0 - LAMBDA) * worth[at] + LAMBDA * outlook[at]);
            learn(&mut network, read(&position), target, rate);
            later = Some(target);
        }
    }
    let byte = |weight: &f32| (weight * SCALE).round() as i8 as u8;
    let bytes: Vec<_> = network.rows.as_flattened().iter().map(byte).collect();
    std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/weights.bin"), bytes)
}
