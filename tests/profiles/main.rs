//! Profiles, levels and stored games, through the real binary and a real database.

mod durability;
mod games;
mod levels;
mod menu;
mod ratings;
mod saved;
#[path = "../support/mod.rs"]
mod support;

use serde_json::Value;
use support::Sandbox;

/// What is typed for one game of `ADA_FIRST`, up to the offer of another.
const WIN: &str = "0,0\n1,0\n0,1\n1,1\n0,2\ny\n";
const DRAW: &str = "0,0\n1,1\n2,2\n0,1\n2,1\n2,0\n0,2\n1,2\n1,0\ny\n";
const LOSS: &str = "resign\ny\n";
const ADA_FIRST: &str = "play -p @Ada -p human";

fn with_ada() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada").succeeds();
    sandbox
}

/// The first profile's level, games, points and streak.
fn standing(sandbox: &Sandbox) -> [u64; 4] {
    let profile: &Value = &sandbox.json("profiles")[0];
    ["level", "games", "points", "streak"].map(|field| profile[field].as_u64().unwrap())
}
