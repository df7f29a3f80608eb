//! The time that a bot is charged.

use std::time::{Duration, Instant};

use noughts_platform::process::cpu_time;
use serde::{Deserialize, Serialize};

/// A bot that is charged CPU time still forfeits after this many times its limit on the wall clock.
const WALL_FACTOR: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Timing {
    #[default]
    Wall,
    /// A process is charged its CPU time, so that a busy machine makes nobody forfeit.
    Cpu,
}

pub struct Timer {
    seconds: f64,
    started: Instant,
    /// The process that is charged, and its CPU time at the start.
    charged: Option<(u32, Duration)>,
    /// CPU time is divided by this.
    threads: u32,
}

impl Timer {
    pub fn wall(seconds: f64) -> Self {
        Self { seconds, started: Instant::now(), charged: None, threads: 1 }
    }

    pub(crate) fn of_process(process: u32, seconds: f64, timing: Timing) -> Self {
        let charged = if timing == Timing::Cpu {
            cpu_time(process).map(|time| (process, time))
        } else {
            None
        };
        Self { charged, ..Self::wall(seconds) }
    }

    /// For a process that was told to use this many threads, each of which gets the whole time.
    pub(crate) fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1) as u32, ..self }
    }

    pub fn used(&self) -> Duration {
        let cpu = self
            .charged
            .and_then(|(process, before)| Some(cpu_time(process)?.saturating_sub(before)));
        cpu.map_or_else(|| self.started.elapsed(), |time| time / self.threads)
    }

    /// In seconds; negative once the time has passed.
    pub fn left(&self) -> f64 {
        self.seconds
            - self.used().as_secs_f64().max(self.started.elapsed().as_secs_f64() / WALL_FACTOR)
    }

    pub(crate) fn is_past(&self, grace: Duration) -> bool {
        let limit = self.seconds + grace.as_secs_f64();
        self.used().as_secs_f64() > limit
            || self.started.elapsed().as_secs_f64() > limit * WALL_FACTOR
    }
}
