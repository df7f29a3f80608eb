//! The full-screen game, through a real pseudo-terminal.

mod analysis;
mod board;
mod citizen;
mod events;
mod flow;
mod input;
mod menu;
mod moves;
mod network;
mod options;
mod panic;
mod pty;
mod review;
mod settings;
#[path = "../support/mod.rs"]
mod support;
mod threats;

use pty::Session;
use support::Sandbox;

const TWO_PEOPLE: &str = "-p human -p human";

/// Two people at one keyboard, after some moves.
fn game(sandbox: &Sandbox, variant: &str, moves: &str) -> Session {
    Session::open(sandbox, &format!("play {variant} {TWO_PEOPLE} --moves '{moves}'"))
}
