//! Proof-number search: grows the tree where the least seems left to prove. It suits wins, where
//! the attacker has many moves and few that leave the defender little choice.

use std::ops::Range;

use noughts_sdk::Cell;

use super::bits::Bits;
use super::examine::{Examined, Examiner, Key, Settled};
use super::node::{ATTACKER, Node};
use crate::budget::{Allowance, Attempt};

const PROVED_IMPOSSIBLE: u32 = u32::MAX;
const ROOT: usize = 0;
const NONE: u32 = u32::MAX;
/// A position gets its likeliest moves as branches, and one with this cell that stands for the rest.
const OTHERS: u16 = u16::MAX;
const FIRST_BRANCHES: usize = 8;
const FIRST_TIDY_BYTES: usize = 4 << 20;

/// Leaves room for the penalties along any path.
const MAX_SUM: u64 = 1 << 31;

pub(super) const JUMPS: u16 = 2;
/// The guessed cost of proving an attack. It rises steeply, so that few are tried.
const FIRST_ATTACK: u32 = 2;
const EACH_LATER_ATTACK: u32 = 8;
/// Each later attack also counts one more part in this many. A good one may take long to prove, and
/// the others must not all be tried for as long.
const WHOLE_WEIGHT: u16 = 4;
/// A threat leaves one reply, so it looks cheap even where it leads nowhere.
const USELESS_THREAT: u16 = 40;

/// Each thread has a tree of its own. Where there are many defences it takes its share first, and
/// then finds the others in the table.
const SHARED_FROM: usize = 8;
const ANOTHER_THREADS: u16 = 20_000;

/// The expansions lie in one array, and the branches of each side by side in another. What has
/// been settled stays there until the tree is next copied.
pub(super) struct Tree<'a, const W: usize> {
    branches: Vec<Branch>,
    expansions: Vec<Expansion<'a, W>>,
    /// The size at which it is next copied.
    tidy_at: usize,
    max_bytes: usize,
}

#[derive(Clone, Copy)]
struct Branch {
    /// The move that leads here.
    cell: u16,
    /// Added to `to_fail` when its parent chooses, for a move that is worse than it will look.
    penalty: u16,
    /// Its parent also multiplies `to_fail` by this, over [`WHOLE_WEIGHT`].
    weight: u16,
    /// How much seems left to do to show that the mover here succeeds, and that it fails.
    to_succeed: u32,
    to_fail: u32,
    /// A leaf has [`NONE`], and so has a branch that is settled.
    expansion: u32,
}

#[derive(Clone)]
struct Expansion<'a, const W: usize> {
    key: Option<Key<'a, W>>,
    children: Range<usize>,
    /// Those that were spent below it.
    nodes: u64,
}

impl<'a, const W: usize> Tree<'a, W> {
    pub(super) fn new(max_bytes: usize) -> Self {
        let root = Branch {
            cell: 0,
            penalty: 0,
            weight: WHOLE_WEIGHT,
            to_succeed: 1,
            to_fail: 1,
            expansion: NONE,
        };
        // An array may have twice the room that it uses, and a copy is made beside it.
        let max_bytes = (max_bytes / 3).min(u32::MAX as usize);
        let tidy_at = FIRST_TIDY_BYTES.min(max_bytes);
        Self { branches: vec![root], expansions: Vec::new(), tidy_at, max_bytes }
    }

    /// After a halt, another call goes on from where it stopped.
    pub(super) fn solve(
        &mut self,
        examiner: &mut Examiner<'a, W>,
        root: &Node<W>,
        allowance: &mut Allowance,
    ) -> Attempt<Settled> {
        examiner.jumps = JUMPS;
        loop {
            let limits = (PROVED_IMPOSSIBLE, PROVED_IMPOSSIBLE);
            if let Some(settled) = self.grow(ROOT, examiner, root, limits, allowance)? {
                return Ok(settled);
            }
            let mut least_nodes = 0;
            loop {
                self.keep(least_nodes);
                if self.bytes() <= self.max_bytes / 2 || self.expansions.len() == 1 {
                    break;
                }
                least_nodes = 4 * least_nodes.max(16);
            }
            // With next to no memory, there must still be room to reach the end of the game.
            let path = examiner.prover.masks.open.len().pow(2) * size_of::<Branch>();
            self.tidy_at = (3 * self.bytes())
                .max(FIRST_TIDY_BYTES)
                .min(self.max_bytes)
                .max(self.bytes() + path);
        }
    }

