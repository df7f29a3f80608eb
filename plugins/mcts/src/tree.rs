//! The tree's storage: one array, in which each node's children lie side by side.

use std::ops::Range;

use noughts_sdk::{Move, Position, Seat, Seats};

use crate::selection::{self, Score};
use crate::world::Rewards;

pub(crate) const ROOT: usize = 0;

/// A node's first block has room for this many children, and each later one for four times more.
const FIRST_BLOCK: u32 = 8;
/// In a full tree, the nodes with fewer visits than this are the first to lose their children.
const FEW_VISITS: u32 = 8;
/// This leaves room for the visits that threads have yet to add.
const MAX_VISITS: u32 = 4_000_000_000;
const BYTES_PER_NODE: usize = size_of::<Node>() + 2 * size_of::<f32>();

/// How a game ends when everyone plays well.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Ending {
    pub(crate) winners: Seats,
    pub(crate) moves: u16,
}

impl Ending {
    /// Higher is better: a quick win, a slow one, a draw, a slow loss, a quick one.
    pub(crate) fn rank(self, seat: Seat) -> i32 {
        self.winners.score(seat) * ((1 << 16) - i32::from(self.moves))
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub(crate) mv: Move,
    pub(crate) visits: u32,
    /// The sum of the rewards of the seat that made `mv`. By estimates, the node's spread.
    pub(crate) reward: f64,
    first_child: u32,
    child_count: u32,
    /// The size of its children's block.
    room: u32,
    /// How many legal moves there are; 0 until they have been counted.
    pub(crate) width: u32,
    /// For UCT: which of its children, counted from the first, the next simulation goes to.
    pub(crate) favourite: u32,
    pub(crate) turn: u8,
    proved: bool,
    moves_to_end: u16,
    winners: Seats,
}

impl Node {
    #[inline]
    pub(crate) fn children(&self) -> Range<usize> {
        self.first_child as usize..(self.first_child + self.child_count) as usize
    }

    /// The places in its block that have no child yet.
    #[inline]
    pub(crate) fn spare(&self) -> Range<usize> {
        self.children().end..(self.first_child + self.room) as usize
    }

    #[inline]
    pub(crate) fn has_every_child(&self) -> bool {
        self.width != 0 && self.child_count == self.width
    }

    #[inline]
    pub(crate) fn ending(&self) -> Option<Ending> {
        self.proved.then_some(Ending { winners: self.winners, moves: self.moves_to_end })
    }

    /// The size of the block that one more child needs, or 0 if the present one has room.
    #[inline]
    fn next_block(&self) -> usize {
        match self.child_count == self.room {
            true => (4 * self.room).max(FIRST_BLOCK).min(self.width) as usize,
            false => 0,
        }
    }

    pub(crate) fn prove(&mut self, ending: Ending) {
        (self.proved, self.winners, self.moves_to_end) = (true, ending.winners, ending.moves);
    }
}

/// A child's UCT score is `mean + exploration * uncertainty`. Those two are kept apart from the
/// nodes, so that comparing many children reads little memory.
#[derive(Default)]
pub(crate) struct Tree {
    pub(crate) nodes: Vec<Node>,
    pub(crate) means: Vec<f32>,
    pub(crate) uncertainties: Vec<f32>,
    /// The longest path that a simulation has taken.
    pub(crate) depth: usize,
    max_nodes: usize,
    /// A node could not get its children.
    pub(crate) is_full: bool,
    /// Empty, or by node.
    pub(crate) extras: Vec<Extra>,
    /// The moves that lead to the root.
    pub(crate) history: Vec<Move>,
    /// The root's visits from earlier searches.
    inherited: u32,
    /// Those of the search that began the tree.
    pub(crate) seed: u64,
    pub(crate) searcher: u8,
    /// In a search by estimates, how much less than half a win a draw is worth to the searcher.
    pub(crate) contempt: f32,
    /// In such a search, by how much a look at a position's moves has lately changed its estimate.
    pub(crate) estimate_error: f32,
    pub(crate) is_by_estimates: bool,
}

/// What PUCT knows of a node too.
#[derive(Clone, Copy, Default)]
pub(crate) struct Extra {
    pub(crate) prior: f32,
    /// The random games in which its seat made its move at any later time, and their rewards.
    pub(crate) games: f32,
    pub(crate) reward: f32,
}

impl Tree {
    /// Makes this position the root. If it is a later one, what is below it is kept. A growing array may be held twice,
    /// so the nodes get half of `memory`.
    pub(crate) fn follow(&mut self, position: &Position, seed: u64, memory: usize) {
        self.max_nodes = (memory / 2 / BYTES_PER_NODE).clamp(1 + FIRST_BLOCK as usize, 1 << 30);
        if self.nodes.capacity() > self.max_nodes {
            *self = Self { max_nodes: self.max_nodes, ..Self::default() };
        }
        match self.find(position.history()) {
            Some(root) => self.keep_below(root, 0),
            None => {
                self.truncate(0);
                self.allocate(1);
                (self.seed, self.searcher) = (seed, position.turn().unwrap_or(0) as u8);
                self.nodes[ROOT].turn = self.searcher;
            }
        }
        position.history().clone_into(&mut self.history);
        (self.depth, self.inherited) = (0, self.nodes[ROOT].visits);
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.nodes.truncate(length);
        self.means.truncate(length);
        self.uncertainties.truncate(length);
        self.extras.truncate(length);
        self.is_full = false;
    }

