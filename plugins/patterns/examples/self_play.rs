//! Teaches the network by self-play at five in a row, from random weights, and writes `src/weights.bin`.
//!
//! `cargo run --release -p noughts-patterns --example self_play` takes about six minutes on two cores.
#![allow(dead_code, reason = "the strategy uses the rest of these modules")]

#[path = "../src/board.rs"]
mod board;
#[path = "../src/network.rs"]
mod network;
#[path = "../src/pattern.rs"]
mod pattern;
#[path = "../src/search.rs"]
mod search;
#[path = "../src/shapes.rs"]
mod shapes;
#[path = "../src/table.rs"]
mod table;
#[path = "../src/tactics.rs"]
mod tactics;
#[path = "../src/team.rs"]
mod team;

use std::array::from_fn;
use std::collections::{BTreeMap, VecDeque};

use board::Board;
use network::{
    BIAS, BOTH_LEVELS, LEAK, MoveFacts, Network, OUTPUT, PARTS, RATINGS, SCALE, UNIT, WEIGHTS,
    WIDTH, parts,
};
use noughts_sdk::{Rng, Search, Supervisor};
use pattern::LEVELS;
use search::Searcher;
use shapes::Rule;
use table::Table;
use tactics::Standing;

const ROUNDS: usize = 160;
/// Games are played on this many threads, however many cores there are, so that the result is the same.
const THREADS: usize = 2;
const POSITIONS_PER_THREAD: usize = 2000;
/// For a move, in the first round and in the last.
const NODES: [f32; 2] = [100.0, 1500.0];
const MAX_MOVES: usize = 120;
/// One move in this many is drawn by its rating, so that the network sees mistakes too.
const EXPLORING: usize = 8;
/// How much of a position's target comes from later in its game.
const LAMBDA: f32 = 0.7;
const BATCH: usize = 256;
const BATCHES_PER_ROUND: usize = 120;
const FIRST_RATE: f32 = 0.004;

struct Sample {
    /// Rows of the network, each with how often it is an input.
    inputs: Vec<(u16, u16)>,
    /// The mover's chances.
    target: f32,
    /// The best comes first. There are none if all lose.
    moves: Vec<MoveFacts>,
}

struct Endless;

impl Supervisor for Endless {
    fn time_left(&self) -> f64 {
        f64::INFINITY
    }
}

fn chances(score: f32) -> f32 {
    1.0 / (1.0 + (-score).exp())
}

fn fraction(rng: &mut Rng) -> f32 {
    (rng.below(1 << 20) as f32 + 0.5) / (1 << 20) as f32
}

fn inputs(board: &Board) -> Vec<(u16, u16)> {
    let mut counts = BTreeMap::new();
    for cell in 0..board.coords.len() {
        let [own, theirs] = [board.turn(), 1 - board.turn()].map(|seat| board.pattern(cell, seat));
        let levels = (own.level() > 0 && theirs.level() > 0)
            .then(|| BOTH_LEVELS + own.level() * LEVELS + theirs.level());
        for row in parts(own.kind()).chain(parts(theirs.kind()).map(|it| PARTS + it)).chain(levels)
        {
            *counts.entry(row as u16).or_default() += 1;
        }
    }
    counts.into_iter().chain([(BIAS as u16, 1)]).collect()
}

/// A few marks close together, anywhere on the board.
fn open(board: &mut Board, size: usize, rng: &mut Rng) {
    let (marks, room) = (2 + rng.below(7), 4 + rng.below(5));
    let corner = rng.below(size - room + 1) * size + rng.below(size - room + 1);
    while board.ply() < marks {
        let cell = corner + rng.below(room) * size + rng.below(room);
        if board.is_free(cell) {
            board.play(cell);
        }
    }
}