    fn bytes(&self) -> usize {
        size_of_val(&self.branches[..]) + size_of_val(&self.expansions[..])
    }

    /// Forgets what is settled, and what is below each branch that has had fewer than
    /// `least_nodes`, but keeps its numbers.
    fn keep(&mut self, least_nodes: u64) {
        let (mut branches, mut expansions, mut next) =
            (vec![self.branches[ROOT]], Vec::new(), ROOT);
        while let Some(branch) = branches.get_mut(next) {
            let old = self.expansions.get(std::mem::replace(&mut branch.expansion, NONE) as usize);
            if let Some(old) = old.filter(|old| old.nodes >= least_nodes || next == ROOT) {
                branch.expansion = expansions.len() as u32;
                let first = branches.len();
                branches.extend_from_slice(&self.branches[old.children.clone()]);
                expansions.push(Expansion { children: first..branches.len(), ..old.clone() });
            }
            next += 1;
        }
        (self.branches, self.expansions) = (branches, expansions);
    }

    /// Gives a branch its first children or four times as many, unless it finds it settled.
    fn widen(
        &mut self,
        at: usize,
        examiner: &mut Examiner<'a, W>,
        node: &Node<W>,
        allowance: &mut Allowance,
    ) -> Attempt<Option<Settled>> {
        let old = self.expansions.get(self.branches[at].expansion as usize);
        let had = old.map_or(0..0, |old| old.children.start..old.children.end - 1);
        let most = FIRST_BRANCHES.max(4 * had.len());
        examiner.moves.clear();
        let key = match examiner.examine(node, at == ROOT, most, allowance)? {
            Examined::Settled(settled) => return Ok(self.branches[at].settle(settled)),
            Examined::Open(key) => key,
        };
        let known: Bits<W> = self.branches[had.clone()].iter().map(|it| it.cell.into()).collect();
        examiner.moves.retain(|&cell| !known.has(cell));
        let first = self.branches.len();
        self.branches.extend_from_within(had.clone());
        self.branches.extend(Branch::leaves(examiner, node.mover, had.len()..most, allowance));
        let children = first..self.branches.len();
        match self.expansions.get_mut(self.branches[at].expansion as usize) {
            Some(old) => old.children = children,
            None => {
                self.branches[at].expansion = self.expansions.len() as u32;
                self.expansions.push(Expansion { key, children, nodes: 0 });
            }
        }
        Ok(None)
    }

