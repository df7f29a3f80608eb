//! `noughts solve`, through the real binary.

#[path = "../support/mod.rs"]
mod support;

mod proofs;

use std::io::Read;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};
use serde_json::{Value, json};
use support::{BINARY, REPOSITORY, Sandbox};

fn moves_worth<'a>(answer: &'a Value, value: &str) -> Vec<&'a str> {
    let moves = answer["moves"].as_object().unwrap().iter();
    moves.filter(|(_, worth)| *worth == value).map(|(name, _)| name.as_str()).collect()
}

#[test]
fn stock_grids_have_their_known_values() {
    let sandbox = Sandbox::new();
    for (variant, value) in [
        ("3x3", "draw"),
        ("4x4", "draw"),
        ("torus", "win"),
        ("qubic --set size=3x3x3 --set line=3", "win"),
        ("4x4 --set size=5x5 --set line=4 --threads 3", "draw"),
        ("4x4 --set size=6x5 --set line=4 --threads 3", "win"),
        ("connect4 --set size=6x4 --memory 1M", "loss"),
    ] {
        assert_eq!(sandbox.json(&format!("solve {variant}"))["value"], value, "{variant}");
    }
}

#[test]
fn all_gives_each_move_its_value_for_the_seat_that_plays_it() {
    let sandbox = Sandbox::new();
    let misere = sandbox.json("solve misere --all");
    assert_eq!(moves_worth(&misere, "draw"), [misere["move"].as_str().unwrap()]);
    assert_eq!(moves_worth(&misere, "loss").len(), 8);
    let reply = sandbox.json("solve 3x3 --moves 1,1 --all");
    assert_eq!(moves_worth(&reply, "draw"), ["0,0", "0,2", "2,0", "2,2"]);
    assert_eq!(reply["seat"], 2);
    sandbox.run("solve 3x3 --moves '1,1 0,1 2,0 1,0' --all").succeeds().prints(&[
        "Seat 1 (X) to move: a win",
        "Best move: 0,2",
        "  2,2  win",
    ]);
}

#[test]
fn rules_with_no_shortcuts_are_solved_by_plain_calls() {
    let sandbox = Sandbox::new();
    // A random game, taken back to six moves before its end.
    let game = sandbox.run("play ultimate -p random -p random --seed 1 --ui json").succeeds();
    let moves: Vec<_> = game
        .events("moved")
        .iter()
        .map(|event| event["move"].as_str().unwrap().to_owned())
        .collect();
    let opening = moves[..moves.len() - 6].join(" ");
    let answer = sandbox.json(&format!("solve ultimate --all --moves '{opening}'"));
    assert_ne!(answer["value"], "unknown");
    assert_eq!(answer["moves"][answer["move"].as_str().unwrap()], answer["value"]);
}

#[test]
fn lua_rules_have_their_known_values() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("solve notakto --set boards=1")["move"], "1,2,2");
    assert_eq!(sandbox.json("solve morris")["value"], "win");
    let wild = sandbox.json("solve wild --all --threads 2");
    assert_eq!(moves_worth(&wild, "win"), ["X@2,2", "O@2,2"]);
}

#[test]
fn a_fault_in_the_rules_is_no_result() {
    let sandbox = Sandbox::new();
    let rules = std::fs::read_to_string(format!("{REPOSITORY}/scripts/rules/notakto.lua")).unwrap();
    let faulty = rules
        .replace("state:place(move.to)", "assert(move.to ~= 9, 'no corner')\nstate:place(move.to)");
    sandbox.write("faulty.lua", faulty);
    sandbox.write("faulty.toml", "rules = 'faulty.lua'\n");
    assert_eq!(
        sandbox.run("solve faulty.toml --json").exits(1).complains(&["no corner"]).stdout,
        ""
    );
}

#[test]
fn the_move_limit_counts() {
    let sandbox = Sandbox::new();
    for (limit, value) in [(4, "draw"), (5, "win")] {
        let variant =
            format!("rules = 'grid'\nmax_moves = {limit}\n[options]\nsize = [5, 5]\nline = 3\n");
        sandbox.write("short.toml", variant);
        assert_eq!(sandbox.json("solve short.toml")["value"], value);
    }
}

#[test]
fn positions_gives_one_object_a_line() {
    let sandbox = Sandbox::new();
    let lists = "\u{feff}\r\n 1,1  0,1 \r\n1,1 0,1 0,0\r\n0,0 1,0 0,1 1,1 0,2\r\n\r\n";
    sandbox.write("lists.txt", lists);
    let from_file = sandbox.run("solve 3x3 --positions lists.txt --json").succeeds();
    let from_input = sandbox.run_with_input("solve 3x3 --positions -", lists).succeeds();
    for answers in [from_file.json_lines(), from_input.json_lines()] {
        let values: Vec<_> = answers.iter().map(|answer| answer["value"].clone()).collect();
        assert_eq!(values, ["draw", "win", "loss", "loss"]);
        assert_eq!(answers[2]["move"], "2,2");
        assert_eq!(answers[3]["move"], json!(null));
    }
}

#[test]
fn a_bad_line_is_named_before_any_is_solved() {
    let sandbox = Sandbox::new();
    sandbox.write("lists.txt", "1,1\n1,1 1,1\n");
    let run =
        sandbox.run("solve 3x3 --positions lists.txt").exits(2).complains(&["lists.txt:2", "1,1"]);
    assert_eq!(run.stdout, "");
}

#[test]
fn a_spent_budget_is_unknown_and_no_failure() {
    let sandbox = Sandbox::new();
    let run = || sandbox.json("solve connect4 --all --nodes 20000");
    let (answer, again) = (run(), run());
    assert_eq!((&answer["value"], &answer["move"]), (&json!("unknown"), &json!(null)));
    assert_eq!(moves_worth(&answer, "unknown").len(), 7);
    assert!(answer["nodes"].as_u64().unwrap() <= 20_000);
    assert_eq!(answer["estimates"].as_object().unwrap().len(), 7);
    assert_eq!(answer["estimates"], again["estimates"]);
    for variant in ["gomoku", "ultimate", "gomoku --set size=128x128"] {
        let run =
            sandbox.run(&format!("solve {variant} --time 0.05")).succeeds().prints(&["unknown"]);
        assert_eq!(run.stderr, "");
    }
}

#[test]
fn bad_input_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 4d --seats 3").exits(2).complains(&["two seats"]);
    sandbox.run("solve 3x3 --memory lots").exits(2).complains(&["256M"]);
    sandbox.run("solve 3x3 --positions nowhere.txt").exits(2).complains(&["nowhere.txt"]);
}

#[test]
fn a_terminal_gets_a_progress_line() {
    let sandbox = Sandbox::new();
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(["solve", "gomoku", "--threads", "1", "--time", "30"]);
    command.env("NOUGHTS_HOME", sandbox.path());
    command.env("TERM", "xterm");
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let (mut reader, mut seen, mut chunk) =
        (terminal.master.try_clone_reader().unwrap(), String::new(), [0; 256]);
    while !seen.contains("a second")
        && let Ok(length @ 1..) = reader.read(&mut chunk)
    {
        seen += &String::from_utf8_lossy(&chunk[..length]);
    }
    child.kill().unwrap();
    child.wait().unwrap();
    support::assert_has(&seen, &["Solving: ", " nodes in "]);
}