fn play(
    board: &mut Board,
    network: &Network,
    table: &mut Table,
    nodes: u64,
    rng: &mut Rng,
) -> Vec<Sample> {
    // Each sample, its mover, and whether its best move was played.
    let (mut steps, team) = (Vec::new(), team::Team::of(1));
    let search =
        Search { seed: 0, nodes: Some(nodes), threads: 1, memory: 1 << 20, supervisor: &Endless };
    while board.ply() < MAX_MOVES {
        let mut cells = Vec::new();
        match board.standing() {
            Standing::Block(cell) => {
                board.play(cell);
                continue;
            }
            Standing::Open => board.sensible_moves(|cell| cells.push(cell)),
            Standing::Won(_) | Standing::Lost(_) => break,
        }
        if cells.is_empty() {
            break;
        }
        table.prepare(1 << 16, search.memory);
        let best =
            Searcher::new(board, network, table, search.meter(), &team).choose(&cells, |_, _| ());
        cells.sort_by_key(|&cell| cell != best.cell);
        let mut moves: Vec<_> = cells.iter().copied().map(board.facts()).collect();
        // The highest of these is a draw by the odds, made a little more even.
        let noisy = moves
            .iter()
            .map(|it| network.rate(it) as f32 / UNIT - 1.3 * (-fraction(rng).ln()).ln());
        let drawn =
            noisy.zip(&cells).max_by(|a, b| a.0.total_cmp(&b.0)).map_or(best.cell, |it| *it.1);
        let is_decided = search::is_decided(best.score);
        let cell = if rng.below(EXPLORING) == 0 && !is_decided { drawn } else { best.cell };
        if is_decided && best.score < 0 {
            moves.clear();
        }
        let sample =
            Sample { inputs: inputs(board), target: chances(best.score as f32 / UNIT), moves };
        steps.push((sample, board.turn(), cell == best.cell));
        board.play(cell);
    }
    for index in (1..steps.len()).rev() {
        let (later, mover) = (steps[index].0.target, steps[index].1);
        if let (sample, seat, true) = &mut steps[index - 1] {
            sample.target +=
                LAMBDA * (if *seat == mover { later } else { 1.0 - later } - sample.target);
        }
    }
    steps.into_iter().map(|step| step.0).collect()
}

fn play_round(network: &Network, nodes: u64, mut rng: Rng) -> Vec<Sample> {
    let rule = Rule { length: 5, ..Rule::default() };
    let mut boards =
        [15, 20].map(|size| (size, Board::new(rule, (size, size), &vec![false; size * size])));
    let (mut samples, mut tables) = (Vec::new(), [Table::default(), Table::default()]);
    while samples.len() < POSITIONS_PER_THREAD {
        let which = rng.below(2);
        let (size, board) = &mut boards[which];
        open(board, *size, &mut rng);
        samples.extend(play(board, network, &mut tables[which], nodes, &mut rng));
        (0..board.ply()).for_each(|_| board.undo());
    }
    samples
}

/// Adds to the gradient of the cross-entropy, and gives the squared error.
fn learn_score(weights: &[f32], sample: &Sample, gradient: &mut [f32]) -> f32 {
    let (rows, changes) = (weights.as_chunks::<WIDTH>().0, gradient.as_chunks_mut::<WIDTH>().0);
    let mut hidden = [0.0; WIDTH];
    for &(row, count) in &sample.inputs {
        hidden = from_fn(|at| hidden[at] + f32::from(count) * rows[usize::from(row)][at]);
    }
    let hidden = hidden.map(|sum: f32| sum.max(sum / f32::from(LEAK)));
    let error = chances(hidden.iter().zip(rows[OUTPUT]).map(|(a, b)| a * b).sum()) - sample.target;
    let inner: [f32; WIDTH] = from_fn(|at| {
        error * rows[OUTPUT][at] / if hidden[at] > 0.0 { 1.0 } else { f32::from(LEAK) }
    });
    changes[OUTPUT] = from_fn(|at| changes[OUTPUT][at] + error * hidden[at]);
    for &(row, count) in &sample.inputs {
        changes[usize::from(row)] =
            from_fn(|at| changes[usize::from(row)][at] + f32::from(count) * inner[at]);
    }
    error * error
}

