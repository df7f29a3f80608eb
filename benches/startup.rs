//! How long the plain game takes from its start to its first prompt, under the first board.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const RUNS: usize = 51;

fn time_to_board(variant: &str, home: &std::path::Path) -> Duration {
    let mut command = Command::new(env!("CARGO_BIN_EXE_noughts"));
    command
        .args(["play", variant, "-p", "human"])
        .env("NOUGHTS_HOME", home)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped());
    let started = Instant::now();
    let mut child = command.spawn().expect("noughts starts");
    let mut lines = BufReader::new(child.stdout.take().expect("it has an output"))
        .lines()
        .map_while(Result::ok);
    assert!(lines.any(|line| line.starts_with("Type a move")), "{variant} showed no board");
    let time = started.elapsed();
    child.wait().expect("it ends with its input");
    time
}

fn main() {
    let home = tempfile::tempdir().expect("there is a temporary folder");
    for variant in ["3x3", "4d", "gomoku", "wild"] {
        let mut times: Vec<_> = (0..RUNS).map(|_| time_to_board(variant, home.path())).collect();
        times.sort();
        println!(
            "{variant:8} first board: median {:.1?} (target: at most 20 ms), slowest of {RUNS} {:.1?}",
            times[RUNS / 2],
            times[RUNS - 1]
        );
    }
}
