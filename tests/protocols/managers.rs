//! `noughts brain` under managers as they really behave.

use std::io::Write;
use std::process::Stdio;

use crate::support::{BINARY, Sandbox, assert_has};

const FIRST_CELL: &str = "return { choose = function(game) return game:moves()[1] end }";

#[test]
fn under_a_pbrain_name_it_is_the_best_bot_and_its_workers_start() {
    let sandbox = Sandbox::new();
    // A script needs a worker, which is this same file.
    sandbox.write("home/bots/best.lua", FIRST_CELL);
    let copy = format!("ln '{BINARY}' pbrain-copy || cp '{BINARY}' pbrain-copy");
    sandbox.shell(&format!("ln -s '{BINARY}' pbrain-link; {copy}")).succeeds();
    for name in ["pbrain-link", "pbrain-copy"] {
        let commands = "printf 'ABOUT\\nSTART 15\\nINFO timeout_turn 60000\\nBEGIN\\n'";
        let run = sandbox.shell(&format!("{commands} | ./{name}"));
        run.succeeds().prints(&["name=\"noughts best\"", "\nOK\n0,0\n"]);
    }
}

#[test]
fn a_declined_command_with_stones_gets_one_answer() {
    for block in ["SWAP2BOARD\nDONE", "SWAP2BOARD\n7,7\n8,7\n9,9\nDONE", "yxboard\n7,7,1\ndone"] {
        let input = format!("START 15\n{block}\nRESTART\nDONE\n");
        let run = Sandbox::new().run_with_input("brain random", input).succeeds();
        let words: Vec<_> = run.stdout.lines().filter_map(|line| line.split(' ').next()).collect();
        assert_eq!(words, ["OK", "UNKNOWN", "OK", "UNKNOWN"], "{block}");
    }
}

#[test]
fn a_manager_that_ignores_an_error_is_not_left_waiting() {
    let sandbox = Sandbox::new();
    sandbox.write("crash.lua", "return { choose = function() error('oops') end }");
    for (bot, info, cause, status) in [
        ("random", "rule 2", "continuous", 2),
        ("random", "max_memory 1000", "max_memory", 2),
        ("crash.lua", "timeout_turn 60000", "oops", 1),
    ] {
        let mut command = sandbox.command(&format!("brain {bot}"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut brain = command.spawn().unwrap();
        let mut open_pipe = brain.stdin.take().unwrap();
        write!(open_pipe, "START 15\nINFO {info}\nBEGIN\n").unwrap();
        let output = brain.wait_with_output().unwrap();
        assert_eq!(output.status.code(), Some(status));
        assert_has(&String::from_utf8_lossy(&output.stdout), &["\nERROR", cause]);
    }
}
