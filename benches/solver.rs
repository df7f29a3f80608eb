//! Solves boards from empty on one thread, times them, and compares them with their published results.
//!
//! `cargo bench --bench solver` runs them all; words after `--` pick those that contain one.

use std::process::ExitCode;

use noughts_sdk::Proof::{self, Draw, Loss, Win};
use noughts_sdk::{Options, Position, Report, Result, Search, Supervisor, Value};
use rustix::time::{ClockId, clock_gettime};

/// CPU seconds for one board, after which it is unknown.
const TIME_LIMIT: f64 = 600.0;

/// Size, line, gravity, and the result for the first player.
const KNOWN: &[(&[i64], i64, bool, Proof)] = &[
    (&[5, 5], 4, false, Draw),
    (&[6, 5], 4, false, Win),
    (&[7, 4], 4, false, Draw),
    (&[8, 4], 4, false, Draw),
    (&[9, 4], 4, false, Win),
    (&[7, 7], 5, false, Draw),
    (&[4, 4, 4], 4, false, Win),
    (&[8, 4], 4, true, Loss),
    (&[6, 5], 4, true, Draw),
    (&[7, 5], 4, true, Draw),
    (&[8, 5], 4, true, Win),
    (&[6, 6], 4, true, Loss),
    (&[7, 6], 4, true, Win),
    (&[8, 6], 4, true, Loss),
];

struct Stopwatch {
    started: f64,
    nodes: std::sync::Mutex<u64>,
}

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 / 1e9
}

impl Supervisor for Stopwatch {
    fn time_left(&self) -> f64 {
        TIME_LIMIT - (cpu_seconds() - self.started)
    }

    fn report(&self, report: Report) {
        *self.nodes.lock().unwrap() = report.nodes;
    }
}

fn main() -> Result<ExitCode> {
    let words: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let mut all_agree = true;
    for &(size, line, gravity, known) in KNOWN {
        let axes: Vec<_> = size.iter().map(i64::to_string).collect();
        let name =
            format!("{}, line {line}{}", axes.join("x"), if gravity { ", gravity" } else { "" });
        if !words.is_empty() && !words.iter().any(|word| name.contains(word)) {
            continue;
        }
        let options = Options::default()
            .with("size", Value::Integers(size.to_vec()))
            .with("line", Value::Integer(line))
            .with("gravity", Value::Bool(gravity));
        let game = noughts_grid::plugin().create_game(2, &options, None, &|_, _| Ok(0))?;
        let watch = Stopwatch { started: cpu_seconds(), nodes: 0.into() };
        let search =
            Search { seed: 0, nodes: None, threads: 1, memory: 1 << 30, supervisor: &watch };
        let mut solver = noughts_solver::plugin().create_thinker(&game, &Options::default())?;
        let analysis = solver.analyse(&Position::start(&game)?, &[], &search)?;
        let proof = analysis.and_then(|analysis| analysis.position.proof);
        let (seconds, nodes) = (cpu_seconds() - watch.started, *watch.nodes.lock().unwrap());
        let found = proof.map_or("unknown".to_owned(), |proof| format!("{proof:?}").to_lowercase());
        let agrees = proof.is_none_or(|proof| proof == known);
        let remark = if agrees { "" } else { "  NOT AS PUBLISHED" };
        println!("{name:22} {found:8} {nodes:>11} nodes {seconds:8.3} s{remark}");
        all_agree &= agrees;
    }
    Ok(if all_agree { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
