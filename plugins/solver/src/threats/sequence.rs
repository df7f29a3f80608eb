//! Looks for a win in which every move threatens to win at once, so every reply is forced.
//!
//! Threats that have nothing to do with each other can be made in very many orders. So the search
//! follows chains, in which each threat uses the mark before it, and limits the jumps between them.

use std::sync::Arc;

use noughts_kernels::Layout;
use noughts_sdk::Cell;

use super::board::{Board, Wins};
use crate::budget::{Allowance, Attempt};

const FAILURES: usize = 1 << 14;

/// How far a search may go.
#[derive(Clone, Copy, Default)]
pub(crate) struct Limits {
    pub(crate) threats: u16,
    pub(crate) jumps: u16,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    Win,
    /// Higher limits, or more nodes, might find one.
    NotYet,
    Nothing,
}

/// A line that lacks two marks: either is a threat to take the other.
#[derive(Clone, Copy)]
struct Pair {
    cells: [u16; 2],
    line: u32,
}

/// A position is known here by its hash alone. A mistake can hide a win, but cannot invent one.
#[derive(Clone, Copy, Default)]
struct Failure {
    hash: u64,
    /// `None` if the search would fail under any limits.
    limits: Option<Limits>,
}

pub(crate) struct Sequences {
    pub(crate) board: Board,
    /// After a win: the moves of both sides in turn, ending with the one that completes the line.
    pub(crate) moves: Vec<Cell>,
    attacker: usize,
    /// The pairs of each position on the path, end to end.
    pairs: Vec<Pair>,
    /// For each cell, the last node at which it was in a pair, and with which cell.
    partners: Vec<(u64, u16)>,
    failures: Vec<Failure>,
    nodes: u64,
    last_node: u64,
}

impl Sequences {
    pub(crate) fn new(layout: Arc<Layout>) -> Self {
        Self {
            partners: vec![(0, 0); layout.shape.cells()],
            board: Board::new(layout),
            moves: Vec::new(),
            attacker: 0,
            pairs: Vec::new(),
            failures: vec![Failure::default(); FAILURES],
            nodes: 0,
            last_node: 0,
        }
    }

    /// Searches as if it were `attacker`'s turn, with at most `nodes`. The board ends as it began.
    pub(crate) fn find(
        &mut self,
        attacker: usize,
        limits: Limits,
        nodes: u64,
        allowance: &mut Allowance,
    ) -> Attempt<Found> {
        self.moves.clear();
        self.pairs.clear();
        self.attacker = attacker;
        self.last_node = self.nodes.saturating_add(nodes);
        let (mut own, mut theirs) = (Wins::None, Wins::None);
        for line in self.board.nearly_full_lines() {
            if self.board.lacks(line, attacker, 2) {
                self.pairs.extend(pair_on(&self.board, line));
            } else if self.board.lacks(line, attacker, 1) {
                own = self.board.free_cells(line).fold(own, Wins::and);
            } else if self.board.lacks(line, 1 - attacker, 1) {
                theirs = self.board.free_cells(line).fold(theirs, Wins::and);
            }
        }
        if let Wins::One(cell) | Wins::Two(cell, _) = own {
            self.moves.push(cell);
            return Ok(Found::Win);
        }
        let found = self.extend(0, 0, theirs, limits, allowance)?;
        self.moves.reverse();
        Ok(found)
    }

    /// Visits every cell where one more mark of the defender's might spoil the win just found. Any
    /// other loses to the same moves. Not for `exact`.
    pub(crate) fn defences(&mut self, mut visit: impl FnMut(Cell)) {
        let (board, defender) = (&mut self.board, 1 - self.attacker);
        for line in board.nearly_full_lines().filter(|&line| board.lacks(line, defender, 2)) {
            board.free_cells(line).for_each(&mut visit);
        }
        for (turn, &cell) in self.moves.iter().enumerate() {
            visit(cell);
            board.place(cell, self.attacker ^ (turn & 1));
            // The reply to the double threat comes too late to make a threat of its own.
            if turn % 2 == 1 && turn + 2 < self.moves.len() {
                for line in board.lines_through(cell).filter(|&l| board.lacks(l, defender, 2)) {
                    board.free_cells(line).for_each(&mut visit);
                }
            }
        }
        self.moves.iter().for_each(|&cell| board.remove(cell));
    }

