//! A computer player of any kind: a strategy, a script or an outside program.

use std::time::Duration;

use noughts_sdk::{Move, Position, Report, Seat};
use serde::{Deserialize, Serialize};

use crate::{Conclusion, Error, Notation, Result};

/// A bot that is set up for one variant and budget. It makes a fresh [`Bot`] for each game.
pub trait BotFactory: Send + Sync {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>>;

    /// Takes up a change to the bot's file. It is quick when there is none.
    fn reload(&self) -> Reload {
        Reload::Unchanged
    }
}

pub enum Reload {
    Unchanged,
    Reloaded,
    /// The old version plays on.
    Broken(String),
}

pub struct Seating<'a> {
    pub seat: Seat,
    /// By seat.
    pub names: &'a [String],
    /// The game's own seed.
    pub seed: u64,
    pub observer: &'a dyn BotObserver,
}

/// One seat's player for one game, on one thread.
pub trait Bot {
    /// Whether the move is legal is for the caller to ask of [`check_legal`].
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer>;

    fn end(&mut self, _position: &Position, _conclusion: &Conclusion) {}

    /// Becomes a fresh bot for any seat of the game with this seed, if that is quicker than making
    /// one. If not, it must be dropped.
    fn restart(&mut self, _seed: u64) -> bool {
        false
    }
}

/// Follows a bot while it loads and thinks.
pub trait BotObserver: Sync {
    /// Whether the answer is no longer needed.
    fn cancelled(&self) -> bool {
        false
    }

    fn report(&self, _report: Report) {}

    fn print(&self, _text: &str) {}
}

pub struct NoObserver;

impl BotObserver for NoObserver {}

#[derive(Clone, Copy, Debug)]
pub struct Answer {
    pub mv: Move,
    pub report: Report,
    pub time: Duration,
}

/// An illegal move is a forfeit. `scratch` spares a caller that plays many games the allocation.
pub fn check_legal(
    position: &Position,
    mv: Move,
    notation: &Notation,
    scratch: &mut Vec<Move>,
) -> Result<()> {
    scratch.clear();
    position.append_moves(scratch)?;
    if scratch.contains(&mv) {
        return Ok(());
    }
    Err(Error::bot(match position.describe(mv) {
        Ok(parts) => format!(
            "it played the illegal move {}: {}",
            notation.name(&parts),
            notation.why_illegal(position, &parts)?
        ),
        Err(_) => format!("it played move number {mv}, which is no move of this game"),
    }))
}

/// For one move. A bot stops at its time or its nodes, whichever comes first.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Budget {
    pub seconds: f64,
    pub nodes: Option<u64>,
    pub threads: usize,
    /// In bytes.
    pub memory: usize,
}

impl Budget {
    /// How long past its time a bot may stay silent before it forfeits.
    pub const GRACE: Duration = Duration::from_millis(250);
    /// Loading has this time of its own.
    pub const LOADING: Duration = Duration::from_secs(2);
}
