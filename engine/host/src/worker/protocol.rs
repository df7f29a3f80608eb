//! The lines of JSON between a program and its worker. Both are one release, so it has no version.

use std::path::PathBuf;

use noughts_core::{Budget, Error, Recipe, Script};
use noughts_sdk::{Move, Report};
use serde::{Deserialize, Serialize};

use crate::Timing;
use crate::document::Field;

#[derive(Serialize, Deserialize)]
pub(super) enum Request<Bot> {
    /// The variant of the games that follow. The reply is `Ready`.
    Variant { recipe: Recipe, library: Option<PathBuf> },
    /// A fresh bot for a new game. The reply is `Ready`.
    Begin { bot: Bot, seed: u64 },
    /// Keep this much of the history, add these moves, and choose. The reply is `Chosen`.
    Choose { keep: usize, moves: Vec<Move> },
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
pub(super) enum Code {
    Script(Script),
    Library(PathBuf),
}

/// Any request may get `Print` and `Progress` before its reply, and `Failed` in place of it.
#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Ready,
    Chosen {
        mv: Move,
        #[serde(with = "ReportFields")]
        report: Report,
        seconds: f64,
    },
    Failed(Error),
    Print(String),
    Progress(#[serde(with = "ReportFields")] Report),
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Report")]
struct ReportFields {
    best: Option<Move>,
    nodes: u64,
    depth: Option<u32>,
    score: Option<f64>,
}
