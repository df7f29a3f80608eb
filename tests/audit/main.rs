//! `noughts audit`, through the real binary.

mod bots;
mod honesty;
#[path = "../support/mod.rs"]
mod support;
mod verdicts;
