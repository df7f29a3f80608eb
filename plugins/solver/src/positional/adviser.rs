//! Answers the questions of a proof's writer.

use noughts_sdk::{Cell, Move, Position, Result};

use super::bits::Bits;
use super::bounds::MAX_BLOCKABLE_WEIGHT;
use super::examine::{Examined, Examiner};
use super::node::{ATTACKER, DEFENDER, Node};
use super::{Prover, proof_numbers};
use crate::budget::{Attempt, Budget};
use crate::proof::{Adviser, Leaf, Threats, false_value};
use crate::threats;

pub(super) struct Advice<'a, const W: usize> {
    examiner: Examiner<'a, W>,
    /// The prover's.
    side: usize,
}

impl<'a, const W: usize> Advice<'a, W> {
    pub(super) fn new(prover: &'a Prover<W>, must_win: bool) -> Self {
        Self { examiner: Examiner::new(prover), side: if must_win { ATTACKER } else { DEFENDER } }
    }

    fn survey(&mut self, position: &Position, mover: usize) -> Node<W> {
        let masks = &self.examiner.prover.masks;
        let node = masks.node(position, mover);
        self.examiner.survey.read(masks, &node);
        node
    }
}

impl<const W: usize> Adviser for Advice<'_, W> {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Attempt<Move> {
        let (prover, examiner) = (self.examiner.prover, &mut self.examiner);
        let node = prover.masks.node(position, self.side);
        let settled = budget.on_this_thread(|allowance| {
            examiner.moves.clear();
            match examiner.examine(&node, false, 1, allowance)? {
                Examined::Settled((true, Some(cell))) => Ok((true, Some(cell))),
                Examined::Open(None) => Ok((true, examiner.moves.pop())),
                _ => prover.answer(examiner, &node, allowance),
            }
        })?;
        match settled {
            (true, cell) => Ok(cell.or(node.playable.first()).unwrap_or_default() as Move),
            (false, _) => Err(false_value()),
        }
    }

    fn replies(&mut self, position: &Position) -> Result<Vec<Move>> {
        let node = self.survey(position, 1 - self.side);
        let moves = self.examiner.sensible_moves(&node).unwrap_or(Bits::NONE);
        self.examiner.moves.clear();
        self.examiner.rank(moves, moves, usize::MAX);
        Ok(self.examiner.moves.iter().map(|&cell| cell as Move).collect())
    }

    fn threats(&mut self, position: &Position, budget: &Budget) -> Attempt<Option<Threats>> {
        let (masks, examiner) = (&self.examiner.prover.masks, &mut self.examiner);
        if !threats::apply_to(masks.layout.rule) {
            return Ok(None);
        }
        let node = masks.node(position, self.side);
        examiner.jumps = proof_numbers::JUMPS;
        if !budget.on_this_thread(|allowance| examiner.forces(&node, self.side, allowance))? {
            return Ok(None);
        }
        let (moves, mut before) = (examiner.sequences.search.moves.clone(), node);
        let last = position.history().last().map_or(Bits::NONE, |&mv| Bits::only(mv as Cell));
        before.marks[1 - self.side] &= !last;
        let defences = masks.is_monotone().then(|| examiner.defences(&before).cells().collect());
        Ok(Some(Threats { moves, defences }))
    }

    fn leaf(&mut self, position: &Position) -> Option<Leaf> {
        if self.side == ATTACKER {
            return None;
        }
        let node = self.survey(position, ATTACKER);
        let Examiner { prover, survey, blocker, .. } = &mut self.examiner;
        let rule = prover.masks.layout.rule;
        if survey.weight[if rule.misere { DEFENDER } else { ATTACKER }] == 0 {
            return Some(Leaf::Settled);
        }
        let is_blocked = threats::apply_to(rule)
            && survey.weight[ATTACKER] < MAX_BLOCKABLE_WEIGHT
            && blocker.can_block_all(survey.attacks(&prover.masks, &node), true);
        is_blocked.then(|| Leaf::Pairs(blocker.pairs.clone(), blocker.is_all_paired && !rule.exact))
    }

    fn dead_cells(&mut self, position: &Position, visit: &mut dyn FnMut(Cell)) {
        let masks = &self.examiner.prover.masks;
        if masks.is_monotone() {
            self.survey(position, ATTACKER);
            self.examiner.survey.dead.cells().for_each(visit);
        }
    }
}
