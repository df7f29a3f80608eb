//! One thread's search where the rules offer `estimate/1`. An estimate varies far less than a random
//! game, so a node is worth what its best child is, and not the mean of them all.

use noughts_sdk::{
    Context, Estimate, Move, Position, Result, Rng, Search, Seat, Seats, Standing, State, StateBuf,
};

use crate::tally::Progress;
use crate::tree::{Ending, ROOT, Tree};
use crate::uct::log;

/// The searcher counts a draw as this much less than half a win, and so prefers risky positions.
/// An opponent who searches by random games makes mistakes in those, and not in quiet ones.
const CONTEMPT: f32 = 0.4;

pub(crate) struct BestFirst<'a> {
    tree: &'a mut Tree,
    position: &'a Position,
    rules: &'a Context,
    state: StateBuf,
    next: StateBuf,
    path: Vec<usize>,
    moves: Vec<Move>,
    noise: Rng,
}

impl<'a> BestFirst<'a> {
    /// The game has two seats, and never repeats.
    pub(crate) fn new(tree: &'a mut Tree, position: &'a Position) -> Self {
        let (rules, state) = (position.context(), StateBuf::from(position.state()));
        let (next, path, moves) = (position.state().into(), Vec::new(), Vec::new());
        Self { tree, position, rules, state, next, path, moves, noise: Rng(0) }
    }

    /// A node of the budget is one position that gets its children. Gives a legal move, to
    /// play if the budget allows no node.
    pub(crate) fn grow(mut self, search: &Search, exploration: f32) -> Result<Move> {
        self.tree.follow(self.position, search.seed, search.memory);
        self.noise.0 = search.seed;
        let (mut meter, mut progress) = (search.meter(), Progress::new());
        while self.tree.is_undecided() && meter.take_node() {
            let leaf = self.descend(exploration)?;
            if self.tree.nodes[leaf].ending().is_none() && !self.expand(leaf)? {
                break;
            }
            self.back_up();
            progress.update(meter.nodes(), self.tree, search);
        }
        Ok(self.position.moves()?[0])
    }

    fn descend(&mut self, exploration: f32) -> Result<usize> {
        copy(self.position.state(), &mut self.state);
        self.path.clear();
        let mut at = ROOT;
        loop {
            self.path.push(at);
            let node = &self.tree.nodes[at];
            if node.width == 0 || node.ending().is_some() {
                return Ok(at);
            }
            at = self.tree.select_child(at, exploration * log(node.visits + 1).sqrt());
            self.rules.play(&mut self.state, self.tree.nodes[at].mv)?;
        }
    }

    /// Judges every move. Returns false if the memory is used up.
    fn expand(&mut self, leaf: usize) -> Result<bool> {
        self.moves.clear();
        self.rules.append_moves(&self.state, &mut self.moves)?;
        let Some(children) = self.tree.add_children(leaf, &self.moves, self.moves.len()) else {
            return Ok(false);
        };
        let mover = Seat::from(self.tree.nodes[leaf].turn);
        let draw_value = draw_value(self.tree, leaf);
        let is_last = self.path.len() == self.position.moves_left();
        for child in children {
            copy(&self.state, &mut self.next);
            let node = &mut self.tree.nodes[child];
            self.rules.play(&mut self.next, node.mv)?;
            let winners = match self.rules.standing(&self.next)? {
                Standing::Over(winners) => winners,
                Standing::Turn(_) if is_last => Seats::NOBODY,
                Standing::Turn(seat) => {
                    let Estimate { lead, draw } =
                        self.rules.estimate(&self.next)?.unwrap_or_default();
                    let lead = if seat == mover { lead } else { -lead } as f32;
                    // A little noise varies the games, and lets threads differ.
                    let noise = f32::from(self.noise.next_u64() as i8) * (0.01 / 128.0);
                    let drawn = (draw as f32).min(1.0 - lead.abs()) * (draw_value - 0.5);
                    let chances = 0.5 + noise + 0.48 * lead + 0.96 * drawn;
                    (node.turn, self.tree.means[child]) = (seat as u8, chances);
                    self.tree.uncertainties[child] = 1.0;
                    node.reward = chances.into();
                    continue;
                }
            };
            node.prove(Ending { winners, moves: 0 });
            pass_up_proof(self.tree, leaf, child);
        }
        Ok(true)
    }

    fn back_up(&mut self) {
        let tree = &mut *self.tree;
        tree.depth = tree.depth.max(self.path.len());
        tree.nodes[ROOT].visits += 1;
        for pair in self.path.windows(2).rev() {
            let (parent, child) = (pair[0], pair[1]);
            let (mover, node) = (tree.nodes[parent].turn, &mut tree.nodes[child]);
            node.visits += 1;
            let best =
                tree.means[node.children()].iter().fold(0.0, |a, &b| if a > b { a } else { b });
            let worth = if node.turn == mover { best } else { 1.0 - best };
            (tree.means[child], node.reward) = (worth, f64::from(worth * node.visits as f32));
            tree.uncertainties[child] = (1.0 / (node.visits + 1) as f32).sqrt();
            pass_up_proof(tree, parent, child);
        }
    }
}

/// To the mover at a node.
#[inline]
fn draw_value(tree: &Tree, at: usize) -> f32 {
    if tree.nodes[at].turn == tree.searcher { 0.5 - CONTEMPT } else { 0.5 + CONTEMPT }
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
