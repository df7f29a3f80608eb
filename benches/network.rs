//! How long a move takes to reach the other player over loopback, with watchers connected.

#[path = "../tests/network/socket.rs"]
mod socket;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use socket::Socket;

const WATCHERS: usize = 200;
const MOVES: usize = 300;
/// So each move finds the host idle, as a person's would.
const PAUSE: Duration = Duration::from_millis(30);

/// Plays the first legal move, game after game. A time ends when the other player has the new position.
fn times(players: &mut [Socket; 2]) -> Vec<Duration> {
    let position = |player: &mut Socket| {
        std::iter::from_fn(|| player.text())
            .find(|text| text.contains("\"position\""))
            .expect("it stays")
    };
    let (mut times, [mut text, _]) = (Vec::new(), players.each_mut().map(position));
    while times.len() < MOVES {
        let event: Value = serde_json::from_str(&text).expect("it is JSON");
        let Some(seat) = event["position"]["turn"].as_u64().map(|seat| seat as usize - 1) else {
            players.iter_mut().for_each(|player| player.send(r#"{"command":"restart"}"#));
            [text, _] = players.each_mut().map(position);
            continue;
        };
        std::thread::sleep(PAUSE);
        let sent = Instant::now();
        players[seat]
            .send(&json!({"command": "move", "move": event["position"]["legal"][0]}).to_string());
        text = position(&mut players[1 - seat]);
        times.push(sent.elapsed());
        position(&mut players[seat]);
    }
    times.sort();
    times
}

fn main() {
    let home = tempfile::tempdir().expect("there is a temporary folder");
    for variant in ["connect4", "gomoku", "4d"] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
        command
            .args(["host", variant])
            .args("-p remote -p remote --clock 60+0 --json --listen 127.0.0.1:0".split(' '));
        command.env("NOUGHTS_HOME", home.path()).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut host = command.spawn().expect("noughts starts");
        let mut lines = BufReader::new(host.stdout.take().expect("it has an output"))
            .lines()
            .map_while(Result::ok);
        let links: Value =
            serde_json::from_str(&lines.next().expect("it prints")).expect("it is JSON");
        std::thread::spawn(move || lines.count());
        let open = |link: &Value| Socket::open(link.as_str().expect("it is a link"));
        let watch = |_| {
            let watcher = open(&links["watch"]);
            std::thread::spawn(|| watcher.rest().matches("\"moved\"").count())
        };
        let watchers: Vec<_> = (0..WATCHERS).map(watch).collect();
        let times = times(&mut ["1", "2"].map(|seat| open(&links["seats"][seat])));
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", host.id())).unwrap_or_default();
        let peak =
            status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("unknown").trim();
        std::thread::sleep(Duration::from_millis(500));
        host.kill().and_then(|()| host.wait()).expect("it stops");
        assert!(
            watchers.into_iter().all(|watcher| watcher.join().is_ok_and(|moves| moves == MOVES))
        );
        println!(
            "{variant:9} median {:.2?} (target: at most 10 ms), 99th percentile {:.2?}; the host's peak {peak} (target: under 100 MB)",
            times[MOVES / 2],
            times[MOVES * 99 / 100],
        );
    }
}
