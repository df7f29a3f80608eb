//! One thread's search where the rules offer `estimate/1`. An estimate varies far less than a random
//! game, so a node's worth follows its best child's, and not the mean of them all.

use std::sync::{Mutex, MutexGuard, TryLockError};

use noughts_sdk::{
    Estimate, Move, Position, Result, Rng, Search, Seat, Seats, Standing, State, StateBuf,
};

use crate::tally::Progress;
use crate::tree::{Ending, Node, ROOT, Tree};
use crate::worth;

/// A thread at the end of a path takes this much from its nodes' spreads, so that others go elsewhere.
/// That counts for little near the root, so they separate deep in the best line.
const OCCUPIED: f32 = 0.4;
/// A thread goes down to a branch that has under one in so many of all visits.
const SMALL_BRANCH: u32 = 32;
/// It stays there until that has grown by one part in so many, so threads seldom touch the same memory.
const BRANCH_GROWTH: u32 = 8;
/// Among other threads, one takes up to this many leaves at once, so that it asks for the tree less often.
const LEAVES_AT_ONCE: usize = 8;
/// More would only wait for the tree.
pub(crate) const MAX_THREADS: usize = 4;

#[derive(Clone, Copy)]
enum Judgement {
    Over(Seats),
    Turn(Seat, Estimate),
}

/// A node of the budget is one position that gets its children. The game has two seats and never
/// repeats, and the position is the tree's root. Gives a legal move, to play if the budget allows no node.
///
/// It holds the tree only to choose leaves and to add their children, and not while it judges those.
pub(crate) fn grow(
    shared: &Mutex<&mut Tree>,
    position: &Position,
    search: &Search,
    exploration: f32,
    is_alone: bool,
) -> Result<Move> {
    let (mut meter, mut progress) = (search.meter(), Progress::new());
    let mut trunk = Line::new(position);
    let mut lines = vec![trunk.clone(); if is_alone { 1 } else { LEAVES_AT_ONCE }];
    let (mut tree, mut noise) = (lock(shared), Rng(search.seed));
    while !tree.is_full && tree.is_undecided() {
        let small = tree.nodes[ROOT].visits / SMALL_BRANCH;
        let branch = trunk.descend(&mut tree, small, exploration);
        lines.iter_mut().for_each(|line| line.path.clone_from(&trunk.path));
        let (more, mut visits) = (tree.nodes[branch].visits / BRANCH_GROWTH, 0);
        while !tree.is_full {
            let wanted = lines.len().min((more + 1 - visits) as usize);
            let count = (0..wanted).take_while(|_| meter.take_node()).count();
            if count == 0 {
                break;
            }
            let lines = &mut lines[..count];
            for line in lines.iter_mut() {
                let leaf = line.descend(&mut tree, 0, exploration);
                line.is_open = tree.nodes[leaf].ending().is_none();
            }
            drop(tree);
            lines.iter_mut().filter(|line| line.is_open).try_for_each(Line::judge_moves)?;
            tree = lock(shared);
            for line in lines {
                if line.is_open {
                    line.add_children(&mut tree, &mut noise);
                }
                line.back_up(&mut tree, trunk.path.len(), 1);
            }
            progress.update(meter.nodes(), &tree, search);
            visits += count as u32;
            if tree.nodes[branch].ending().is_some() {
                break;
            }
        }
        trunk.back_up(&mut tree, 1, visits);
        tree.nodes[ROOT].visits += visits;
        if visits == 0 {
            break;
        }
    }
    Ok(position.moves()?[0])
}

/// A way down the tree, and what is known of the position at its end.
#[derive(Clone)]
struct Line<'a> {
    position: &'a Position,
    state: StateBuf,
    next: StateBuf,
    /// Nodes from the root on, each with the move to it.
    path: Vec<(usize, Move)>,
    /// Whether the leaf was unproved when the line reached it.
    is_open: bool,
    /// Those of the leaf.
    moves: Vec<Move>,
    judgements: Vec<Judgement>,
}

impl<'a> Line<'a> {
    fn new(position: &'a Position) -> Self {
        let [state, next] = [position.state(); 2].map(StateBuf::from);
        let (path, moves, judgements) = (vec![(ROOT, 0)], Vec::new(), Vec::new());
        Self { position, state, next, path, is_open: false, moves, judgements }
    }

    fn end(&self) -> usize {
        self.path[self.path.len() - 1].0
    }

    /// Extends the path to a leaf, or to a node that has had fewer than `visits`.
    fn descend(&mut self, tree: &mut Tree, visits: u32, exploration: f32) -> usize {
        let mut at = self.end();
        let is_end =
            |node: &Node| node.width == 0 || node.visits < visits || node.ending().is_some();
        while !is_end(&tree.nodes[at]) {
            at = worth::select_child(tree, at, exploration);
            let node = &tree.nodes[at];
            tree.uncertainties[at] = match is_end(node) {
                true => -OCCUPIED,
                false => tree.uncertainties[at] - OCCUPIED / ((node.visits + 1) as f32).sqrt(),
            };
            self.path.push((at, tree.nodes[at].mv));
        }
        at
    }

    fn judge_moves(&mut self) -> Result<()> {
        let (rules, is_last) =
            (self.position.context(), self.path.len() == self.position.moves_left());
        copy(self.position.state(), &mut self.state);
        self.path[1..].iter().try_for_each(|&(_, mv)| rules.play(&mut self.state, mv))?;
        self.moves.clear();
        rules.append_moves(&self.state, &mut self.moves)?;
        self.judgements.clear();
        for &mv in &self.moves {
            copy(&self.state, &mut self.next);
            rules.play(&mut self.next, mv)?;
            self.judgements.push(match rules.standing(&self.next)? {
                Standing::Over(winners) => Judgement::Over(winners),
                Standing::Turn(_) if is_last => Judgement::Over(Seats::NOBODY),
                Standing::Turn(seat) => {
                    Judgement::Turn(seat, rules.estimate(&self.next)?.unwrap_or_default())
                }
            });
        }
        Ok(())
    }

    fn add_children(&self, tree: &mut Tree, noise: &mut Rng) {
        let leaf = self.end();
        if tree.nodes[leaf].width > 0 {
            // Another line was quicker.
            return;
        }
        let Some(children) = tree.add_children(leaf, &self.moves, self.moves.len()) else {
            tree.is_full = true;
            return;
        };
        for (child, &judgement) in children.zip(&self.judgements) {
            match judgement {
                Judgement::Over(winners) => {
                    tree.nodes[child].prove(Ending { winners, moves: 0 });
                    worth::pass_up_proof(tree, [leaf, child]);
                }
                Judgement::Turn(seat, estimate) => {
                    worth::set_estimate(tree, [leaf, child], (seat, estimate), noise)
                }
            }
        }
    }

    /// Shortens the path to `length`, and adds `visits` to each node that leaves it.
    fn back_up(&mut self, tree: &mut Tree, length: usize, visits: u32) {
        tree.depth = tree.depth.max(self.path.len());
        for pair in self.path[length - 1..].windows(2).rev() {
            worth::revise(tree, [pair[0].0, pair[1].0], visits);
        }
        self.path.truncate(length);
    }
}

/// It never sleeps, since waking takes longer than many nodes do.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    loop {
        match mutex.try_lock() {
            Ok(guard) => return guard,
            Err(TryLockError::Poisoned(error)) => return error.into_inner(),
            Err(TryLockError::WouldBlock) => std::thread::yield_now(),
        }
    }
}

#[inline]
fn copy(from: &State, to: &mut State) {
    to.words_mut().copy_from_slice(from.words());
}