    /// Works below a branch until it is settled, one of its numbers reaches its limit, or the tree
    /// is due to be copied.
    fn grow(
        &mut self,
        at: usize,
        examiner: &mut Examiner<'a, W>,
        node: &Node<W>,
        limits: (u32, u32),
        allowance: &mut Allowance,
    ) -> Attempt<Option<Settled>> {
        allowance.check_time()?;
        if self.branches[at].expansion == NONE
            && let Some(settled) = self.widen(at, examiner, node, allowance)?
        {
            return Ok(Some(settled));
        }
        let index = self.branches[at].expansion as usize;
        let Expansion { key, children, nodes } = &self.expansions[index];
        let mut children = children.clone();
        // Another path, or another thread, may have settled it since the last visit.
        if let Some(key) = key.as_ref().filter(|_| *nodes > 0 && at != ROOT)
            && let Some(settled) = examiner.recall(node.mover, key)
        {
            return Ok(self.branches[at].settle(settled));
        }
        loop {
            let (mut best, mut least, mut second, mut sum) = (None, PROVED_IMPOSSIBLE, u32::MAX, 0);
            for (child, place) in self.branches[children.clone()].iter().zip(children.start..) {
                sum += u64::from(child.to_succeed);
                let cost = child.cost();
                if cost < least {
                    (best, second, least) = (Some(place), least, cost);
                } else {
                    second = second.min(cost);
                }
            }
            let best = best.or(children.clone().next()).map(|place| (place, self.branches[place]));
            let Some((best, child)) = best.filter(|_| least != 0 && sum != 0) else {
                let settled = (least == 0, best.map(|(_, child)| child.cell.into()));
                let Expansion { key, nodes, .. } = self.expansions[index];
                examiner.record(node.mover, key, settled, nodes);
                return Ok(self.branches[at].settle(settled));
            };
            let to_fail = sum.min(MAX_SUM) as u32;
            (self.branches[at].to_succeed, self.branches[at].to_fail) = (least, to_fail);
            if least >= limits.0 || to_fail >= limits.1 || self.bytes() >= self.tidy_at {
                return Ok(None);
            }
            if child.cell == OTHERS {
                if let Some(settled) = self.widen(at, examiner, node, allowance)? {
                    return Ok(Some(settled));
                }
                children = self.expansions[index].children.clone();
                continue;
            }
            // Staying a little after another child looks better saves many returns to the parent.
            let limits = (
                (limits.1 - to_fail).saturating_add(child.to_succeed),
                child.reaches(limits.0.min(second.saturating_add(second / 4 + 1))),
            );
            let (next, before) =
                (examiner.prover.masks.after(*node, child.cell.into()), allowance.nodes());
            let grown = self.grow(best, examiner, &next, limits, allowance);
            self.expansions[index].nodes += allowance.nodes() - before;
            grown?;
        }
    }
}

impl Branch {
    /// Guesses at the positions after the moves that have just been examined, which have these ranks.
    fn leaves<const W: usize>(
        examiner: &Examiner<W>,
        mover: usize,
        ranks: Range<usize>,
        allowance: &Allowance,
    ) -> impl Iterator<Item = Self> {
        let (choices, last) = (ranks.start + examiner.moves.len(), ranks.end);
        let leaf = move |(&cell, rank): (&Cell, usize)| {
            let (to_succeed, to_fail, penalty, weight) = if mover == ATTACKER {
                let idle = choices > 1 && examiner.survey.threatening[ATTACKER].has(cell);
                let to_fail = FIRST_ATTACK + rank as u32 * EACH_LATER_ATTACK;
                (1, to_fail, u16::from(idle) * USELESS_THREAT, WHOLE_WEIGHT + rank as u16)
            } else {
                let mine = choices < SHARED_FROM || rank % allowance.threads == allowance.thread;
                (FIRST_ATTACK, 1 + rank as u32, u16::from(!mine) * ANOTHER_THREADS, WHOLE_WEIGHT)
            };
            let leaf =
                Self { cell: cell as u16, penalty, weight, to_succeed, to_fail, expansion: NONE };
            let to_succeed = to_succeed * (choices - rank) as u32;
            if rank == last { Self { cell: OTHERS, penalty: 0, to_succeed, ..leaf } } else { leaf }
        };
        examiner.moves.iter().zip(ranks.start..=last).map(leaf)
    }

    fn cost(&self) -> u32 {
        match self.to_fail {
            0 | PROVED_IMPOSSIBLE => self.to_fail,
            open => {
                let weighed = u64::from(open) * u64::from(self.weight) / u64::from(WHOLE_WEIGHT);
                weighed.min(MAX_SUM) as u32 + u32::from(self.penalty)
            }
        }
    }

    /// The `to_fail` at which its cost reaches this.
    fn reaches(&self, cost: u32) -> u32 {
        let weighed = u64::from(cost - u32::from(self.penalty));
        match weighed > MAX_SUM {
            true => PROVED_IMPOSSIBLE,
            false => (weighed * u64::from(WHOLE_WEIGHT)).div_ceil(self.weight.into()) as u32,
        }
    }

    fn settle(&mut self, settled: Settled) -> Option<Settled> {
        (self.to_succeed, self.to_fail) =
            if settled.0 { (0, PROVED_IMPOSSIBLE) } else { (PROVED_IMPOSSIBLE, 0) };
        self.expansion = NONE;
        Some(settled)
    }
}
