//! For games that repeat: maps the positions outwards from the root, and works back from the ends.
//!
//! Depth-first search would go round each cycle until the move limit. Here the rules are asked about
//! each move once, and what neither seat can force is a draw.

use std::collections::HashMap;
use std::ops::Range;

use noughts_sdk::{Context, Game, Move, Position, Proof, Seat, Standing, State, StateBuf};

use super::images::{Images, Ply, Symmetries, plies};
use super::{SeenTwice, read_key, winner};
use crate::budget::{Allowance, Attempt};
use crate::solver::Proved;

const NEVER: u32 = u32::MAX;
const NO_PLY: u32 = u32::MAX;

/// It knows nothing of any history, so it is valid for every position of its game.
pub(super) struct Graph {
    key_size: usize,
    state_words: usize,
    by_key: HashMap<Box<[u64]>, u32>,
    nodes: Vec<Node>,
    states: Vec<u64>,
    edges: Vec<(Move, u32)>,
    key: Vec<u64>,
    /// Symmetric images share a node, so it is valid only while no position has been seen twice.
    pub(super) joins_images: bool,
    /// With symmetries, how each state was reached: a move, and the index of the one before it.
    trail: Vec<(Ply, u32)>,
}

struct Node {
    /// The index in `trail` of the move that led to its state, if there is one.
    last_ply: u32,
    standing: Standing,
    /// Empty until its moves have been tried.
    edges: Range<u32>,
}

/// The part of the graph that one root reaches.
struct Region {
    /// In order of discovery. The first `expanded` have had their moves followed.
    members: Vec<u32>,
    expanded: usize,
    /// By node.
    reached: Vec<bool>,
    seen_twice: Vec<bool>,
}

impl Graph {
    pub(super) fn new(game: &Game) -> Self {
        Self {
            key_size: game.key_size(),
            state_words: game.state_size().div_ceil(8),
            by_key: HashMap::new(),
            nodes: Vec::new(),
            states: Vec::new(),
            edges: Vec::new(),
            key: Vec::new(),
            joins_images: false,
            trail: Vec::new(),
        }
    }

    /// `None` if the graph outgrows `memory` first.
    pub(super) fn solve(
        &mut self,
        position: &Position,
        seen_twice: &SeenTwice,
        symmetries: Option<&Symmetries>,
        memory: usize,
        allowance: &mut Allowance,
    ) -> Attempt<Option<Proved>> {
        let context = position.context();
        let mut images =
            symmetries.map(|symmetries| Images::new(symmetries, context)).transpose()?;
        self.joins_images |= images.is_some();
        let root = self.root(position)?;
        let mut region = Region {
            members: Vec::new(),
            expanded: 0,
            reached: Vec::new(),
            seen_twice: Vec::new(),
        };
        self.expand(context, root, &mut images, allowance)?;
        self.reach_children(root, &mut region, seen_twice);
        let mut next_look = 0;
        loop {
            let complete = region.expanded == region.members.len();
            let full = self.bytes() > memory || self.edges.len() > 1 << 31;
            if complete || full || region.expanded >= next_look {
                let proved = self.evaluate(root, &region, position.moves_left(), allowance)?;
                if proved.is_some() || complete || full {
                    return Ok(proved);
                }
                next_look = 2 * region.members.len().min(region.expanded + 8);
            }
            let node = region.members[region.expanded];
            if !region.seen_twice[node as usize] {
                self.expand(context, node, &mut images, allowance)?;
                self.reach_children(node, &mut region, seen_twice);
            }
            region.expanded += 1;
        }
    }

    /// An upper bound, with the lists' spare room and all that `evaluate` needs.
    fn bytes(&self) -> usize {
        let node = 16 * self.state_words + self.key_size + 200;
        let aliases = self.by_key.len().saturating_sub(self.nodes.len()) * (self.key_size + 100);
        self.nodes.len() * node + self.edges.len() * 20 + aliases + self.trail.len() * 48
    }

    fn state(&self, node: u32) -> &State {
        State::from_words(&self.states[node as usize * self.state_words..][..self.state_words])
    }

    fn children(&self, node: u32) -> &[(Move, u32)] {
        let Range { start, end } = self.nodes[node as usize].edges;
        &self.edges[start as usize..end as usize]
    }