    /// The node of a later position, if it has children.
    fn find(&self, history: &[Move]) -> Option<usize> {
        let mut later = history
            .strip_prefix(&self.history[..])
            .filter(|it| !it.is_empty() && !self.nodes.is_empty())?
            .iter();
        let child = |at: usize, &mv| self.nodes[at].children().find(|&it| self.nodes[it].mv == mv);
        later.try_fold(ROOT, child).filter(|&at| self.nodes[at].child_count > 0)
    }

    /// Makes leaves of the nodes with the fewest visits. Says whether that has freed half of the memory.
    pub(crate) fn prune(&mut self) -> bool {
        let mut visits = FEW_VISITS;
        while self.nodes.len() > self.max_nodes / 2 && visits < self.nodes[ROOT].visits / 4 {
            self.keep_below(ROOT, visits);
            visits *= 4;
        }
        !self.is_full && self.nodes.len() <= self.max_nodes / 2
    }

    /// Moves the blocks that are below a node to the front, in their order, so that none is written
    /// over. Nodes with fewer than `visits` lose their children.
    fn keep_below(&mut self, root: usize, visits: u32) {
        // Each block's start, its children or later its new start, and its size.
        let block = |node: &Node| {
            let is_kept = node.child_count > 0 && node.visits >= visits;
            is_kept.then_some((node.first_child, node.child_count, node.room))
        };
        let (mut blocks, mut next) = (Vec::from_iter(block(&self.nodes[root])), 0);
        while let Some(&(first, count, _)) = blocks.get(next) {
            blocks.extend(self.nodes[first as usize..][..count as usize].iter().filter_map(block));
            next += 1;
        }
        blocks.sort_unstable();
        self.copy(root..root + 1, ROOT);
        let mut end = 1;
        for (first, count, room) in &mut blocks {
            self.copy(*first as usize..(*first + *room) as usize, end as usize);
            (*count, end) = (end, end + *room);
        }
        self.truncate(end as usize);
        for node in self.nodes.iter_mut().filter(|node| node.child_count > 0) {
            match blocks.binary_search_by_key(&node.first_child, |it| it.0) {
                Ok(block) => node.first_child = blocks[block].1,
                Err(_) => {
                    (node.first_child, node.child_count, node.room, node.width) = (0, 0, 0, 0)
                }
            }
        }
    }

    #[inline]
    fn copy(&mut self, from: Range<usize>, to: usize) {
        self.nodes.copy_within(from.clone(), to);
        self.means.copy_within(from.clone(), to);
        self.uncertainties.copy_within(from.clone(), to);
        if !self.extras.is_empty() {
            self.extras.resize(self.nodes.len(), Extra::default());
            self.extras.copy_within(from, to);
        }
    }

    /// Those of this search.
    pub(crate) fn simulations(&self) -> u64 {
        (self.nodes[ROOT].visits - self.inherited).into()
    }

    pub(crate) fn is_undecided(&self) -> bool {
        let root = &self.nodes[ROOT];
        root.ending().is_none() && root.width != 1 && root.visits < MAX_VISITS
    }

