//! Proof-number search: grows the tree where the least seems left to prove. It suits wins, where
//! the attacker has many moves and few that leave the defender little choice.

use noughts_sdk::Cell;

use super::examine::{Examined, Examiner, Key, Settled};
use super::node::{ATTACKER, Node};
use crate::budget::{Allowance, Attempt};

const PROVED_IMPOSSIBLE: u32 = u32::MAX;

/// Leaves room for the penalties along any path.
const MAX_SUM: u64 = 1 << 31;

const JUMPS: u16 = 2;
/// The guessed cost of proving an attack. It rises steeply, so that few are tried.
const FIRST_ATTACK: u32 = 2;
const EACH_LATER_ATTACK: u32 = 8;
/// A threat leaves one reply, so it looks cheap even where it leads nowhere.
const USELESS_THREAT: u16 = 40;

/// Each thread has a tree of its own. Where there are many defences it takes its share first, and
/// then finds the others in the table.
const SHARED_FROM: usize = 8;
const ANOTHER_THREADS: u16 = 20_000;

pub(super) struct Tree<const W: usize> {
    root: Branch<W>,
    max_bytes: usize,
}

struct Branch<const W: usize> {
    /// The move that leads here.
    cell: u16,
    /// Added to `to_fail` when its parent chooses, for a move that is worse than it will look.
    penalty: u16,
    /// How much seems left to do to show that the mover here succeeds, and that it fails.
    to_succeed: u32,
    to_fail: u32,
    /// A leaf has none, and nor has a branch that is settled.
    expansion: Option<Box<Expansion<W>>>,
}

struct Expansion<const W: usize> {
    key: Option<Key<W>>,
    children: Box<[Branch<W>]>,
    /// Of this and all below it.
    bytes: usize,
    nodes: u64,
}

impl<const W: usize> Tree<W> {
    pub(super) fn new(max_bytes: usize) -> Self {
        Self {
            root: Branch { cell: 0, penalty: 0, to_succeed: 1, to_fail: 1, expansion: None },
            max_bytes,
        }
    }

    /// After a halt, another call goes on from where it stopped.
    pub(super) fn solve(
        &mut self,
        examiner: &mut Examiner<W>,
        root: &Node<W>,
        allowance: &mut Allowance,
    ) -> Attempt<Settled> {
        examiner.jumps = JUMPS;
        // A node adds at most one expansion, so the tree is looked at before it can overflow.
        let largest = Expansion::<W>::own_bytes(examiner.prover.masks.open.len());
        let nodes = (self.max_bytes / 4 / largest).max(64) as u64;
        loop {
            let limits = (PROVED_IMPOSSIBLE, PROVED_IMPOSSIBLE);
            let until = allowance.nodes() + nodes;
            if let Some(settled) =
                self.root.grow(examiner, root, limits, (true, until), allowance)?
            {
                return Ok(settled);
            }
            if self.root.bytes() > self.max_bytes / 4 * 3 {
                let mut smallest = 4 * largest;
                while self.root.bytes() > self.max_bytes / 2 {
                    self.root.prune(smallest);
                    smallest *= 2;
                }
            }
        }
    }
}

impl<const W: usize> Expansion<W> {
    fn own_bytes(children: usize) -> usize {
        const ALLOCATOR: usize = 32;
        size_of::<Self>() + children * size_of::<Branch<W>>() + ALLOCATOR
    }

    fn count_bytes(&mut self) {
        let below: usize = self.children.iter().map(Branch::bytes).sum();
        self.bytes = Self::own_bytes(self.children.len()) + below;
    }
}

impl<const W: usize> Branch<W> {
    /// Guesses at the positions after the moves that have just been examined.
    fn leaves(examiner: &Examiner<W>, mover: usize, allowance: &Allowance) -> Box<[Self]> {
        let choices = examiner.moves.len();
        let leaf = |(&cell, rank): (&Cell, u32)| {
            let (to_succeed, to_fail, penalty) = if mover == ATTACKER {
                let idle = choices > 1 && examiner.survey.threatening[ATTACKER].has(cell);
                (1, FIRST_ATTACK + rank * EACH_LATER_ATTACK, u16::from(idle) * USELESS_THREAT)
            } else {
                let mine =
                    choices < SHARED_FROM || rank as usize % allowance.threads == allowance.thread;
                (FIRST_ATTACK, 1 + rank, u16::from(!mine) * ANOTHER_THREADS)
            };
            Self { cell: cell as u16, penalty, to_succeed, to_fail, expansion: None }
        };
        examiner.moves.iter().zip(0..).map(leaf).collect()
    }