    /// Its moves are the answer, so it cannot be an image's node.
    fn root(&mut self, position: &Position) -> Attempt<u32> {
        let is_exact = |&&node: &&u32| self.state(node)[..self.key_size] == *position.key();
        let mut key = Vec::new();
        read_key(position.state(), self.key_size, &mut key);
        if let Some(&node) = self.by_key.get(key.as_slice()).filter(is_exact) {
            return Ok(node);
        }
        let plies = if self.joins_images { plies(position)? } else { Vec::new() };
        let last_ply = plies.into_iter().fold(NO_PLY, |before, ply| self.add_ply(ply, before));
        let node = self.add_node(
            position.context().standing(position.state())?,
            position.state(),
            last_ply,
        );
        self.by_key.insert(key.into(), node);
        Ok(node)
    }

    fn add_ply(&mut self, ply: Ply, before: u32) -> u32 {
        self.trail.push((ply, before));
        self.trail.len() as u32 - 1
    }

    fn add_node(&mut self, standing: Standing, state: &State, last_ply: u32) -> u32 {
        self.nodes.push(Node { standing, edges: 0..0, last_ply });
        self.states.extend_from_slice(state.words());
        self.nodes.len() as u32 - 1
    }

    /// The node of the state after `ply`, which follows the move at `before` in the trail.
    fn node_of(
        &mut self,
        context: &Context,
        state: &State,
        (ply, before): (Ply, u32),
        images: &mut Option<Images>,
    ) -> Attempt<u32> {
        read_key(state, self.key_size, &mut self.key);
        if let Some(&node) = self.by_key.get(self.key.as_slice()) {
            return Ok(node);
        }
        let (standing, mut node) = (context.standing(state)?, self.nodes.len() as u32);
        if let Some(images) = images {
            let earlier = |&(_, before): &(Ply, u32)| self.trail.get(before as usize).copied();
            let mut game: Vec<_> =
                std::iter::successors(Some((ply, before)), earlier).map(|step| step.0).collect();
            game.reverse();
            read_key(images.chosen(&game, standing)?, self.key_size, &mut self.key);
            node = *self.by_key.entry(self.key.as_slice().into()).or_insert(node);
            read_key(state, self.key_size, &mut self.key);
        }
        if node == self.nodes.len() as u32 {
            let last_ply = if self.joins_images { self.add_ply(ply, before) } else { NO_PLY };
            self.add_node(standing, state, last_ply);
            self.by_key.insert(self.key.as_slice().into(), node);
        }
        Ok(node)
    }

    fn expand(
        &mut self,
        context: &Context,
        node: u32,
        images: &mut Option<Images>,
        allowance: &mut Allowance,
    ) -> Attempt<()> {
        allowance.check_time()?;
        let Node { standing, ref edges, last_ply } = self.nodes[node as usize];
        let (Standing::Turn(mover), true) = (standing, edges.is_empty()) else { return Ok(()) };
        let (mut moves, mut edges) = (Vec::new(), Vec::new());
        context.append_moves(self.state(node), &mut moves)?;
        let mut state = StateBuf::from(self.state(node));
        for mv in moves {
            allowance.take_node()?;
            state.copy_from_slice(self.state(node));
            context.play(&mut state, mv)?;
            edges.push((mv, self.node_of(context, &state, ((mv, mover), last_ply), images)?));
        }
        let start = self.edges.len() as u32;
        self.edges.extend(edges);
        self.nodes[node as usize].edges = start..self.edges.len() as u32;
        Ok(())
    }

    fn reach_children(&self, node: u32, region: &mut Region, seen_twice: &SeenTwice) {
        region.reached.resize(self.nodes.len(), false);
        region.seen_twice.resize(self.nodes.len(), false);
        let mut key = Vec::new();
        for &(_, child) in self.children(node) {
            if !std::mem::replace(&mut region.reached[child as usize], true) {
                region.members.push(child);
                read_key(self.state(child), self.key_size, &mut key);
                region.seen_twice[child as usize] = seen_twice.contains(&key);
            }
        }
    }