    /// This position's pairs start at `first`, and those that the last threat made at `fresh`.
    fn extend(
        &mut self,
        first: usize,
        fresh: usize,
        danger: Wins,
        limits: Limits,
        allowance: &mut Allowance,
    ) -> Attempt<Found> {
        let end = self.pairs.len();
        let block = match danger {
            _ if first == end => return Ok(Found::Nothing),
            Wins::Two(..) => return Ok(Found::Nothing),
            Wins::One(cell) => Some(cell as u16),
            Wins::None => None,
        };
        if limits.threats == 0 || self.nodes >= self.last_node {
            return Ok(Found::NotYet);
        }
        allowance.take_node()?;
        self.nodes += 1;
        if self.finds_double_threat(first, block) {
            return Ok(Found::Win);
        }
        let hash = self.board.hash ^ (self.attacker as u64 + 1);
        let slot = hash as usize % FAILURES;
        match self.failures[slot] {
            Failure { hash: other, .. } if other != hash => {}
            Failure { limits: None, .. } => return Ok(Found::Nothing),
            Failure { limits: Some(tried), .. } => {
                if tried.threats >= limits.threats && tried.jumps >= limits.jumps {
                    return Ok(Found::NotYet);
                }
            }
        }

        let mut found = Found::Nothing;
        for index in (first..end).rev() {
            let jump = u16::from(index < fresh && block.is_none());
            let Some(jumps) = limits.jumps.checked_sub(jump) else {
                found = Found::NotYet;
                break;
            };
            let [a, b] = self.pairs[index].cells;
            for (threat, reply) in [(a, b), (b, a)] {
                if block.is_some_and(|cell| cell != threat) {
                    continue;
                }
                let limits = Limits { threats: limits.threats - 1, jumps };
                match self.force(first, threat.into(), reply.into(), limits, allowance)? {
                    Found::Win => return Ok(Found::Win),
                    Found::NotYet => found = Found::NotYet,
                    Found::Nothing => {}
                }
            }
        }
        if self.nodes < self.last_node {
            self.failures[slot] =
                Failure { hash, limits: (found == Found::NotYet).then_some(limits) };
        }
        Ok(found)
    }

    fn finds_double_threat(&mut self, first: usize, block: Option<u16>) -> bool {
        for &Pair { cells: [a, b], .. } in &self.pairs[first..] {
            for (threat, win) in [(a, b), (b, a)] {
                let partner = &mut self.partners[usize::from(threat)];
                let (node, other) = std::mem::replace(partner, (self.nodes, win));
                if node == self.nodes && other != win && block.is_none_or(|cell| cell == threat) {
                    self.moves.extend([win, other, threat].map(Cell::from));
                    return true;
                }
            }
        }
        false
    }

    fn force(
        &mut self,
        first: usize,
        threat: Cell,
        reply: Cell,
        limits: Limits,
        allowance: &mut Allowance,
    ) -> Attempt<Found> {
        let (board, attacker, end) = (&mut self.board, self.attacker, self.pairs.len());
        board.place(threat, attacker);
        board.place(reply, 1 - attacker);
        for index in first..end {
            let pair = self.pairs[index];
            if pair.cells.iter().all(|&cell| board.is_free(cell.into()))
                && !board.is_overlong(pair.line as usize, attacker)
            {
                self.pairs.push(pair);
            }
        }
        let fresh = self.pairs.len();
        for line in board.lines_through(threat).filter(|&line| board.lacks(line, attacker, 2)) {
            self.pairs.extend(pair_on(board, line));
        }
        let danger = board.wins(board.lines_through(reply), 1 - attacker);
        let found = self.extend(end, fresh, danger, limits, allowance);
        self.pairs.truncate(end);
        self.board.remove(reply);
        self.board.remove(threat);
        if matches!(found, Ok(Found::Win)) {
            self.moves.extend([reply, threat]);
        }
        found
    }
}

#[inline]
fn pair_on(board: &Board, line: usize) -> Option<Pair> {
    let mut free = board.free_cells(line);
    Some(Pair { cells: [free.next()? as u16, free.next()? as u16], line: line as u32 })
}
