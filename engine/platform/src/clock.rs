//! A clock that stands still while this process is suspended.
//!
//! A thread lets it run only a short way ahead, again and again. That needs no signal handler, and
//! holds for any cause: Ctrl-Z, a debugger, a frozen container.

use std::sync::LazyLock;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(50);
/// The most of a suspension that is counted, in nanoseconds.
const LEAD: u64 = 100_000_000;

/// In nanoseconds: the time that was not counted, and the reading at which the clock stops.
static SKIPPED: AtomicU64 = AtomicU64::new(0);
static STOPS_AT: AtomicU64 = AtomicU64::new(LEAD);

static START: LazyLock<Instant> = LazyLock::new(|| {
    let advance = || {
        loop {
            std::thread::sleep(INTERVAL);
            let elapsed = START.elapsed().as_nanos() as u64;
            let now = reading(elapsed);
            SKIPPED.store(elapsed - now, Release);
            STOPS_AT.store(now + LEAD, Release);
        }
    };
    if std::thread::Builder::new().name("clock".into()).spawn(advance).is_err() {
        STOPS_AT.store(u64::MAX, Release);
    }
    Instant::now()
});

/// The time since the first call, less any for which the process was suspended.
#[inline]
pub fn running_time() -> Duration {
    Duration::from_nanos(reading(START.elapsed().as_nanos() as u64))
}

#[inline]
fn reading(elapsed: u64) -> u64 {
    // In this order, a new limit is never used with an old count.
    let limit = STOPS_AT.load(Acquire);
    elapsed.saturating_sub(SKIPPED.load(Acquire)).min(limit)
}
