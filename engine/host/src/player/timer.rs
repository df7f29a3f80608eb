//! The time that a bot is charged. None is charged while it, or this program, is suspended.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use noughts_platform::clock::running_time;
use noughts_platform::process::{Activity, activity, cpu_time};
use serde::{Deserialize, Serialize};

/// A bot that is charged CPU time still forfeits once it has slept this many times its limit.
const SLEEP_FACTOR: u32 = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Timing {
    /// A search stops by the wall clock. Waiting for a core never makes it late.
    #[default]
    Wall,
    /// A process is charged its CPU time, so that a busy machine does not change its moves.
    Cpu,
}

pub struct Timer {
    seconds: f64,
    started: Duration,
    timing: Timing,
    /// The process that is charged, and its CPU time at the start.
    process: Option<(u32, Duration)>,
    /// CPU time is divided by this.
    threads: u32,
    /// Nanoseconds for which that process was seen to be stopped, and to want a core.
    stopped: AtomicU64,
    runnable: AtomicU64,
}

impl Timer {
    #[inline]
    pub fn wall(seconds: f64) -> Self {
        let (timing, stopped, runnable) = Default::default();
        Self {
            seconds,
            started: running_time(),
            timing,
            process: None,
            threads: 1,
            stopped,
            runnable,
        }
    }

    pub(crate) fn of_process(process: u32, seconds: f64, timing: Timing) -> Self {
        let process = cpu_time(process).map(|time| (process, time));
        Self { timing, process, ..Self::wall(seconds) }
    }

    /// Whether this process sleeps is for its parent to see.
    pub(crate) fn of_this_process(seconds: f64, timing: Timing) -> Self {
        Self { runnable: u64::MAX.into(), ..Self::of_process(std::process::id(), seconds, timing) }
    }

    /// For a process that was told to use this many threads, each of which gets the whole time.
    pub(crate) fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1) as u32, ..self }
    }

    #[inline]
    pub fn used(&self) -> Duration {
        let elapsed = self.elapsed();
        if self.timing == Timing::Wall && elapsed.as_secs_f64() <= self.seconds {
            return elapsed;
        }
        match (self.cpu(), self.timing) {
            (None, _) => elapsed,
            (Some(cpu), Timing::Cpu) => cpu / self.threads,
            (Some(cpu), Timing::Wall) => {
                (cpu + self.asleep()).max(Duration::from_secs_f64(self.seconds)).min(elapsed)
            }
        }
    }

    /// In seconds; negative once it has been charged more than its time.
    pub fn left(&self) -> f64 {
        let left = self.seconds - self.used().as_secs_f64();
        // A search that mostly sleeps must still see its time run out.
        let is_long = || (self.elapsed() / SLEEP_FACTOR).as_secs_f64() > self.seconds;
        if self.timing == Timing::Cpu && is_long() { left.min(0.0) } else { left }
    }

    pub(crate) fn is_past(&self, grace: Duration) -> bool {
        self.used().max(self.asleep() / SLEEP_FACTOR).as_secs_f64()
            > self.seconds + grace.as_secs_f64()
    }

    /// Notes what the process did during a wait in which it said nothing.
    pub(crate) fn note_silence(&self, length: Duration) {
        let total = match self.process.map(|(process, _)| activity(process)) {
            Some(Activity::Stopped) => &self.stopped,
            Some(Activity::Runnable) => &self.runnable,
            Some(Activity::Asleep) | None => return,
        };
        total.fetch_add(length.as_nanos() as u64, Relaxed);
    }

    #[inline]
    pub(crate) fn stopped(&self) -> Duration {
        Duration::from_nanos(self.stopped.load(Relaxed))
    }

    #[inline]
    fn elapsed(&self) -> Duration {
        running_time().saturating_sub(self.started + self.stopped())
    }

    fn asleep(&self) -> Duration {
        self.elapsed().saturating_sub(Duration::from_nanos(self.runnable.load(Relaxed)))
    }

    fn cpu(&self) -> Option<Duration> {
        let (process, before) = self.process?;
        Some(cpu_time(process)?.saturating_sub(before))
    }
}
