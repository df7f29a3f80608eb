//! One thread's search where the rules offer `estimate/1`. An estimate varies far less than a random
//! game, so a node's worth follows its best child's, and not the mean of them all.

use std::sync::{Mutex, MutexGuard, TryLockError};

use noughts_sdk::{
    Estimate, Move, Position, Result, Rng, Search, Seat, Seats, Standing, State, StateBuf,
};

use crate::tally::Progress;
use crate::tree::{Ending, ROOT, Tree};
use crate::uct::log;

/// The searcher counts a draw as up to this much less than half a win, and so prefers risky positions.
/// An opponent who searches by random games makes mistakes in those, and not in quiet ones.
const MAX_CONTEMPT: f32 = 0.4;
/// Mistakes are rare near the end, so contempt falls to 0 as the moves reach this share of the cells.
const END_OF_CONTEMPT: f32 = 0.65;
/// A node keeps a mean of its best child's worth over about so many visits, in which errors cancel.
const SMOOTHED_VISITS: u32 = 6;
/// The estimates' error is a mean over about so many of the last nodes, and this at first.
const ERROR_NODES: f32 = 256.0;
const FIRST_ERROR: f32 = 0.03;
/// Exploration is in proportion to that error, so it suits estimates of any quality. At this one it is as set.
const USUAL_ERROR: f32 = 0.05;
/// The moves of a path seem this much worse while a thread is at its end, so that others go elsewhere.
const OCCUPIED: f32 = 0.02;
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
    let filled = position.history().len() as f32 / position.game().shape().cells() as f32;
    tree.contempt = (END_OF_CONTEMPT - filled).clamp(0.0, MAX_CONTEMPT);
    tree.estimate_error.get_or_insert(FIRST_ERROR);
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
                } else if let Some(error) = &mut tree.estimate_error {
                    // A proved draw teaches nothing, so the search must widen until it leaves that.
                    *error = (*error + *error / ERROR_NODES).min(1.0);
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

/// In a tree of estimates, what the final choice goes by: a move's worth, and how well that was checked.
pub(crate) fn merit(tree: &Tree, child: usize) -> Option<f32> {
    Some(tree.means[child] + tree.estimate_error? * log(tree.nodes[child].visits + 1))
}

/// The part of a node's worth that is its mean and not its latest value. It was fitted by self-play.
fn smoothing(visits: u32) -> f32 {
    0.35 + 2.4 / (visits as f32 + 3.0)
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
        let exploration = exploration / USUAL_ERROR * tree.estimate_error.unwrap_or(FIRST_ERROR);
        let mut at = self.end();
        loop {
            let node = &tree.nodes[at];
            if node.width == 0 || node.visits < visits || node.ending().is_some() {
                tree.uncertainties[at] = 0.0;
                return at;
            }
            at = tree.select_child(at, exploration * log(node.visits + 1).sqrt());
            tree.means[at] = (tree.means[at] - OCCUPIED).max(0.0);
            self.path.push((at, tree.nodes[at].mv));
        }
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
        let (mover, draw_value) = (Seat::from(tree.nodes[leaf].turn), draw_value(tree, leaf));
        for (child, &judgement) in children.zip(&self.judgements) {
            let node = &mut tree.nodes[child];
            match judgement {
                Judgement::Over(winners) => {
                    node.prove(Ending { winners, moves: 0 });
                    pass_up_proof(tree, leaf, child);
                }
                Judgement::Turn(seat, Estimate { lead, draw }) => {
                    let lead = if seat == mover { lead } else { -lead } as f32;
                    // A little noise varies the games.
                    let noise = f32::from(noise.next_u64() as i8) * (0.01 / 128.0);
                    let drawn = (draw as f32).min(1.0 - lead.abs()) * (draw_value - 0.5);
                    let chances = 0.5 + noise + 0.48 * lead + 0.96 * drawn;
                    (node.turn, node.reward) = (seat as u8, chances.into());
                    (tree.means[child], tree.uncertainties[child]) = (chances, 1.0);
                }
            }
        }
    }

    /// Shortens the path to `length`, and adds `visits` to each node that leaves it.
    fn back_up(&mut self, tree: &mut Tree, length: usize, visits: u32) {
        tree.depth = tree.depth.max(self.path.len());
        for pair in self.path[length - 1..].windows(2).rev() {
            let (parent, child) = (pair[0].0, pair[1].0);
            let (mover, node) = (tree.nodes[parent].turn, &mut tree.nodes[child]);
            let best =
                tree.means[node.children()].iter().fold(0.0, |a, &b| if a > b { a } else { b });
            let before = node.reward as f32 / node.visits.max(1) as f32;
            let latest = match node.width {
                0 => before,
                _ if node.turn == mover => best,
                _ => 1.0 - best,
            };
            if let (0, None, Some(error)) = (node.visits, node.ending(), &mut tree.estimate_error) {
                *error += ((latest - before).abs() - *error) / ERROR_NODES;
            }
            node.visits += visits;
            let rate = visits as f32 / (node.visits + 1).min(SMOOTHED_VISITS) as f32;
            let mean = before + rate.min(1.0) * (latest - before);
            node.reward = f64::from(mean * node.visits.max(1) as f32);
            tree.means[child] = latest + smoothing(node.visits) * (mean - latest);
            tree.uncertainties[child] = (1.0 / (node.visits + 1) as f32).sqrt();
            pass_up_proof(tree, parent, child);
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

/// To the mover at a node.
#[inline]
fn draw_value(tree: &Tree, at: usize) -> f32 {
    if tree.nodes[at].turn == tree.searcher { 0.5 - tree.contempt } else { 0.5 + tree.contempt }
}

#[inline]
fn pass_up_proof(tree: &mut Tree, parent: usize, child: usize) {
    tree.pass_up_proof(parent, child);
    if tree.nodes[child].ending().is_some_and(|ending| ending.winners.is_empty()) {
        tree.means[child] = draw_value(tree, parent);
    }
}

#[inline]
fn copy(from: &State, to: &mut State) {
    to.words_mut().copy_from_slice(from.words());
}
