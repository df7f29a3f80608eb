//! The roots of all the threads' trees, added up.

use std::cmp::Reverse;

use noughts_sdk::{Move, Report, Rng, Search};

use crate::tree::{ROOT, Tree};
use crate::worth;

/// A move with less than this part of the best one's visits has a score that means little.
const FAIR_SHARE: u64 = 50;

#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    visits: u64,
    reward: f64,
    /// The rank of its ending, if one is proved.
    proof: Option<i32>,
    /// Only in a search by estimates. It is never negative.
    merit: Option<f32>,
}

impl Candidate {
    /// The quickest proved win is highest, then the move with the most merit or visits that is not
    /// lost, and then the slowest loss. `seed` settles ties.
    fn rank(&self, seed: u64) -> (i32, Option<u32>, u64, u64, u64) {
        let tiebreak = Rng::derived(seed, self.mv.into()).next_u64();
        let merit = self.merit.map(f32::to_bits);
        (self.proof.unwrap_or(0), merit, self.visits, self.reward.to_bits(), tiebreak)
    }

    /// From -1 to 1, which only a proof reaches.
    fn score(&self) -> f64 {
        match self.proof {
            Some(rank) => rank.signum().into(),
            None if self.visits == 0 && self.merit.is_none() => 0.0,
            None => (2.0 * self.reward / self.visits.max(1) as f64 - 1.0).clamp(-0.99, 0.99),
        }
    }
}

/// Reports on one tree as it grows, at longer and longer intervals.
pub(crate) struct Progress {
    next_report: u64,
}

impl Progress {
    pub(crate) fn new() -> Self {
        Self { next_report: 1 << 14 }
    }

    /// To be called after each node, or each few.
    #[inline]
    pub(crate) fn update(&mut self, nodes: u64, tree: &Tree, search: &Search) {
        if nodes >= self.next_report {
            self.next_report += nodes / 2;
            let tally = Tally::of([tree]);
            search.report(tally.report(tally.best(0)));
        }
    }
}

pub(crate) struct Tally {
    candidates: Vec<Candidate>,
    simulations: u64,
    depth: usize,
}

impl Tally {
    pub(crate) fn of<'a>(trees: impl IntoIterator<Item = &'a Tree>) -> Self {
        let (mut candidates, mut simulations, mut depth) = (Vec::new(), 0, 0);
        for tree in trees {
            let root = &tree.nodes[ROOT];
            simulations += tree.simulations();
            depth = depth.max(tree.depth);
            candidates.extend(root.children().map(|at| Candidate {
                mv: tree.nodes[at].mv,
                visits: tree.nodes[at].visits.into(),
                reward: match tree.is_by_estimates {
                    true => f64::from(tree.means[at]) * f64::from(tree.nodes[at].visits.max(1)),
                    false => tree.nodes[at].reward,
                },
                proof: tree.nodes[at].ending().map(|ending| ending.rank(root.turn.into())),
                merit: tree.is_by_estimates.then(|| worth::merit(tree, at)),
            }));
        }
        candidates.sort_by_key(|candidate| candidate.mv);
        candidates.dedup_by(|other, kept| {
            if other.mv == kept.mv {
                kept.visits += other.visits;
                kept.reward += other.reward;
                kept.proof = kept.proof.or(other.proof);
            }
            other.mv == kept.mv
        });
        Self { candidates, simulations, depth }
    }

    pub(crate) fn best(&self, seed: u64) -> Option<Move> {
        self.candidates.iter().max_by_key(|candidate| candidate.rank(seed)).map(|best| best.mv)
    }

    /// Sorts moves, the best first. Those that no tree has come after all that are not lost.
    pub(crate) fn sort(&self, moves: &mut [Move], seed: u64) {
        let untried = |mv| Candidate { mv, visits: 0, reward: 0.0, proof: None, merit: None };
        moves.sort_by_cached_key(|&mv| {
            Reverse(self.candidate(mv).unwrap_or(untried(mv)).rank(seed))
        });
    }

    /// The moves that had a fair share of the visits, the best first, each with its score.
    pub(crate) fn favourites(mut self, seed: u64) -> Vec<(Move, f64)> {
        self.candidates.sort_by_key(|candidate| Reverse(candidate.rank(seed)));
        let Some(&best) = self.candidates.first() else { return Vec::new() };
        let is_fair = |it: &&Candidate| {
            it.visits >= best.visits / FAIR_SHARE
                && it.proof.unwrap_or(0).signum() == best.proof.unwrap_or(0).signum()
        };
        self.candidates.iter().filter(is_fair).map(|it| (it.mv, it.score())).collect()
    }

    fn candidate(&self, mv: Move) -> Option<Candidate> {
        let index = self.candidates.binary_search_by_key(&mv, |candidate| candidate.mv);
        index.ok().map(|index| self.candidates[index])
    }

    pub(crate) fn report(&self, best: Option<Move>) -> Report {
        let score = best.and_then(|mv| self.candidate(mv)).map(|candidate| candidate.score());
        Report { best, nodes: self.simulations, depth: Some(self.depth as u32), score }
    }
}
