//! Programs as players, and noughts as a Gomocup engine.

mod brain;
mod commands;
mod engines;
mod exec;
mod gomocup;
mod managers;
#[path = "../support/mod.rs"]
mod support;

/// A PLAYER in quotes, with limits that no busy machine reaches.
fn mock_player(kind: &str, command: &str) -> String {
    format!("'{kind}:name=mock,time=60,loading=60,command={command}'")
}
