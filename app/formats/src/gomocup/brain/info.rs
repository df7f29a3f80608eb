//! What the manager asks for with `INFO`, turned into a bot's budget.

use std::collections::BTreeMap;
use std::time::Duration;

use noughts_core::text::quoted;
use noughts_core::{Error, Result};
use noughts_host::{Conditions, Limits};

use crate::rule::Rule;

const KEYS: [&str; 7] =
    ["timeout_turn", "timeout_match", "time_left", "max_memory", "rule", "max_node", "thread_num"];
/// A bot gets this share of a limit, less [`MARGIN_SECONDS`]; the rest covers loading it and the pipes.
const TIME_SHARE: f64 = 0.85;
const MARGIN_SECONDS: f64 = 0.03;
const FEWEST_SECONDS: f64 = 0.002;
/// Each move may take this part of what is left of the match.
const MATCH_SHARE: f64 = 1.0 / 12.0;
/// What the program needs beside a search.
const OWN_MEMORY: i64 = 16 << 20;
const LEAST_MEMORY: i64 = 20 << 20;

#[derive(Default)]
pub(super) struct Info {
    /// A value that is not a number is kept as an error, which is reported at the next request for a move.
    values: BTreeMap<&'static str, Result<i64>>,
    /// Since the game began or `time_left` last came.
    spent: Duration,
}

impl Info {
    pub(super) fn set(&mut self, key: &str, value: &str) {
        let Some(key) = KEYS.into_iter().find(|known| key.eq_ignore_ascii_case(known)) else {
            return;
        };
        if key == "time_left" {
            self.spent = Duration::ZERO;
        }
        let number = value.parse::<i128>().ok().filter(|&number| number >= 0 || key == "time_left");
        let number = number.map(|number| number.clamp(i64::MIN.into(), i64::MAX.into()) as i64);
        let why = format!("INFO {key} must be a whole number, 0 or more, not {}", quoted(value));
        self.values.insert(key, number.ok_or(Error::bad_input(why)));
    }

    /// The clock of a game that has been played is not kept for the next.
    pub(super) fn new_game(&mut self) {
        if !std::mem::take(&mut self.spent).is_zero() {
            self.values.remove("time_left");
        }
    }

    pub(super) fn spend(&mut self, time: Duration) {
        self.spent += time;
    }

    pub(super) fn rule(&self) -> Result<Rule> {
        let number = self.value("rule")?.unwrap_or(0);
        let asked = match number {
            16.. => "an unknown rule",
            _ if number & 2 != 0 => "continuous play",
            _ => "both renju and caro",
        };
        Rule::numbered(number).ok_or_else(|| {
            let known = Rule::NUMBERS;
            Error::bad_input(format!("rule {number} asks for {asked}; this engine plays {known}"))
        })
    }

    /// The user's own flags may only lower what the manager allows.
    pub(super) fn conditions(&self, own: Conditions) -> Result<Conditions> {
        let usable = |milliseconds: f64| {
            (milliseconds / 1000.0 * TIME_SHARE - MARGIN_SECONDS)
                .clamp(FEWEST_SECONDS, Limits::MAX_SECONDS)
        };
        let turn = self.value("timeout_turn")?.map(|milliseconds| usable(milliseconds as f64));
        let left = self.value("time_left")?.or(self.limit("timeout_match")?);
        let left = left.map(|milliseconds| milliseconds as f64 - self.spent.as_secs_f64() * 1000.0);
        // A new budget needs a new bot, so this one falls in a few large steps.
        let of_match =
            left.map(|milliseconds| usable(milliseconds * MATCH_SHARE).log2().floor().exp2());
        let most_nodes = self.limit("max_node")?.map(|nodes| nodes as u64);
        let threads =
            self.limit("thread_num")?.map(|threads| (threads as usize).min(Limits::MAX_THREADS));
        let flags = Limits {
            seconds: own.flags.seconds.or(turn),
            nodes: own.flags.nodes.into_iter().chain(most_nodes).min(),
            threads: own.flags.threads.into_iter().chain(threads).min().or(Some(1)),
        };
        let most_seconds = turn.into_iter().chain(of_match).reduce(f64::min);
        Ok(Conditions { flags, memory: self.memory()?, most_seconds, ..own })
    }

    fn memory(&self) -> Result<Option<usize>> {
        let Some(bytes) = self.limit("max_memory")? else { return Ok(None) };
        if bytes < LEAST_MEMORY {
            return Err(Error::bad_input(format!(
                "max_memory {bytes} is too little; this engine needs {LEAST_MEMORY} bytes"
            )));
        }
        Ok(Some(((bytes - OWN_MEMORY) / 4 * 3).try_into().unwrap_or(usize::MAX)))
    }

    /// Where 0 is no limit.
    fn limit(&self, key: &str) -> Result<Option<i64>> {
        Ok(self.value(key)?.filter(|&limit| limit > 0))
    }

    fn value(&self, key: &str) -> Result<Option<i64>> {
        self.values.get(key).cloned().transpose()
    }
}
