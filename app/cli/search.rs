//! Runs a strategy's search directly, with no bot around it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use noughts_core::{Error, Result};
use noughts_host::{Catalogue, Timer};
use noughts_sdk::{Game, Options, Plugin, Report, Supervisor, Thinker};

/// The plugin that is asked for proofs. `--plugin` can put another in its place.
pub const SOLVER: &str = "solver";

/// The plugin that is asked for guesses, and that plays the games in which puzzles are found.
pub const STRONGEST: &str = "combined";

pub fn plugin<'a>(catalogue: &'a Catalogue, name: &str) -> Result<&'a Plugin> {
    let missing = || Error::bad_input(format!("the plugin `{name}` is not installed"));
    Ok(catalogue.plugin(name).ok_or_else(missing)?.0)
}

pub fn thinker(
    catalogue: &Catalogue,
    name: &str,
    game: &Game,
    options: &Options,
) -> Result<Thinker> {
    Ok(plugin(catalogue, name)?.create_thinker(game, options)?)
}

/// Limits a search's time, and counts its nodes.
pub struct Stopwatch<F> {
    timer: Timer,
    nodes: AtomicU64,
    /// Those of earlier searches.
    earlier: AtomicU64,
    on_progress: F,
}

impl<F: Fn(u64, f64)> Stopwatch<F> {
    /// `on_progress` gets each new [`reading`](Self::reading).
    pub fn start(seconds: f64, on_progress: F) -> Self {
        Self { timer: Timer::wall(seconds), nodes: 0.into(), earlier: 0.into(), on_progress }
    }

    /// Later reports add to the nodes so far, which it gives.
    pub fn next_search(&self) -> u64 {
        self.earlier.store(self.reading().0, Relaxed);
        self.reading().0
    }

    /// The nodes and the seconds so far.
    pub fn reading(&self) -> (u64, f64) {
        (self.nodes.load(Relaxed), self.timer.used().as_secs_f64())
    }
}

impl<F: Fn(u64, f64) + Sync> Supervisor for Stopwatch<F> {
    fn time_left(&self) -> f64 {
        self.timer.left()
    }

    fn report(&self, report: Report) {
        let nodes = self.earlier.load(Relaxed) + report.nodes;
        self.nodes.store(nodes, Relaxed);
        (self.on_progress)(nodes, self.timer.used().as_secs_f64());
    }
}
