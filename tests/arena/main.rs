//! `arena`, `report` and record files, through the real binary.

mod grading;
mod machines;
mod names;
mod outputs;
mod records;
mod resuming;
mod shards;
#[path = "../support/mod.rs"]
mod support;
mod tables;

use serde_json::Value;
use support::Sandbox;

const FIRST: &str = "return { choose = function(game) return game:moves()[1] end }";
const LAST: &str =
    "return { choose = function(game) local all = game:moves() return all[#all] end }";

/// Every line of a record file must be JSON; these are the games among them.
fn games(sandbox: &Sandbox, file: &str) -> Vec<Value> {
    let text = sandbox.read(file);
    let lines = text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    lines.filter(|line| line.get("moves").is_some()).collect()
}

/// What was played, whatever the order and the times.
fn played(sandbox: &Sandbox, file: &str) -> Vec<String> {
    let essence = |game: &Value| format!("{} {} {}", game["players"], game["moves"], game["seed"]);
    let mut all: Vec<_> = games(sandbox, file).iter().map(essence).collect();
    all.sort();
    all
}

/// Standings without their times, which no two runs share.
fn timeless(mut standings: Value) -> Value {
    for player in standings["players"].as_array_mut().unwrap() {
        player["seconds_per_move"].take();
    }
    standings
}

#[track_caller]
fn player<'a>(standings: &'a Value, name: &str) -> &'a Value {
    let mut players = standings["players"].as_array().unwrap().iter();
    players
        .find(|player| player["name"] == name)
        .unwrap_or_else(|| panic!("no {name} in {standings}"))
}
