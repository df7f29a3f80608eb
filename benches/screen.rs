//! Measures the full-screen game from outside: missed ticks, key-to-screen time and idle CPU.
//!
//! On a quiet machine: `cargo test --release --bench screen -- --ignored --nocapture`.
//! Idle CPU is read from Linux's `/proc`.

#[path = "../tests/screen/pty.rs"]
mod pty;
#[path = "../tests/support/mod.rs"]
mod support;

use std::thread::sleep;
use std::time::{Duration, Instant};

use pty::{LEFT, RIGHT, Session};
use support::Sandbox;

const PRESSES: usize = 500;
const IDLE: Duration = Duration::from_secs(10);

#[test]
#[ignore = "a measurement, which takes 40 s"]
fn measure() {
    let sandbox = Sandbox::new();
    ticks(&sandbox);
    key_to_screen(&sandbox);
    idle_cpu(&sandbox);
}

fn ticks(sandbox: &Sandbox) {
    let mut session = Session::open(sandbox, "play 4d -p best -p best --run-for 20");
    println!("{}", session.ends(0).sees("slowest search").text().trim());
    println!("(target: at most 1 missed tick)");
}

fn key_to_screen(sandbox: &Sandbox) {
    let mut session = Session::open(sandbox, "play 4d -p best -p human --time 600");
    let main = session.sees("is thinking").pid().as_raw_nonzero().to_string();
    let before = cpu_time(&session, |thread| thread == main);
    let press = |index: usize| {
        let (key, cell) = [(RIGHT, "2,2,3,2"), (LEFT, "2,2,2,2")][index % 2];
        // An uneven pause, so that the keys fall on every phase of the clock.
        sleep(Duration::from_millis(10 + index as u64 % 13));
        let pressed = Instant::now();
        session
            .press(key)
            .until(cell, |screen| screen.contents_between(22, 70, 22, 80).contains(cell));
        pressed.elapsed()
    };
    let mut times: Vec<_> = (0..PRESSES).map(press).collect();
    assert!(session.text().contains("is thinking"), "the bot moved before the last key");
    times.sort();
    let [median, high, slowest] =
        [PRESSES / 2, PRESSES * 99 / 100, PRESSES - 1].map(|at| times[at]);
    println!(
        "key to screen: median {median:.1?}, 99th percentile {high:.1?}, slowest {slowest:.1?} (target: at most 10 ms)"
    );
    // Unlike the times above, this holds on a busy machine. It includes drawing the bot's progress.
    if let Some((before, after)) = before.zip(cpu_time(&session, |thread| thread == main)) {
        println!(
            "the screen's own CPU time for each key: {:.1?}",
            (after - before) / PRESSES as u32
        );
    }
}

fn idle_cpu(sandbox: &Sandbox) {
    let mut session = Session::open(sandbox, "play 4d -p human -p best");
    session.sees("Tab lines");
    let (before, written) = (cpu_time(&session, |_| true), session.stream().len());
    sleep(IDLE);
    let written = session.stream().len() - written;
    match before.zip(cpu_time(&session, |_| true)) {
        Some((before, after)) => {
            let share = 100.0 * (after - before).div_duration_f64(IDLE);
            println!("idle: {share:.2}% of a core (target: at most 1%), {written} bytes written");
        }
        None => println!("idle: this system does not tell CPU time; {written} bytes written"),
    }
}

/// The CPU time so far of those threads whose ids are `wanted`.
fn cpu_time(session: &Session, wanted: impl Fn(&str) -> bool) -> Option<Duration> {
    let threads =
        std::fs::read_dir(format!("/proc/{}/task", session.pid().as_raw_nonzero())).ok()?;
    let time = |thread: std::fs::DirEntry| {
        let counts = std::fs::read_to_string(thread.path().join("schedstat")).ok()?;
        Some(Duration::from_nanos(counts.split(' ').next()?.parse().ok()?))
    };
    threads.flatten().filter(|thread| wanted(&thread.file_name().to_string_lossy())).map(time).sum()
}
