//! Rates for each second of this process's CPU time, measured as `noughts bench` measures them.

use std::ffi::c_long;

unsafe extern "C" {
    /// Microseconds of CPU time.
    safe fn clock() -> c_long;
}

/// The best of three rounds. `work` says how many things it did.
pub fn rate(mut work: impl FnMut() -> u64) -> f64 {
    let round = |_| {
        let (start, mut done) = (clock(), 0);
        while clock() - start < 200_000 {
            done += work();
        }
        1e6 * done as f64 / (clock() - start) as f64
    };
    (0..3).map(round).fold(0.0, f64::max)
}
