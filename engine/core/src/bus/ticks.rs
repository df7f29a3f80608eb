//! The ticks behind timers and animation, and how well the bus kept up with them.

use std::fmt;
use std::time::{Duration, Instant};

const PERIOD: Duration = Duration::from_millis(50);

/// How well the bus kept up.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Timings {
    /// Counted from the time that has passed, so a stalled listener cannot hide any.
    pub ticks_fired: u64,
    /// The others were missed.
    pub ticks_handled: u64,
    /// The longest that the bus spent on one tick or message.
    pub slowest_tick: Duration,
    /// The longest that a bot took for one move.
    pub slowest_search: Duration,
}

impl fmt::Display for Timings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { ticks_fired, ticks_handled, slowest_tick, slowest_search } = self;
        writeln!(
            f,
            "ticks fired: {ticks_fired}, handled: {ticks_handled}, missed: {}",
            ticks_fired - ticks_handled
        )?;
        write!(f, "slowest tick: {slowest_tick:.1?}, slowest search: {slowest_search:.1?}")
    }
}

pub(super) struct Ticker {
    start: Instant,
    last_tick: u64,
    pub(super) timings: Timings,
}

impl Ticker {
    pub(super) fn start(run_for: Option<Duration>) -> Self {
        Self {
            start: Instant::now(),
            last_tick: run_for.map_or(u64::MAX, |limit| ticks_in(limit).max(1)),
            timings: Timings::default(),
        }
    }

    /// Whether a tick is due. If several are, all but one are missed.
    pub(super) fn take_tick(&mut self) -> bool {
        let fired = ticks_in(self.start.elapsed()).min(self.last_tick);
        let due = fired > self.timings.ticks_fired;
        self.timings.ticks_fired = fired;
        self.timings.ticks_handled += u64::from(due);
        due
    }

    pub(super) fn note_work(&mut self, time: Duration) {
        self.timings.slowest_tick = self.timings.slowest_tick.max(time);
    }

    pub(super) fn note_search(&mut self, time: Duration) {
        self.timings.slowest_search = self.timings.slowest_search.max(time);
    }

    pub(super) fn has_run_out(&self) -> bool {
        self.timings.ticks_fired == self.last_tick
    }

    pub(super) fn until_next(&self) -> Duration {
        PERIOD.mul_f64((self.timings.ticks_fired + 1) as f64).saturating_sub(self.start.elapsed())
    }
}

fn ticks_in(time: Duration) -> u64 {
    (time.as_nanos() / PERIOD.as_nanos()) as u64
}
