//! No result is lost, and nobody is blamed for what they did not do.
#![cfg(target_os = "linux")]

mod blame;
#[allow(dead_code, reason = "it is shared with the tests of plugins")]
#[path = "../plugins/build.rs"]
mod build;
mod disturbed;
mod levels;
#[path = "../screen/pty.rs"]
mod pty;
mod storing;
#[path = "../support/mod.rs"]
mod support;

use rusqlite::Connection;
use support::Sandbox;

const ADA_FIRST: &str = "play -p @Ada -p human";
/// The moves of a game that seat 1 wins.
const WIN: [&str; 5] = ["0,0", "1,0", "0,1", "1,1", "0,2"];

fn with_ada() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada").succeeds();
    sandbox
}

/// The first profile's level, games, points and streak.
fn standing(sandbox: &Sandbox) -> [u64; 4] {
    let profile = &sandbox.json("profiles")[0];
    ["level", "games", "points", "streak"].map(|field| profile[field].as_u64().unwrap())
}

fn database(sandbox: &Sandbox) -> Connection {
    Connection::open(sandbox.path().join("home/noughts.db")).unwrap()
}

fn stored_games(sandbox: &Sandbox) -> u32 {
    database(sandbox).query_row("SELECT count(*) FROM games", [], |row| row.get(0)).unwrap()
}

/// The complete lines of games in a record file, which need not exist.
fn recorded_games(sandbox: &Sandbox, file: &str) -> Vec<serde_json::Value> {
    let text = std::fs::read_to_string(sandbox.path().join(file)).unwrap_or_default();
    let lines = text.lines().filter_map(|line| serde_json::from_str(line).ok());
    lines.filter(|line: &serde_json::Value| line["winners"].is_array()).collect()
}

fn json_move(name: &str) -> String {
    format!(r#"{{"command": "move", "move": "{name}"}}"#)
}