    fn evaluate(
        &self,
        root: u32,
        region: &Region,
        moves_left: usize,
        allowance: &mut Allowance,
    ) -> Attempt<Option<Proved>> {
        let Standing::Turn(mover) = self.nodes[root as usize].standing else { return Ok(None) };
        let parents = self.parents(region, allowance)?;
        let in_time = |&(moves, _): &(u32, Move)| moves != NEVER && (moves as usize) < moves_left;
        let mut wins = |seat, optimistic| -> Attempt<Vec<(u32, Move)>> {
            let distances = self.distances(region, &parents, seat, optimistic, allowance)?;
            let after = |&(mv, child): &(Move, u32)| (distances[child as usize], mv);
            Ok(self.children(root).iter().map(after).collect())
        };
        if let Some((_, mv)) = wins(mover, false)?.into_iter().min().filter(in_time) {
            return Ok(Some((Proof::Win, mv)));
        }
        if let Some((_, mv)) = wins(1 - mover, false)?.into_iter().max().filter(in_time) {
            return Ok(Some((Proof::Loss, mv)));
        }
        if wins(mover, true)?.iter().any(in_time) {
            return Ok(None);
        }
        let safe = wins(1 - mover, true)?.into_iter().find(|win| !in_time(win));
        Ok(safe.map(|(_, mv)| (Proof::Draw, mv)))
    }

    /// Where each node's parents start in one list, and that list.
    fn parents(&self, region: &Region, allowance: &mut Allowance) -> Attempt<(Vec<u32>, Vec<u32>)> {
        let inner = || {
            region.members[..region.expanded].iter().filter(|&&n| !region.seen_twice[n as usize])
        };
        let mut starts = vec![0; self.nodes.len() + 1];
        for &node in inner() {
            allowance.check_time()?;
            self.children(node).iter().for_each(|&(_, child)| starts[child as usize] += 1);
        }
        let mut total = 0;
        for start in &mut starts {
            total += *start;
            *start = total;
        }
        let mut parents = vec![0; total as usize];
        for &node in inner() {
            allowance.check_time()?;
            for &(_, child) in self.children(node) {
                starts[child as usize] -= 1;
                parents[starts[child as usize] as usize] = node;
            }
        }
        Ok((starts, parents))
    }

    /// In how many moves `seat` can force a win from each node. If `optimistic`, whatever has not been
    /// explored counts as won, so what is still not won never will be.
    fn distances(
        &self,
        region: &Region,
        (starts, parents): &(Vec<u32>, Vec<u32>),
        seat: Seat,
        optimistic: bool,
        allowance: &mut Allowance,
    ) -> Attempt<Vec<u32>> {
        let mut distances = vec![NEVER; self.nodes.len()];
        // How many more of a node's moves must be won for it to be.
        let mut wanted = vec![0; self.nodes.len()];
        let (mut queue, mut unexplored) = (Vec::new(), Vec::new());
        for (index, &node) in region.members.iter().enumerate() {
            allowance.check_time()?;
            match self.nodes[node as usize].standing {
                Standing::Over(winners) if winner(winners) == Some(seat) => queue.push(node),
                Standing::Over(_) => {}
                Standing::Turn(_) if region.seen_twice[node as usize] => {}
                Standing::Turn(_) if index >= region.expanded => {
                    unexplored.extend(optimistic.then_some(node));
                }
                Standing::Turn(mover) if mover == seat => wanted[node as usize] = 1,
                Standing::Turn(_) => wanted[node as usize] = self.children(node).len() as u32,
            }
        }
        queue.iter().for_each(|&node| distances[node as usize] = 0);
        unexplored.iter().for_each(|&node| distances[node as usize] = 1);
        queue.extend(unexplored);
        let mut next = 0;
        while let Some(node) = queue.get(next).map(|&node| node as usize) {
            allowance.check_time()?;
            next += 1;
            for &parent in &parents[starts[node] as usize..starts[node + 1] as usize] {
                if wanted[parent as usize] == 1 {
                    distances[parent as usize] = distances[node] + 1;
                    queue.push(parent);
                }
                wanted[parent as usize] = wanted[parent as usize].saturating_sub(1);
            }
        }
        Ok(distances)
    }
}