    /// If a child is proved, gives it its true value, and proves its parent if that follows.
    #[inline(always)]
    pub(crate) fn pass_up_proof(&mut self, parent: usize, child: usize) {
        if let Some(ending) = self.nodes[child].ending() {
            self.pass_up(ending, parent, child);
        }
    }

    fn pass_up(&mut self, ending: Ending, parent: usize, child: usize) {
        let mover = usize::from(self.nodes[parent].turn);
        self.means[child] = Rewards::from(ending.winners).of(mover);
        if ending.winners.score(mover) < 0 {
            self.uncertainties[child] = 0.0;
        }
        if let Some(ending) = ending_of(self, &self.nodes[parent], ending) {
            self.nodes[parent].prove(Ending { moves: ending.moves.saturating_add(1), ..ending });
        }
    }

    /// Gives a node more children, unless the memory is used up. Those that it had may move. It has
    /// `width` legal moves in all.
    #[inline]
    pub(crate) fn add_children(
        &mut self,
        parent: usize,
        moves: &[Move],
        width: usize,
    ) -> Option<Range<usize>> {
        let had = self.nodes[parent].children().len();
        let added = self.move_children(parent, had + moves.len())? + had..self.nodes.len();
        self.nodes[added.clone()].iter_mut().zip(moves).for_each(|(child, &mv)| child.mv = mv);
        let node = &mut self.nodes[parent];
        (node.child_count, node.width) = ((had + moves.len()) as u32, width as u32);
        Some(added)
    }

    /// Moves a node's children to a new block of this size, and gives its start.
    #[inline]
    fn move_children(&mut self, parent: usize, block: usize) -> Option<usize> {
        let (old, first) = (self.nodes[parent].children(), self.allocate(block)?);
        if !old.is_empty() {
            self.copy(old, first);
        }
        (self.nodes[parent].first_child, self.nodes[parent].room) = (first as u32, block as u32);
        Some(first)
    }

    /// Whether the move to a visited node is proved to lose.
    #[inline]
    pub(crate) fn is_lost(&self, child: usize) -> bool {
        self.uncertainties[child] == 0.0
    }

    /// Gives nothing when the memory is used up. The parent's other children may move.
    #[inline(always)]
    pub(crate) fn add_child(&mut self, parent: usize, mv: Move) -> Option<usize> {
        let block = self.nodes[parent].next_block();
        if block > 0 {
            self.move_children(parent, block)?;
        }
        let child = self.nodes[parent].children().end;
        self.nodes[parent].child_count += 1;
        self.nodes[child].mv = mv;
        Some(child)
    }

    fn allocate(&mut self, count: usize) -> Option<usize> {
        let (first, end) = (self.nodes.len(), self.nodes.len() + count);
        if end > self.max_nodes {
            return None;
        }
        if end > self.nodes.capacity() {
            let more = (2 * end).max(1024).min(self.max_nodes) - first;
            self.nodes.try_reserve_exact(more).ok()?;
            self.means.try_reserve_exact(more).ok()?;
            self.uncertainties.try_reserve_exact(more).ok()?;
        }
        self.nodes.resize(end, Node::default());
        self.means.resize(end, 0.0);
        self.uncertainties.resize(end, 0.0);
        Some(first)
    }

    /// The first of the children with the highest UCT score.
    #[inline(always)]
    pub(crate) fn select_child(&self, parent: usize, exploration: f32) -> usize {
        self.select_child_by(parent, |mean, uncertainty| mean + exploration * uncertainty)
    }

    #[inline(always)]
    pub(crate) fn select_child_by(&self, parent: usize, score: impl Score) -> usize {
        let Range { start, end } = self.nodes[parent].children();
        let (means, uncertainties) = (&self.means[start..], &self.uncertainties[start..]);
        start + selection::best(means, uncertainties, end - start, score)
    }
}

/// The ending that the mover would choose, if it is certain now that one child ends in `latest`.
fn ending_of(tree: &Tree, parent: &Node, latest: Ending) -> Option<Ending> {
    let mover = usize::from(parent.turn);
    if latest.winners.contains(mover) {
        return Some(latest);
    }
    if !parent.has_every_child() {
        return None;
    }
    tree.nodes[parent.children()].iter().try_fold(latest, |best, child| {
        Some(std::cmp::max_by_key(child.ending()?, best, |ending| ending.rank(mover)))
    })
}
