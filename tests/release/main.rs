//! What a release promises: it reads files as people save them, keeps to its limits, outlives the
//! faults of its machine, and still opens all that earlier releases stored or loaded.

mod endless_input;
mod faults;
mod files;
mod frozen;
mod limits;
#[path = "../support/mod.rs"]
mod support;

/// What two people type for seat 1 to win at `3x3`.
const WIN: &str = "0,0\n1,0\n0,1\n1,1\n0,2\n";
