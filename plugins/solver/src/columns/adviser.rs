//! Answers the questions of a proof's writer.

use noughts_kernels::stacks::{FollowUp, Word};
use noughts_sdk::{Move, Position, Result};

use super::Columns;
use super::goal::Value;
use super::memo::Memo;
use crate::budget::{Attempt, Budget};
use crate::proof::{Adviser, Leaf, false_value, quickly_first};

pub(super) struct Advice<'a, B, M, const LENGTH: u32> {
    pub(super) search: &'a mut Columns<B, M, LENGTH>,
    pub(super) goal: Value,
}

impl<B: Word, M: Memo<B, Answers = Value>, const LENGTH: u32> Adviser for Advice<'_, B, M, LENGTH> {
    fn choose(&mut self, position: &Position, budget: &Budget) -> Attempt<Move> {
        let found = quickly_first(|nodes| {
            self.search.run(position, budget, nodes, |search, root, allowance| {
                let moves = search.board.sensible_moves(root.taken, root.threats);
                let best = match search.wins(root) {
                    None => search.find_move(root, moves, self.goal, allowance)?,
                    wins => wins,
                };
                Ok(((), best.ok_or_else(false_value)?))
            })
        });
        Ok(found?.1)
    }

    fn replies(&mut self, position: &Position) -> Result<Vec<Move>> {
        let (board, node) = (&self.search.board, self.search.root(position));
        let (moves, mut replies) =
            (board.sensible_moves(node.taken, node.threats), position.moves()?);
        replies.retain(|&mv| (moves & board.bit_of(mv as usize)).any());
        Ok(replies)
    }

    fn leaf(&mut self, position: &Position) -> Option<Leaf> {
        let (board, node) = (&self.search.board, self.search.root(position));
        if self.goal == Value::Draw && !board.has_room(node.mover ^ node.taken) {
            return Some(Leaf::Settled);
        } else if board.rows == 1 || (node.threats & board.playable(node.taken)).any() {
            return None;
        }
        match (board.follow_up(node.mover, node.taken, node.threats), self.goal) {
            (FollowUp::Win, _) | (FollowUp::Draw, Value::Draw) => Some(Leaf::FollowUp),
            _ => None,
        }
    }
}
