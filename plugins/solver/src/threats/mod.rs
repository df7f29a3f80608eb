//! Wins by threats alone, on a board of any size.

mod board;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use board::Board;
use noughts_kernels::{Found, Layout, Limits, ThreatSearch};
use noughts_sdk::{Move, Position, Positional};

use crate::budget::{Allowance, Attempt, Halt};

/// Keeps the recursion within a thread's stack.
const MAX_THREATS: usize = 200;
/// Once there is a win, a shorter one is worth this many nodes, beyond as many as that one took.
const NODES_TO_SHORTEN: u64 = 2000;

/// With gravity a threat may not be playable yet, and in misère it is none.
pub(crate) fn apply_to(rule: Positional) -> bool {
    !rule.gravity && !rule.misere
}

/// The search for forcing wins, with its board.
pub(crate) struct Sequences {
    pub(crate) board: Board,
    pub(crate) search: ThreatSearch,
}

impl Sequences {
    pub(crate) fn new(layout: Arc<Layout>) -> Self {
        Self { board: Board::new(layout), search: ThreatSearch::default() }
    }

    pub(crate) fn find(
        &mut self,
        side: usize,
        limits: Limits,
        nodes: u64,
        allowance: &mut Allowance,
    ) -> Attempt<Found> {
        let mut take_node = || allowance.take_node().is_ok();
        self.search
            .find(&mut self.board, side, limits, nodes, &mut take_node)
            .ok_or(Halt::OutOfBudget)
    }
}

/// A forcing win for `side` (0 is the mover), as if it were that side's turn.
pub(crate) fn forcing_win(
    sequences: &mut Sequences,
    position: &Position,
    side: usize,
    allowance: &mut Allowance,
) -> Attempt<Option<Vec<Move>>> {
    let Some(moves_before_last) = position.moves_left().checked_sub(1 + side) else {
        return Ok(None);
    };
    sequences.board.load(position);
    let start = allowance.nodes();
    let mut limits = Limits { threats: (moves_before_last / 2).min(MAX_THREATS) as u16, jumps: 0 };
    loop {
        match sequences.find(side, limits, u64::MAX, allowance)? {
            Found::Win => break,
            Found::NotYet if limits.jumps < limits.threats => limits.jumps += 1 + limits.jumps / 4,
            _ => return Ok(None),
        }
    }
    let mut best = sequences.search.moves.clone();
    let last_node = allowance.nodes() * 2 - start + NODES_TO_SHORTEN;
    for threats in 1..(best.len() / 2) as u16 {
        let nodes = last_node.saturating_sub(allowance.nodes());
        let jumps = if threats <= 4 { threats } else { limits.jumps + 1 };
        match sequences.find(side, Limits { threats, jumps }, nodes, allowance) {
            Ok(Found::Win) => best.clone_from(&sequences.search.moves),
            Ok(_) if nodes > 0 => continue,
            Ok(_) | Err(Halt::OutOfBudget) => {}
            Err(fault) => return Err(fault),
        }
        break;
    }
    Ok(Some(best.into_iter().map(|cell| cell as Move).collect()))
}
