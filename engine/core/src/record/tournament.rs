//! The line that says what a run of `arena` set out to play.

use serde::{Deserialize, Serialize};

use super::damaged;
use crate::{Result, TimeControl};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Tournament {
    /// Stands for the settings and the seed. Runs that share it play the same games.
    pub id: String,
    /// Milliseconds since 1970. Of two versions of a competitor, the later run has the current one.
    pub started: u64,
    pub seed: u64,
    pub settings: Settings,
    /// For each pairing.
    pub games: u64,
    pub entrants: Vec<Competitor>,
    /// With none, the entrants meet each other.
    #[serde(default)]
    pub against: Vec<Competitor>,
    #[serde(default)]
    pub shard: Option<Shard>,
    /// The Elo of the two hypotheses.
    #[serde(default)]
    pub sprt: Option<(f64, f64)>,
}

/// What games must have in common to stand in one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    /// A fingerprint of the rules and their options, whatever their files are called.
    pub rules: String,
    pub seats: usize,
    pub openings: usize,
    /// A fingerprint of the openings of `--book`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub book: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    pub time: Option<f64>,
    pub nodes: Option<u64>,
    pub threads: Option<usize>,
    pub helpers: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Competitor {
    pub name: String,
    /// The PLAYER text, for people. Nothing is ever loaded from it.
    pub source: String,
    /// Changes with the bot's code, options or budget.
    pub key: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: u64,
    pub count: u64,
}

impl Shard {
    pub const MAX_COUNT: u64 = 100_000;

    pub fn is_valid(self) -> bool {
        (1..=self.count).contains(&self.index) && self.count <= Self::MAX_COUNT
    }
}

impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

impl Tournament {
    pub const MAX_GAMES: u64 = 1_000_000_000;
    pub const MAX_COMPETITORS: usize = 2000;

    pub fn competitors(&self) -> impl Iterator<Item = &Competitor> {
        self.entrants.iter().chain(&self.against)
    }

    pub(super) fn checked(self) -> Result<Self> {
        let is_valid = self.shard.is_none_or(Shard::is_valid)
            && (1..=noughts_sdk::MAX_SEATS).contains(&self.settings.seats)
            && self.games <= Self::MAX_GAMES * 2
            && !self.entrants.is_empty()
            && self.competitors().count() <= Self::MAX_COMPETITORS;
        if is_valid { Ok(self) } else { Err(damaged("line", "a number in it is out of range")) }
    }
}
