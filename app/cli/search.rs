//! Runs a strategy's search directly, with no bot around it.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use noughts_core::{Error, Result};
use noughts_host::{Catalogue, Timer};
use noughts_sdk::{Game, Options, Report, Supervisor, Thinker};

/// The plugin that is asked for proofs. `--plugin` can put another in its place.
pub const SOLVER: &str = "solver";

pub fn thinker(
    catalogue: &Catalogue,
    name: &str,
    game: &Game,
    options: &Options,
) -> Result<Thinker> {
    let missing = || Error::bad_input(format!("the plugin `{name}` is not installed"));
    Ok(catalogue.plugin(name).ok_or_else(missing)?.0.create_thinker(game, options)?)
}

/// Limits a search's time, and counts its nodes.
pub struct Stopwatch<F> {
    timer: Timer,
    nodes: AtomicU64,
    on_progress: F,
}

impl<F: Fn(u64, f64)> Stopwatch<F> {
    /// `on_progress` gets each new [`reading`](Self::reading).
    pub fn start(seconds: f64, on_progress: F) -> Self {
        Self { timer: Timer::wall(seconds), nodes: AtomicU64::new(0), on_progress }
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
        self.nodes.store(report.nodes, Relaxed);
        (self.on_progress)(report.nodes, self.timer.used().as_secs_f64());
    }
}