    fn cost(&self) -> u32 {
        match self.to_fail {
            0 | PROVED_IMPOSSIBLE => self.to_fail,
            open => open + u32::from(self.penalty),
        }
    }

    fn bytes(&self) -> usize {
        self.expansion.as_ref().map_or(0, |expansion| expansion.bytes)
    }

    /// Forgets what is below each branch that holds less than `smallest`, but keeps its numbers.
    fn prune(&mut self, smallest: usize) {
        if let Some(expansion) =
            self.expansion.as_mut().filter(|expansion| expansion.bytes >= smallest)
        {
            expansion.children.iter_mut().for_each(|child| child.prune(smallest));
            expansion.count_bytes();
        } else {
            self.expansion = None;
        }
    }

    fn settle(&mut self, settled: Settled) -> Option<Settled> {
        (self.to_succeed, self.to_fail) =
            if settled.0 { (0, PROVED_IMPOSSIBLE) } else { (PROVED_IMPOSSIBLE, 0) };
        self.expansion = None;
        Some(settled)
    }

    /// Works below this branch until it is settled, one of its numbers reaches its limit, or the
    /// node count reaches `until`.
    fn grow(
        &mut self,
        examiner: &mut Examiner<W>,
        node: &Node<W>,
        limits: (u32, u32),
        (is_root, until): (bool, u64),
        allowance: &mut Allowance,
    ) -> Attempt<Option<Settled>> {
        allowance.check_time()?;
        let expansion = match &mut self.expansion {
            Some(expansion) => expansion,
            None => {
                examiner.moves.clear();
                let key = match examiner.examine(node, is_root, allowance)? {
                    Examined::Settled(settled) => return Ok(self.settle(settled)),
                    Examined::Open(key) => key,
                };
                let children = Self::leaves(examiner, node.mover, allowance);
                self.expansion.insert(Box::new(Expansion { key, children, bytes: 0, nodes: 0 }))
            }
        };
        // Another path, or another thread, may have settled it since the last visit.
        if let Some(key) = expansion.key.filter(|_| expansion.nodes > 0 && !is_root)
            && let Some(succeeds) = examiner.prover.tables[node.mover].get(key.as_flattened())
        {
            return Ok(self.settle((succeeds == 1, None)));
        }
        loop {
            let (mut best, mut least, mut second, mut sum) = (0, PROVED_IMPOSSIBLE, u32::MAX, 0);
            for (index, child) in expansion.children.iter().enumerate() {
                sum += u64::from(child.to_succeed);
                let cost = child.cost();
                if cost < least {
                    (best, second, least) = (index, least, cost);
                } else {
                    second = second.min(cost);
                }
            }
            if least == 0 || sum == 0 {
                let cell = expansion.children.get(best).map(|child| Cell::from(child.cell));
                examiner.record(node.mover, expansion.key, least == 0, expansion.nodes);
                return Ok(self.settle((least == 0, cell)));
            }
            self.to_succeed = least;
            self.to_fail = sum.min(MAX_SUM) as u32;
            if self.to_succeed >= limits.0 || self.to_fail >= limits.1 || allowance.nodes() >= until
            {
                expansion.count_bytes();
                return Ok(None);
            }
            let child = &mut expansion.children[best];
            // Staying a little after another child looks better saves many returns to the parent.
            let limits = (
                (limits.1 - self.to_fail).saturating_add(child.to_succeed),
                limits.0.min(second.saturating_add(second / 4 + 1)) - u32::from(child.penalty),
            );
            let (next, before) =
                (examiner.prover.masks.after(*node, child.cell.into()), allowance.nodes());
            let grown = child.grow(examiner, &next, limits, (false, until), allowance);
            expansion.nodes += allowance.nodes() - before;
            grown.inspect_err(|_| expansion.count_bytes())?;
        }
    }
}
