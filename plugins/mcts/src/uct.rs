//! One thread's search: UCT, with wins, draws and losses proved as the tree reaches them.

use noughts_kernels::with_fastest_instructions;
use noughts_sdk::{Meter, Move, Position, Result, Rng, Search};

use crate::tally::Progress;
use crate::tree::{ROOT, Tree};
use crate::world::{Rewards, Status, World};

pub(crate) struct Uct<'a> {
    tree: &'a mut Tree,
    search: &'a Search<'a>,
    meter: Meter<'a>,
    rng: Rng,
    exploration: f32,
    path: Vec<usize>,
}

impl<'a> Uct<'a> {
    pub(crate) fn new(
        tree: &'a mut Tree,
        search: &'a Search,
        exploration: f32,
        position: &Position,
    ) -> Self {
        tree.follow(position, search.seed, search.memory);
        let (meter, rng) = (search.meter(), Rng(search.seed));
        Self { tree, search, meter, rng, exploration, path: Vec::new() }
    }

    /// Simulates until the root is proved or the budget is spent. Gives the first move that it
    /// tries, to play if there is no time for a simulation.
    pub(crate) fn grow(mut self, world: &mut impl World) -> Result<Move> {
        let (first, _) = world.untried(&[], self.order(ROOT, 1))?;
        let mut progress = Progress::new();
        while self.tree.is_undecided() && self.meter.take_node() {
            if let Some(rewards) = self.simulate(world)? {
                with_fastest_instructions(
                    #[inline(always)]
                    || {
                        self.back_up(rewards);
                        self.choose_favourites(world);
                    },
                );
            }
            progress.update(self.meter.nodes(), self.tree, self.search);
        }
        // The position is the caller's.
        world.go_to(&self.tree.nodes, &[ROOT])?;
        Ok(first)
    }

    /// Walks down to a new node, and judges it.
    fn simulate(&mut self, world: &mut impl World) -> Result<Option<Rewards>> {
        self.path.clear();
        let mut at = ROOT;
        loop {
            self.path.push(at);
            let node = &self.tree.nodes[at];
            if let Some(ending) = node.ending() {
                return Ok(Some(ending.winners.into()));
            }
            if world.widens(node) {
                break;
            }
            let child = node.children().start + node.favourite as usize;
            if !node.has_every_child() && self.tree.is_lost(child) {
                break;
            }
            at = child;
        }
        world.go_to(&self.tree.nodes, &self.path)?;
        self.expand(world, at)
    }

    fn expand<W: World>(&mut self, world: &mut W, at: usize) -> Result<Option<Rewards>> {
        let node = &self.tree.nodes[at];
        let is_planned = W::PLANS && !node.spare().is_empty();
        let (mv, width) = match is_planned {
            true => (self.tree.nodes[node.spare().start].mv, node.width as usize),
            false => {
                world.untried(&self.tree.nodes[node.children()], self.order(at, self.path.len()))?
            }
        };
        self.tree.nodes[at].width = width as u32;
        let Some(child) = self.tree.add_child(at, mv) else {
            return world.evaluate(&mut self.rng, &mut self.meter);
        };
        if !is_planned {
            let spare = self.tree.nodes[at].spare();
            world.plan(&mut self.tree.nodes[spare]);
        }
        self.path.push(child);
        world.play(mv)?;
        match world.status()? {
            Status::Turn(seat) => {
                self.tree.nodes[child].turn = seat as u8;
                world.evaluate(&mut self.rng, &mut self.meter)
            }
            Status::Certain(ending) => {
                self.tree.nodes[child].prove(ending);
                Ok(Some(ending.winners.into()))
            }
        }
    }

    /// A node's index changes as it gains siblings, so its move and depth identify it.
    fn order(&self, at: usize, depth: usize) -> u64 {
        let place =
            ((self.tree.history.len() + depth) as u64) << 32 | u64::from(self.tree.nodes[at].mv);
        Rng(self.tree.seed ^ place).next_u64()
    }

    #[inline(always)]
    fn back_up(&mut self, rewards: Rewards) {
        let tree = &mut *self.tree;
        tree.depth = tree.depth.max(self.path.len() - 1);
        tree.nodes[ROOT].visits += 1;
        for pair in self.path.windows(2).rev() {
            let (parent, child) = (pair[0], pair[1]);
            let mover = usize::from(tree.nodes[parent].turn);
            let node = &mut tree.nodes[child];
            node.visits += 1;
            node.reward += f64::from(rewards.of(mover));
            let share = 1.0 / node.visits as f32;
            (tree.means[child], tree.uncertainties[child]) =
                (node.reward as f32 * share, share.sqrt());
            tree.pass_up_proof(parent, child);
        }
    }

    /// Only the scores on the path have changed. On the way down each choice would wait for the
    /// one before, but here the processor works on several at once.
    #[inline(always)]
    fn choose_favourites(&mut self, world: &impl World) {
        for &at in &self.path {
            let node = &self.tree.nodes[at];
            if !world.widens(node) {
                let best = self.tree.select_child(at, self.exploration * log(node.visits).sqrt());
                self.tree.nodes[at].favourite = (best - node.children().start) as u32;
            }
        }
    }
}

/// The natural logarithm to within 0.06, read off a float's bits: quick, and the same everywhere.
#[inline]
pub(crate) fn log(visits: u32) -> f32 {
    const SCALE: f32 = std::f32::consts::LN_2 / (1 << 23) as f32;
    ((visits as f32).to_bits() - 1f32.to_bits()) as f32 * SCALE
}
