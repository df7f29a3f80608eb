//! Plays the games that the network learns from, and gives each position its target.

use std::array::from_fn;

use noughts_sdk::{Rng, Standing, State};

use crate::boards::{self, Boards};
use crate::network::{Cache, Network};
use crate::squares;

/// The search follows this many of the best moves, if they seem within this much of the very best.
const BRANCHES: usize = 3;
const MARGIN: f32 = 0.15;
const DEPTH: u32 = 3;
/// The first moves of a game are random, and then one in so many.
const RANDOM_MOVES: usize = 4;
const EXPLORING: usize = 16;
/// How much of a position's target comes from later in its game.
const LAMBDA: f32 = 0.6;

type Words = [u64; boards::STATE_SIZE / 8];
/// A position, and what [`Network::judge`] does or should say of it.
pub type Judged = (Words, [f32; 2]);

pub fn read(words: &Words) -> Boards<'_> {
    Boards::of(State::from_words(words))
}

/// As the other seat sees it.
fn turned([lead, draw]: [f32; 2]) -> [f32; 2] {
    [-lead, draw]
}

pub struct Player {
    network: Network,
    cache: Cache,
}

impl Player {
    pub fn new(weights: &[u8]) -> Self {
        Self { network: Network::new(weights), cache: Cache::default() }
    }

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

    pub fn play_game(&mut self, rng: &mut Rng, examples: &mut Vec<Judged>) {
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
