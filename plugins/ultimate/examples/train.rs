//! Teaches the network by self-play, from random weights, and writes `src/weights.bin`. One thread
//! plays a round of games while the other learns from the rounds before.
//!
//! `cargo run --release -p noughts-ultimate --example train` gives the same weights every time. It
//! takes about 25 minutes of CPU time with `RUSTFLAGS=-Ctarget-cpu=native`.
#![allow(dead_code, reason = "the rules use the rest of these modules")]

#[path = "../src/boards.rs"]
mod boards;
#[path = "../src/inputs.rs"]
mod inputs;
#[path = "../src/network.rs"]
mod network;
#[path = "../src/squares.rs"]
mod squares;

use std::array::from_fn;
use std::collections::VecDeque;

use boards::Boards;
use inputs::{BIAS, INPUTS};
use network::{Cache, MAX_SUM, Network, SCALE, UNITS, squashed};
use noughts_sdk::{Rng, Standing, State};

const ROUNDS: usize = 220;
const POSITIONS_PER_ROUND: usize = 100_000;
const STEPS_PER_ROUND: usize = 700_000;
const ROUNDS_KEPT: usize = 60;
const FIRST_RATE: f32 = 0.003;
/// The search follows this many of the best moves, if they seem within this much of the very best.
const BRANCHES: usize = 3;
const MARGIN: f32 = 0.15;
const DEPTH: u32 = 3;
/// The first moves of a game are random, and then one in so many.
const RANDOM_MOVES: usize = 4;
const EXPLORING: usize = 16;
/// How much of a position's target comes from later in its game.
const LAMBDA: f32 = 0.7;
const MAX_WEIGHT: f32 = i8::MAX as f32 / SCALE;

type Words = [u64; boards::STATE_SIZE / 8];
/// A position, and what [`Network::judge`] does or should say of it.
type Judged = (Words, [f32; 2]);

fn read(words: &Words) -> Boards<'_> {
    Boards::of(State::from_words(words))
}

/// As the other seat sees it.
fn turned([lead, draw]: [f32; 2]) -> [f32; 2] {
    [-lead, draw]
}

struct Player {
    network: Network,
    cache: Cache,
}

impl Player {
    /// The position after each move, with what it seems worth to the mover.
    fn choices(&mut self, position: &Words) -> Vec<Judged> {
        let mut choices = Vec::with_capacity(9);
        for board in squares::members(read(position).allowed()) {
            for square in squares::members(read(position).free(board)) {
                let mut next = *position;
                boards::play(State::from_words_mut(&mut next), board, square);
                let worth = match read(&next).standing() {
                    Standing::Over(winners) if winners.is_empty() => [0.0, 1.0],
                    Standing::Over(_) => [1.0, -1.0],
                    Standing::Turn(_) => turned(self.network.judge(read(&next), &mut self.cache)),
                };
                choices.push((next, worth));
            }
        }
        choices
    }

    /// The best choice, by alpha-beta.
    fn search(&mut self, position: &Words, depth: u32, alpha: f32, beta: f32) -> Judged {
        let mut choices = self.choices(position);
        choices.sort_by(|a, b| b.1[0].total_cmp(&a.1[0]));
        let (mut best, least) = ((choices[0].0, [-2.0; 2]), choices[0].1[0] - MARGIN);
        for (next, mut worth) in choices.into_iter().take(BRANCHES).filter(|it| it.1[0] >= least) {
            if depth > 1 && read(&next).allowed() != 0 {
                worth = turned(self.search(&next, depth - 1, -beta, -alpha.max(best.1[0])).1);
            }
            if worth[0] > best.1[0] {
                best = (next, worth);
            }
            if best.1[0] >= beta {
                break;
            }
        }
        best
    }

    fn play_game(&mut self, rng: &mut Rng, examples: &mut Vec<Judged>) {
        let (mut position, mut steps) = (Words::default(), Vec::new());
        while read(&position).allowed() != 0 {
            let (mut next, worth) = self.search(&position, DEPTH, -1.0, 1.0);
            let explores = steps.len() < RANDOM_MOVES || rng.below(EXPLORING) == 0;
            if explores {
                let choices = self.choices(&position);
                next = choices[rng.below(choices.len())].0;
            }
            steps.push((std::mem::replace(&mut position, next), worth, explores));
        }
        let mut later = None;
        for (position, worth, explored) in steps.into_iter().rev() {
            let outlook = later.filter(|_| !explored).map_or(worth, turned);
            let target = from_fn(|at| (1.0 - LAMBDA) * worth[at] + LAMBDA * outlook[at]);
            examples.push((position, target));
            later = Some(target);
        }
    }
}

