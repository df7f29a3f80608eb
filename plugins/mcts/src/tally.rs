//! The roots of all the threads' trees, added up.

use noughts_sdk::{Move, Report, Rng, Search};

use crate::tree::{ROOT, Tree};

#[derive(Clone, Copy)]
struct Candidate {
    mv: Move,
    visits: u64,
    reward: f64,
    /// The rank of its ending, if one is proved.
    proof: Option<i32>,
}

impl Candidate {
    /// From -1 to 1.
    fn score(&self) -> f64 {
        match self.proof {
            Some(rank) => rank.signum().into(),
            None => 2.0 * self.reward / self.visits.max(1) as f64 - 1.0,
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

    /// To be called after each node.
    #[inline]
    pub(crate) fn update(&mut self, nodes: u64, tree: &Tree, search: &Search) {
        if nodes == self.next_report {
            self.next_report += nodes / 2;
            search.report(Tally::of([tree]).report(0));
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
            simulations += u64::from(root.visits);
            depth = depth.max(tree.depth);
            candidates.extend(tree.nodes[root.children()].iter().map(|child| Candidate {
                mv: child.mv,
                visits: child.visits.into(),
                reward: child.reward,
                proof: child.ending().map(|ending| ending.rank(root.turn.into())),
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

    /// The quickest proved win, or else the most visited move that is not lost, or else the
    /// slowest loss. `seed` settles ties.
    pub(crate) fn report(&self, seed: u64) -> Report {
        let best = self.candidates.iter().max_by_key(|candidate| {
            let tiebreak = Rng::derived(seed, candidate.mv.into()).next_u64();
            (candidate.proof.unwrap_or(0), candidate.visits, candidate.reward.to_bits(), tiebreak)
        });
        Report {
            best: best.map(|best| best.mv),
            nodes: self.simulations,
            depth: Some(self.depth as u32),
            score: best.map(Candidate::score),
        }
    }
}
