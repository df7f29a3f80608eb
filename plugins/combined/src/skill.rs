//! The steps of the ladder below the highest. They miss what is deep, since they search less, and
//! what is far away, since at times they look only near the last moves. No move is a random one.

use noughts_kernels::Portion;
use noughts_mcts::{Mcts, Settings};
use noughts_sdk::{Game, Move, Position, Report, Result, Rng, Search};

/// A narrow look takes in a third of the moves, within these limits.
const NEAR_MOVES: [usize; 2] = [2, 8];
/// The most nodes that it has for each.
const NEAR_NODES: u64 = 10;
/// From this step on, a narrow look that finds only losses in one is followed by a wider one.
const FIRST_TO_BLOCK_ALWAYS: i64 = 7;
/// Beyond any score of a search.
const LOST_AT_ONCE: f64 = 2.0;

#[derive(Clone, Copy)]
pub(crate) struct Skill {
    nodes: u64,
    /// Of the budget, so that the steps stay apart under a small one.
    share: f64,
    /// The chance that a move gets only a narrow look.
    narrow: f64,
    /// The chance that any other gets a look for forcing wins and proofs.
    deep: f64,
    always_blocks: bool,
}

/// The first four fields of each [`Skill`], from step 1. `benches/ladder.py` measures them.
const STEPS: [(u64, f64, f64, f64); 9] = [
    (6, 1.0, 0.85, 0.0),
    (10, 1.0, 0.6, 0.0),
    (20, 1.0, 0.42, 0.1),
    (40, 1.0, 0.3, 0.25),
    (90, 0.5, 0.21, 0.45),
    (240, 0.25, 0.135, 0.65),
    (700, 0.25, 0.115, 0.78),
    (2700, 0.25, 0.075, 0.9),
    (u64::MAX, 0.25, 0.04, 1.0),
];

impl Skill {
    /// `None` for the highest.
    pub(crate) fn of(step: i64) -> Option<Self> {
        let &(nodes, share, narrow, deep) = STEPS.get(usize::try_from(step - 1).ok()?)?;
        Some(Self { nodes, share, narrow, deep, always_blocks: step >= FIRST_TO_BLOCK_ALWAYS })
    }
}

pub(crate) struct Limited {
    /// It does not look for forcing wins.
    mcts: Mcts,
    skill: Skill,
}

impl Limited {
    pub(crate) fn new(game: &Game, skill: Skill) -> Result<Self> {
        Ok(Self { mcts: Mcts::new(game, Settings { guided: true, ..Settings::default() })?, skill })
    }

    /// `deep` is the full strategy, which is given a part of the budget.
    pub(crate) fn choose(
        &mut self,
        position: &mut Position,
        whole: &Search,
        deep: impl FnOnce(&mut Position, &Search) -> Result<Report>,
    ) -> Result<Report> {
        let (skill, portion) = (self.skill, Portion::of(whole, self.skill.share));
        let nodes = portion.search().nodes.unwrap_or(u64::MAX).clamp(1, skill.nodes);
        let search = Search { nodes: Some(nodes), threads: 1, ..portion.search() };
        let mut rng = Rng::derived(search.seed, u64::MAX);
        let [is_narrow, is_deep] = [skill.narrow, skill.deep]
            .map(|chance| (rng.next_u64() as f64) < chance * u64::MAX as f64);
        // No step misses a win in one.
        let win = self.mcts.find_forcing_win(position, &search)?;
        if win.best.is_some() {
            return Ok(win);
        }
        if is_narrow {
            let near = self.best_of(&near_moves(position, &mut rng)?, position, &search)?;
            if near.best.is_some() && !(skill.always_blocks && near.score == Some(-LOST_AT_ONCE)) {
                // It has not seen every move, so nothing is proved.
                return Ok(Report {
                    score: near.score.map(|score| score.clamp(-0.99, 0.99)),
                    ..near
                });
            }
        }
        if is_deep {
            return deep(position, &search);
        }
        self.mcts.find_forcing_win(position, &search)?;
        self.mcts.grow_trees(position, &search).map(|(_, report)| report)
    }

    /// Of equally good moves it takes the first.
    fn best_of(
        &mut self,
        moves: &[Move],
        position: &mut Position,
        search: &Search,
    ) -> Result<Report> {
        let (mover, mut best) = (position.turn().unwrap_or_default(), Report::default());
        for (index, &mv) in moves.iter().enumerate() {
            let portion = Portion::of(search, 1.0 / (moves.len() - index) as f64);
            let nodes = search.nodes.map(|nodes| (nodes / moves.len() as u64).clamp(1, NEAR_NODES));
            let search = Search { nodes, ..portion.search() };
            position.play(mv)?;
            let (length, sign) =
                (position.history().len(), if position.turn() == Some(mover) { 1.0 } else { -1.0 });
            let score = match position.outcome() {
                Some(outcome) => f64::from(outcome.winners.score(mover)) * LOST_AT_ONCE,
                None if self.mcts.find_forcing_win(position, &search)?.best.is_some() => {
                    sign * LOST_AT_ONCE
                }
                None => {
                    let (_, reply) = self.mcts.grow_trees(position, &search)?;
                    best.nodes += reply.nodes;
                    sign * reply.score.unwrap_or(0.0)
                }
            };
            while position.history().len() >= length && position.undo().is_some() {}
            if best.score.is_none_or(|best| score > best) {
                (best.best, best.score) = (Some(mv), Some(score));
            }
        }
        Ok(best)
    }
}

/// The moves that are nearest to either of the last two, the nearest first. None if no mark has been placed.
fn near_moves(position: &Position, rng: &mut Rng) -> Result<Vec<Move>> {
    let shape = position.game().shape();
    let place = |mv| Ok(position.describe(mv)?.to.map(|cell| shape.coords(cell)));
    let last = position.history().iter().rev().take(2).map(|&mv| place(mv));
    let last: Vec<_> = last.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
    let mut moves = Vec::new();
    for mv in position.moves()?.into_iter().filter(|_| !last.is_empty()) {
        let distance = |from: &[usize; _], to: &[usize; _]| {
            from.iter().zip(to).map(|(a, b)| a.abs_diff(*b).pow(2)).sum()
        };
        // A move with no cell, such as a pass, is never far away.
        let nearest = place(mv)?
            .and_then(|to| last.iter().map(|from| distance(from, &to)).min())
            .unwrap_or(0usize);
        moves.push((nearest, rng.next_u64(), mv));
    }
    moves.sort_unstable();
    moves.truncate(moves.len().div_ceil(3).clamp(NEAR_MOVES[0], NEAR_MOVES[1]));
    Ok(moves.into_iter().map(|(.., mv)| mv).collect())
}