type Row = [f32; UNITS];

fn add(sums: &mut Row, row: &Row) {
    sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += weight);
}

struct Learner {
    rows: Vec<Row>,
    /// For each input, its row under each way to turn the board.
    images: Vec<[u16; 8]>,
    active: Vec<[u16; 8]>,
}

impl Learner {
    fn new(rng: &mut Rng) -> Self {
        let mut noise = |_| (rng.below(1001) as f32 - 500.0) / 20_000.0;
        let mut rows: Vec<Row> = (0..INPUTS + 2).map(|_| from_fn(&mut noise)).collect();
        rows[BIAS] = [0.3; UNITS];
        for (row, bit) in [(INPUTS, 1), (INPUTS + 1, 2)] {
            rows[row] = from_fn(|unit| if unit & bit == 0 { 0.1 } else { -0.1 });
        }
        let images = (0..INPUTS).map(|it| from_fn(|way| inputs::turned(it, way) as u16)).collect();
        Self { rows, images, active: Vec::new() }
    }

    /// One step of gradient descent. Gives the squared error of the lead.
    fn learn(&mut self, (position, targets): &Judged, rate: f32) -> f32 {
        let Self { rows, images, active } = self;
        active.clear();
        inputs::each_part(read(position), |_, _, part| {
            part(&mut |input| active.push(images[input]))
        });
        let most = f32::from(MAX_SUM) / SCALE;
        let hidden: [Row; 8] = from_fn(|way| {
            let mut sums = [0.0; UNITS];
            active.iter().for_each(|images| add(&mut sums, &rows[usize::from(images[way])]));
            sums.map(|sum| sum.clamp(0.0, most))
        });
        let squares: Row = from_fn(|unit| hidden.iter().map(|way| way[unit] * way[unit]).sum());
        let (mut pulls, mut errors) = ([0.0; UNITS], [0.0; 2]);
        // The lead matters more than the chance of a draw.
        for (at, rate) in [rate, rate / 2.0].into_iter().enumerate() {
            let weights = &mut rows[INPUTS + at];
            let result = squashed(weights.iter().zip(squares).map(|(a, b)| a * b).sum());
            errors[at] = targets[at] - result;
            let push = rate * errors[at] * (1.0 - result * result).max(0.1);
            add(&mut pulls, &weights.map(|weight| 2.0 * push * weight));
            add(weights, &squares.map(|square| push * square / 32.0));
        }
        for (way, sums) in hidden.iter().enumerate() {
            let changes = from_fn(|at| if sums[at] < most { pulls[at] * sums[at] } else { 0.0 });
            active.iter().for_each(|images| add(&mut rows[usize::from(images[way])], &changes));
        }
        errors[0] * errors[0]
    }

    /// Brings the weights into the range of a byte, and gives those bytes.
    fn weights(&mut self) -> Vec<[u8; UNITS]> {
        let weights = self.rows.as_flattened_mut().iter_mut();
        weights.for_each(|weight| *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
        self.rows.iter().map(|row| row.map(|it| (it * SCALE).round() as i8 as u8)).collect()
    }
}

fn main() -> std::io::Result<()> {
    let (mut rng, mut rounds) = (Rng(1), VecDeque::<Vec<Judged>>::new());
    let mut learner = Learner::new(&mut rng);
    for round in 0..ROUNDS {
        let rate = FIRST_RATE * (1.0 - round as f32 / ROUNDS as f32);
        let mut player =
            Player { network: Network::new(&learner.weights()), cache: Cache::default() };
        let (mut examples, mut error) = (Vec::new(), 0.0);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                let mut rng = Rng::derived(1, round as u64);
                while examples.len() < POSITIONS_PER_ROUND {
                    player.play_game(&mut rng, &mut examples);
                }
            });
            for _ in (0..STEPS_PER_ROUND).filter(|_| !rounds.is_empty()) {
                let example = &rounds[rng.below(rounds.len())][rng.below(POSITIONS_PER_ROUND)];
                error += learner.learn(example, rate) / STEPS_PER_ROUND as f32;
            }
        });
        eprintln!("Round {} of {ROUNDS}: the mean squared error is {error:.4}.", round + 1);
        // The first rounds are badly played, so they are dropped sooner.
        rounds.push_front(examples);
        rounds.truncate(ROUNDS_KEPT.min(1 + round / 3));
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/weights.bin");
    std::fs::write(path, learner.weights().as_flattened())
}
