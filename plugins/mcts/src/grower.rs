//! One thread's search: UCT, with wins, draws and losses proved as the tree reaches them.

use noughts_sdk::{Meter, Move, Result, Rng, Search, Seats, Standing};

use crate::tally::Tally;
use crate::tree::{Ending, Node, ROOT, Tree};
use crate::world::World;

/// A prime above any number of moves, so that stepping by it visits each move once.
const STRIDE: u64 = 2_654_435_761;
const FIRST_REPORT: u64 = 1 << 14;

pub(crate) struct Grower<'a> {
    tree: &'a mut Tree,
    search: &'a Search<'a>,
    meter: Meter<'a>,
    rng: Rng,
    exploration: f32,
    reports: bool,
    path: Vec<usize>,
    moves: Vec<Move>,
}

impl<'a> Grower<'a> {
    pub(crate) fn new(
        tree: &'a mut Tree,
        search: &'a Search,
        exploration: f32,
        reports: bool,
    ) -> Self {
        tree.reset(search.memory);
        let (meter, rng) = (search.meter(), Rng(search.seed));
        Self { tree, search, meter, rng, exploration, reports, path: Vec::new(), moves: Vec::new() }
    }

    /// Simulates until the root is proved or the budget is spent.
    pub(crate) fn grow(mut self, world: &mut impl World) -> Result<()> {
        self.judge(world, ROOT)?;
        let mut next_report = FIRST_REPORT;
        while self.is_undecided() && self.meter.take_node() {
            let Some(winners) = self.simulate(world)? else { break };
            self.back_up(winners);
            world.rewind();
            if self.reports && self.meter.nodes() == next_report {
                next_report += next_report / 2;
                self.search.report(Tally::of(std::slice::from_ref(self.tree)).report(0));
            }
        }
        world.rewind();
        Ok(())
    }

    fn is_undecided(&self) -> bool {
        let root = &self.tree.nodes[ROOT];
        root.ending().is_none() && root.width != 1 && root.visits < u32::MAX
    }

    /// Walks down to a new node, and plays on from it at random.
    fn simulate(&mut self, world: &mut impl World) -> Result<Option<Seats>> {
        self.path.clear();
        let mut at = ROOT;
        loop {
            self.path.push(at);
            let node = &self.tree.nodes[at];
            if let Some(ending) = node.ending() {
                return Ok(Some(ending.winners));
            }
            if !node.has_every_child() {
                break;
            }
            at = self.tree.most_appealing(at, self.exploration * log(node.visits).sqrt());
            world.play(self.tree.nodes[at].mv)?;
        }
        let mv = self.untried_move(world, at)?;
        world.play(mv)?;
        let over = match self.tree.add_child(at, mv) {
            Some(child) => {
                self.path.push(child);
                self.judge(world, child)?
            }
            None => winners_of(world.standing()?),
        };
        if over.is_some() { Ok(over) } else { world.playout(&mut self.rng, &mut self.meter) }
    }

    /// Each node tries its moves in an order of its own, which needs no storing.
    fn untried_move(&mut self, world: &impl World, at: usize) -> Result<Move> {
        self.moves.clear();
        world.append_moves(&mut self.moves)?;
        let node = &mut self.tree.nodes[at];
        node.width = self.moves.len() as u32;
        let place = (self.path.len() as u64) << 32 | u64::from(node.mv);
        let start = Rng(self.search.seed ^ place).next_u64() >> 1;
        // In a full tree a node gains no child, yet must not repeat one move for ever.
        let tried = node.children().len() as u64;
        let step = if self.tree.has_room_for_child(at) {
            tried * STRIDE
        } else {
            self.rng.next_u64() >> 1
        };
        Ok(self.moves[((start + step) % self.moves.len() as u64) as usize])
    }

    /// Notes whose turn it is at a new node, or gives the winners if the game is over.
    fn judge(&mut self, world: &impl World, at: usize) -> Result<Option<Seats>> {
        let (standing, node) = (world.standing()?, &mut self.tree.nodes[at]);
        match standing {
            Standing::Turn(seat) => node.turn = seat as u8,
            Standing::Over(winners) => node.prove(Ending { winners, moves: 0 }),
        }
        Ok(winners_of(standing))
    }

    fn back_up(&mut self, winners: Seats) {
        let tree = &mut *self.tree;
        tree.depth = tree.depth.max(self.path.len() - 1);
        tree.nodes[ROOT].visits += 1;
        for pair in self.path.windows(2).rev() {
            let (parent, child) = (pair[0], pair[1]);
            let mover = usize::from(tree.nodes[parent].turn);
            let node = &mut tree.nodes[child];
            node.visits += 1;
            node.reward += reward(winners, mover);
            let share = 1.0 / node.visits as f32;
            (tree.means[child], tree.doubts[child]) = (node.reward as f32 * share, share.sqrt());
            if let Some(ending) = node.ending() {
                tree.means[child] = reward(ending.winners, mover) as f32;
                if ending.winners.score(mover) < 0 {
                    tree.doubts[child] = 0.0;
                }
                if let Some(ending) = ending_of(tree, &tree.nodes[parent], ending) {
                    tree.nodes[parent]
                        .prove(Ending { moves: ending.moves.saturating_add(1), ..ending });
                }
            }
        }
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

#[inline]
fn reward(winners: Seats, seat: usize) -> f64 {
    0.5 + 0.5 * f64::from(winners.score(seat))
}

fn winners_of(standing: Standing) -> Option<Seats> {
    if let Standing::Over(winners) = standing { Some(winners) } else { None }
}

/// The natural logarithm to within 0.06, read off a float's bits: quick, and the same everywhere.
#[inline]
fn log(visits: u32) -> f32 {
    ((visits as f32).to_bits() - 1f32.to_bits()) as f32
        * (std::f32::consts::LN_2 / (1 << 23) as f32)
}
