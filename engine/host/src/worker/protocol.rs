//! The lines of JSON between a program and its worker. Both are one build, so it has no version.

use std::path::PathBuf;

use noughts_core::{Answer, Budget, Error, Recipe, Script, TimeLeft};
use noughts_sdk::{Move, Seat};
use serde::{Deserialize, Serialize};

use crate::Timing;
use crate::document::Field;
use crate::memory::Snapshot;

/// A worker has this as its only argument, and this variable in its environment.
pub(super) const ARGUMENT: &str = "worker";
pub(super) const VARIABLE: &str = "NOUGHTS_WORKER";

/// The reply is `Done`, unless it says otherwise.
#[derive(Serialize, Deserialize)]
pub(super) enum Request<Bot> {
    /// Load a library, to show that this does no harm.
    Load(PathBuf),
    /// The variant of the games that follow.
    Variant { recipe: Recipe, library: Option<PathBuf> },
    /// A memory for the games that follow. With `alone`, the earlier ones are forgotten.
    Memory { snapshot: Snapshot, alone: bool },
    /// A fresh bot for a new game. `memory` is the digest of one that was sent.
    Begin {
        bot: Bot,
        seed: u64,
        seat: Seat,
        memory: Option<String>,
        learning: bool,
        changes: String,
    },
    /// The reply is `Chosen`.
    Choose(Update, Option<TimeLeft>),
    /// The game is over, and these seats have won.
    Finish(Update, u64),
    /// Use the rules as a bot might, after these moves.
    Exercise(Vec<Move>),
    /// The input of the program's own [`super::Task`].
    Task(String),
}

/// Keep this much of the history, and add these moves.
#[derive(Serialize, Deserialize)]
pub(super) struct Update {
    pub(super) keep: usize,
    pub(super) moves: Vec<Move>,
    /// What other seats have changed in the bot's memory.
    pub(super) changes: String,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct BotOrder {
    pub(super) code: Code,
    pub(super) options: Vec<Field>,
    pub(super) budget: Budget,
    pub(super) timing: Timing,
    pub(super) helpers: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) enum Code {
    Script(Script),
    Library(PathBuf),
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    /// With a task's output.
    Done(String),
    Chosen(Answer),
    Failed(Error),
    // The rest come before the reply proper.
    Print(String),
    /// A part of what a bot that is learning has changed in its memory.
    Changes(String),
    /// Only its report means anything.
    Progress(Answer),
    /// A task's time starts again, with this many seconds or no limit.
    Deadline(Option<f64>),
}
