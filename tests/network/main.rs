//! `host`, `join` and clocks, with real processes over loopback.

mod clocks;
mod faults;
mod games;
mod guards;
mod hostile_host;
mod proxy;
mod reverse_proxy;
mod socket;
#[path = "../support/mod.rs"]
mod support;

use serde_json::json;
use support::Sandbox;
use support::live::Live;

/// `host --ui json`.
struct Host {
    program: Live,
    links: serde_json::Value,
}

impl Host {
    fn start(sandbox: &Sandbox, arguments: &str) -> Self {
        Self::of(Live::start(sandbox, &format!("host {arguments} --json --listen 127.0.0.1:0")))
    }

    fn of(program: Live) -> Self {
        Self { links: program.event("listening"), program }
    }

    fn seat(&self, seat: usize) -> &str {
        self.links["seats"][seat.to_string()].as_str().unwrap()
    }

    fn watch(&self) -> &str {
        self.links["watch"].as_str().unwrap()
    }
}

/// A guest has none of the host's files.
fn join(link: &str, name: &str) -> Live {
    let mut command = std::process::Command::new(support::BINARY);
    command.args(["join", link, "--json", "--name", name]).current_dir("/");
    command.env("NOUGHTS_HOME", "/nonexistent");
    let guest = Live::of(command);
    guest.event("joined");
    guest
}

/// It waits for the game to begin.
fn join_last(host: &Host, seat: usize) -> Live {
    let guest = join(host.seat(seat), "Ada");
    guest.event("turn");
    guest
}

fn command(name: &str) -> String {
    json!({"command": name}).to_string()
}

fn play(name: &str) -> String {
    json!({"command": "move", "move": name}).to_string()
}

/// Each move is made when the one before has reached every player.
fn play_in_turn(players: &mut [&mut Live], moves: &str) {
    for (index, name) in moves.split(' ').enumerate() {
        players[index % players.len()].send(&play(name));
        players.iter().for_each(|player| assert_eq!(player.event("moved")["move"], name));
    }
}

/// The `ADDRESS:PORT` and the token.
fn parts(link: &str) -> (&str, &str) {
    link.strip_prefix("http://").unwrap().split_once('/').unwrap()
}
