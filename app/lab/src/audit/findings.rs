//! What an audit found, and what that rests on.

use noughts_core::Conclusion;
use noughts_sdk::{Move, Seat};

use crate::analysis::Mistake;

pub struct Findings {
    pub verdict: Verdict,
    /// Each that was swept with, in order.
    pub seeds: Vec<u64>,
    pub luck: Luck,
    pub method: Method,
    pub coverage: Coverage,
    /// The lines that fresh bots played again, to see whether the bot has a memory.
    pub replayed: u64,
}

pub enum Verdict {
    Unbeatable,
    Beaten(Loss),
    Undecided(Obstacle),
}

/// A game that a fresh bot lost, played from the start.
pub struct Loss {
    pub seat: Seat,
    pub seed: u64,
    /// With the opening.
    pub moves: Vec<Move>,
    pub conclusion: Conclusion,
    /// A sweep found none shorter with this seed.
    pub shortest: bool,
    pub mistake: Mistake,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Obstacle {
    Time,
    Memory,
    /// It lost once, but no fresh bot would lose again.
    Unconfirmed,
}

/// Whether the bot draws random numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Luck {
    Unknown,
    /// Other seeds made no difference.
    Unused,
    Seeded,
    /// Its moves differ even with one seed.
    Unrepeatable,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// One bot answered in many lines.
    Shared,
    /// The same, though fresh bots chose other moves, since those lost nothing and the lines are many.
    SharedDespiteMemory,
    /// Each answer came from a bot that had played that line alone.
    Fresh,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Coverage {
    /// Those that were followed to their end, each of the merged ones counted.
    pub lines: u64,
    /// Those in which the bot was asked.
    pub positions: u64,
    /// Every line has been tried for this many moves after the opening.
    pub depth: usize,
    /// Some lines that reach one position were followed on as one.
    pub merged: bool,
}

impl Coverage {
    /// With a later sweep.
    pub(super) fn and(self, later: Self) -> Self {
        Self {
            lines: self.lines.saturating_add(later.lines),
            positions: self.positions + later.positions,
            depth: later.depth,
            merged: self.merged || later.merged,
        }
    }
}
