//! Solves a game that offers `positional/1` on bitboards, with no call to its rules.
//!
//! A value takes up to two questions: can the mover win, and can the other seat? Two searches take
//! turns at each, and share what they prove.

mod adviser;
mod bits;
mod bounds;
mod depth_first;
mod examine;
mod node;
mod proof_numbers;
mod survey;
mod symmetry;

use std::sync::Arc;

use examine::{Examiner, Settled};
use node::{ATTACKER, DEFENDER, Masks, Node};
use noughts_kernels::Layout;
use noughts_sdk::{Move, Position, Proof, Result};
use proof_numbers::Tree;
pub(crate) use symmetry::Symmetry;

use crate::budget::{Allowance, Attempt, Budget};
use crate::proof::Adviser;
use crate::solver::{Engine, Proved};
use crate::table::Table;

/// A large group takes longer to fetch than a short search lasts, so it waits for a long one.
const NODES_BEFORE_A_LARGE_GROUP: u64 = 100_000;
const SECONDS_FOR_A_LARGE_GROUP: f64 = 1.0;
const BYTES_FOR_A_LARGE_GROUP: usize = 200 << 20;

/// `None` if the board is too large.
pub(crate) fn engine(layout: Arc<Layout>, memory: usize) -> Option<Box<dyn Engine>> {
    Some(match layout.shape.cells() {
        0..=64 => Box::new(Prover::<1>::new(layout, memory)),
        65..=128 => Box::new(Prover::<2>::new(layout, memory)),
        129..=256 => Box::new(Prover::<4>::new(layout, memory)),
        257..=512 => Box::new(Prover::<8>::new(layout, memory)),
        513..=1024 => Box::new(Prover::<16>::new(layout, memory)),
        _ => return None,
    })
}

/// For a board of `W` words. Half its memory is for tables, and a quarter for trees.
struct Prover<const W: usize> {
    masks: Masks<W>,
    symmetry: Symmetry,
    symmetry_fetched: bool,
    /// For each side to move, whether it succeeds, and by which move.
    tables: [Table; 2],
    memory: usize,
    nodes: u64,
}

impl<const W: usize> Engine for Prover<W> {
    fn attempt(
        &mut self,
        position: &Position,
        budget: &Budget,
        mut nodes: u64,
    ) -> Result<Option<Proved>> {
        let (shape, search) = (self.masks.layout.shape, &budget.search);
        let flat = shape.sizes().len() <= 2;
        let small_group = !self.masks.layout.rule.wrap
            && (flat || W == 1 && shape.sizes().len() == 3)
            || flat && shape.cells() <= 36;
        if !self.symmetry_fetched && !small_group {
            let (first, before) =
                (NODES_BEFORE_A_LARGE_GROUP.saturating_sub(self.nodes), budget.spent());
            let proved = self.prove(position, budget, nodes.min(first))?;
            if proved.is_some() || nodes <= first {
                return Ok(proved);
            }
            nodes = nodes.saturating_sub(budget.spent() - before);
        }
        let affordable = search.time_left() > SECONDS_FOR_A_LARGE_GROUP
            && self.memory >= BYTES_FOR_A_LARGE_GROUP;
        if !self.symmetry_fetched && (small_group || affordable) {
            let maps = position.game().symmetries()?.unwrap_or_default();
            (self.symmetry, self.symmetry_fetched) = (Symmetry::new(shape.cells(), &maps), true);
        }
        self.prove(position, budget, nodes)
    }

    fn adviser(&mut self, must_win: bool) -> Box<dyn Adviser + '_> {
        Box::new(adviser::Advice::new(self, must_win))
    }
}

impl<const W: usize> Prover<W> {
    fn new(layout: Arc<Layout>, memory: usize) -> Self {
        Self {
            masks: Masks::new(layout),
            symmetry: Symmetry::default(),
            symmetry_fetched: false,
            tables: [(); 2].map(|()| Table::new(2 * W, memory / 4)),
            memory,
            nodes: 0,
        }
    }

    fn prove(
        &mut self,
        position: &Position,
        budget: &Budget,
        nodes: u64,
    ) -> Result<Option<Proved>> {
        let [attack, defence] = [ATTACKER, DEFENDER].map(|side| self.masks.node(position, side));
        // If the second player could win an empty monotone board, the first could steal the strategy.
        let first_move = position.history().is_empty() && self.masks.is_monotone();
        let before = budget.spent();
        let proved = budget.race(nodes, |allowance| {
            let mut examiner = Examiner::new(self);
            let (proof, cell) = match self.answer(&mut examiner, &attack, allowance)? {
                (true, cell) => (Proof::Win, cell),
                (false, cell) if first_move => (Proof::Draw, cell),
                _ => match self.answer(&mut examiner, &defence, allowance)? {
                    (true, cell) => (Proof::Draw, cell),
                    (false, cell) => (Proof::Loss, cell),
                },
            };
            Ok((proof, cell.or(attack.playable.first()).unwrap_or_default() as Move))
        });
        self.nodes += budget.spent() - before;
        proved
    }

    fn answer(
        &self,
        examiner: &mut Examiner<W>,
        root: &Node<W>,
        allowance: &mut Allowance,
    ) -> Attempt<Settled> {
        // The heavier the attacker's lines, the less likely a draw, and so the less use is depth first.
        examiner.survey.read(&self.masks, root);
        let weight = examiner.survey.weight[ATTACKER] / bounds::WHOLE;
        let odds = if self.masks.is_monotone() { (weight * weight / 6).max(1) } else { 1 };
        let mut tree = Tree::new(self.memory / 4 / allowance.threads);
        let mut turn = 256;
        loop {
            let depth_first =
                |allowance: &mut Allowance| depth_first::solve(examiner, root, allowance);
            if let Some(settled) = allowance.with_limit(turn / odds, depth_first)? {
                return Ok(settled);
            }
            if let Some(settled) =
                allowance.with_limit(turn, |allowance| tree.solve(examiner, root, allowance))?
            {
                return Ok(settled);
            }
            turn = turn.saturating_add(turn / 2);
        }
    }
}