/// The same for the ratings. It gives the chance that they gave the best move.
fn learn_ratings(weights: &[f32], moves: &[MoveFacts], gradient: &mut [f32]) -> f32 {
    let used = |facts: &MoveFacts| {
        let [own, theirs] = facts.patterns.map(|it| parts(it.kind()));
        own.chain(theirs.map(|it| PARTS + it)).chain(facts.others()).map(|it| RATINGS + it)
    };
    let odds: Vec<_> =
        moves.iter().map(|it| used(it).map(|at| weights[at]).sum::<f32>().exp()).collect();
    let total: f32 = odds.iter().sum();
    for (index, facts) in moves.iter().enumerate() {
        let error = odds[index] / total - f32::from(index == 0);
        used(facts).for_each(|at| gradient[at] += error);
    }
    odds.first().map_or(0.0, |best| best / total)
}

fn main() -> std::io::Result<()> {
    let mut rng = Rng(1);
    let mut weights: Vec<_> = (0..WEIGHTS).map(|_| (fraction(&mut rng) - 0.5) / 100.0).collect();
    for at in 0..WIDTH {
        (weights[BIAS * WIDTH + at], weights[OUTPUT * WIDTH + at]) = (0.5, [0.25, -0.25][at % 2]);
    }
    let stored =
        |weights: &[f32]| Vec::from_iter(weights.iter().map(|it| (it * SCALE).round() as i16));
    let (mut samples, mut moments) = (VecDeque::new(), vec![(0.0, 1.0); WEIGHTS]);
    for round in 0..ROUNDS {
        let (network, progress) = (Network::new(&stored(&weights)), round as f32 / ROUNDS as f32);
        let nodes = (NODES[0] + progress * (NODES[1] - NODES[0])) as u64;
        let fresh: Vec<_> = std::thread::scope(|scope| {
            let threads = [(); THREADS]
                .map(|()| Rng(rng.next_u64()))
                .map(|rng| scope.spawn(|| play_round(&network, nodes, rng)));
            threads.into_iter().flat_map(|thread| thread.join().expect("no panic")).collect()
        });
        let mut unused = vec![0.0; WEIGHTS];
        let error: f32 = fresh.iter().map(|it| learn_score(&weights, it, &mut unused)).sum();
        let hits: f32 =
            fresh.iter().map(|it| learn_ratings(&weights, &it.moves, &mut unused)).sum();
        let count = fresh.len() as f32;
        println!(
            "round {round}: squared error {:.4}, chance of the best move {:.3}",
            error / count,
            hits / count
        );
        // A row that is an input many times over takes smaller steps.
        let mut uses = vec![1.0; RATINGS / WIDTH];
        fresh
            .iter()
            .flat_map(|it| &it.inputs)
            .for_each(|&(row, times)| uses[usize::from(row)] += f32::from(times) / count);
        // The newer half of all the games is kept.
        samples.drain(..samples.len().min(fresh.len() / 2));
        samples.extend(fresh);
        for _ in 0..BATCHES_PER_ROUND {
            let mut gradient = vec![0.0; WEIGHTS];
            for index in 0..BATCH {
                let sample = &samples[rng.below(samples.len())];
                learn_score(&weights, sample, &mut gradient);
                // The ratings take longer, and need less.
                if index % 4 == 0 {
                    learn_ratings(&weights, &sample.moves, &mut gradient);
                }
            }
            // Adam, with a floor that keeps the weights of rare parts from wandering.
            for (at, (mean, square)) in moments.iter_mut().enumerate() {
                *mean += 0.1 * (gradient[at] - *mean);
                *square += 0.002 * (gradient[at] * gradient[at] - *square);
                let rate =
                    FIRST_RATE * (1.0 - progress).powi(2) / uses.get(at / WIDTH).unwrap_or(&0.5);
                weights[at] -= rate * *mean / (f32::sqrt(*square) + 0.3);
            }
        }
        let bytes: Vec<_> = stored(&weights).into_iter().flat_map(i16::to_le_bytes).collect();
        std::fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/src/weights.bin"), bytes)?;
    }
    Ok(())
}
