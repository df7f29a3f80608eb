//! Looks for a win in which every move threatens to complete a line, so that every reply is forced.
//!
//! This search is for a tree search, which calls it at every node on the board that it already
//! has. It allows gravity. The solver has its own, which also finds the defences to a win.

use noughts_sdk::{Cell, Rng};

use super::Board;

const TABLE_SLOTS: usize = 1 << 12;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ForcingWin {
    pub first: Cell,
    /// Both seats' moves, up to the one that completes the line.
    pub moves: usize,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most threats in a sequence.
    pub threats: usize,
    /// How many threats after the first may use a line that the sequence did not build up.
    /// Unrelated threats can come in any order, so each of these multiplies the work.
    pub digressions: usize,
}

/// For two seats. What it finds is certain; finding nothing proves nothing.
#[derive(Default)]
pub struct ThreatSearch {
    /// The hashes of the positions that have failed, each mixed with `salt`.
    failures: Vec<u64>,
    salt: u64,
    /// The attacker's lines from this index on were made in the sequence.
    first_fresh: usize,
    gave_up: bool,
}

impl ThreatSearch {
    /// Leaves the board as it was. `take_node` is asked before each threat, and may end the search.
    pub fn find(
        &mut self,
        board: &mut Board,
        limits: Limits,
        take_node: &mut impl FnMut() -> bool,
    ) -> Option<ForcingWin> {
        self.failures.resize(TABLE_SLOTS, 0);
        self.salt = Rng(self.salt).next_u64();
        self.first_fresh = board.two_short(board.turn()).len();
        self.gave_up = false;
        self.attack(board, Limits { digressions: limits.digressions + 1, ..limits }, take_node)
    }

    fn attack(
        &mut self,
        board: &mut Board,
        limits: Limits,
        take_node: &mut impl FnMut() -> bool,
    ) -> Option<ForcingWin> {
        let attacker = board.turn();
        if let Some(first) = board.wins(attacker).next() {
            return Some(ForcingWin { first, moves: 1 });
        }
        let limits = Limits { threats: limits.threats.checked_sub(1)?, ..limits };
        let block = board.wins(1 - attacker).next();
        if let Some(block) = block {
            return self.threaten(board, block, limits, take_node);
        }
        // The slot leaves out the salt, so that earlier searches have no effect on this one.
        let hash = board.hash() ^ limits.digressions as u64;
        let slot = hash as usize % TABLE_SLOTS;
        if self.failures[slot] == hash ^ self.salt {
            return None;
        }
        let oldest = if limits.digressions == 0 { self.first_fresh } else { 0 };
        for index in (oldest..board.two_short(attacker).len()).rev() {
            let line = board.two_short(attacker)[index];
            if !board.lacks(line, 2) {
                continue;
            }
            let digressions = limits.digressions - usize::from(index < self.first_fresh);
            for gap in 0..2 {
                let cell = board.gaps(line).nth(gap).filter(|&cell| board.is_legal(cell));
                let limits = Limits { digressions, ..limits };
                let win = cell.and_then(|cell| self.threaten(board, cell, limits, take_node));
                if win.is_some() || self.gave_up {
                    return win;
                }
            }
        }
        self.failures[slot] = hash ^ self.salt;
        None
    }

    /// Plays `first` and the block that it forces, and attacks again.
    fn threaten(
        &mut self,
        board: &mut Board,
        first: Cell,
        limits: Limits,
        take_node: &mut impl FnMut() -> bool,
    ) -> Option<ForcingWin> {
        self.gave_up = !take_node();
        if self.gave_up {
            return None;
        }
        let (attacker, ply) = (board.turn(), board.ply());
        board.play(first);
        let threat =
            board.wins(attacker).next().filter(|_| board.wins(1 - attacker).next().is_none());
        let rest = threat.and_then(|threat| {
            if board.wins(attacker).any(|other| other != threat) {
                return Some(1);
            }
            board.play(threat);
            self.attack(board, limits, take_node).map(|win| win.moves)
        });
        board.rewind(ply);
        rest.map(|rest| ForcingWin { first, moves: rest + 2 })
    }
}
