//! A bot's budget, from its PLAYER text, the flags and its file.

use noughts_core::{Budget, Result, TimeControl};
use noughts_platform::thread::cores;

use super::{BotSpec, Timing};
use crate::document::Field;

const DEFAULT_SECONDS: f64 = 1.0;
const SECONDS_WITH_NODES_ALONE: f64 = 10.0;
const DEFAULT_MEMORY: usize = 512 << 20;

/// What one source says of the budget.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    pub seconds: Option<f64>,
    pub nodes: Option<u64>,
    pub threads: Option<usize>,
}

impl Limits {
    pub const MAX_SECONDS: f64 = 1e7;
    pub const MAX_THREADS: usize = 1024;
    pub(crate) const KEYS: [&str; 3] = ["time", "nodes", "threads"];

    pub(crate) fn seconds_in(field: &Field) -> Result<f64> {
        let seconds =
            field.item.number().filter(|&seconds| seconds > 0.0 && seconds <= Self::MAX_SECONDS);
        seconds.ok_or_else(|| field.must_be("a number of seconds above 0, such as 0.5"))
    }

    /// Says whether the field is one of ours.
    pub(super) fn take(&mut self, field: &Field) -> Result<bool> {
        match field.key.to_lowercase().as_str() {
            "time" => self.seconds = Some(Self::seconds_in(field)?),
            "nodes" => self.nodes = Some(field.count(1, u64::MAX)?),
            "threads" => self.threads = Some(field.count(1, Self::MAX_THREADS as u64)? as usize),
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// What a command sets for all its bots.
#[derive(Clone, Copy, Debug, Default)]
pub struct Conditions {
    pub flags: Limits,
    /// With CPU time, a search also has one thread unless told otherwise.
    pub timing: Timing,
    pub no_helpers: bool,
    /// A script is read again when its file changes.
    pub reloads: bool,
    /// Scripts keep what they learn, and it is saved after each game.
    pub learning: bool,
    /// The bot may never be asked, so it is not tried in advance, which can take time.
    pub on_standby: bool,
    /// In bytes, in place of the default.
    pub memory: Option<usize>,
    /// A limit from outside, which not even the PLAYER text beats.
    pub most_seconds: Option<f64>,
    /// With one, a move has no limit of its own unless it is given one.
    pub clock: Option<TimeControl>,
}

impl BotSpec {
    /// The PLAYER text beats the flag, and the flag is a ceiling for the file.
    pub fn budget(&self, conditions: &Conditions) -> Budget {
        let Limits { seconds, nodes, threads } = self.limits(conditions.flags);
        let repeatable = nodes.is_some() || conditions.timing == Timing::Cpu;
        let told = self.typed_limits.threads.or(conditions.flags.threads).is_some();
        let usual = match (conditions.clock, nodes) {
            (Some(_), _) => Limits::MAX_SECONDS,
            (None, Some(_)) => SECONDS_WITH_NODES_ALONE,
            (None, None) => DEFAULT_SECONDS,
        };
        Budget {
            seconds: seconds.unwrap_or(usual).min(conditions.most_seconds.unwrap_or(f64::INFINITY)),
            nodes,
            threads: if repeatable && !told { 1 } else { threads.unwrap_or_else(cores) },
            memory: conditions.memory.unwrap_or(DEFAULT_MEMORY),
        }
    }

    pub(crate) fn limits(&self, flags: Limits) -> Limits {
        fn pick<T: PartialOrd + Copy>(
            typed: Option<T>,
            flag: Option<T>,
            file: Option<T>,
        ) -> Option<T> {
            typed.or(file.filter(|&asked| flag.is_none_or(|ceiling| asked < ceiling))).or(flag)
        }
        let (typed, file) = (self.typed_limits, self.file_limits);
        Limits {
            seconds: pick(typed.seconds, flags.seconds, file.seconds),
            nodes: pick(typed.nodes, flags.nodes, file.nodes),
            threads: pick(typed.threads, flags.threads, file.threads),
        }
    }
}
