//! Past each limit of `docs/limits.md` there is a message, in little memory and little CPU time.

use crate::support::{Run, Sandbox};

/// The system ends a run that takes 400 MB or 10 s of CPU time, and that is no exit status of ours.
fn confined(sandbox: &Sandbox, line: &str) -> Run {
    sandbox.shell(&format!("ulimit -v 400000; ulimit -t 10; {line}"))
}

#[test]
fn a_game_that_is_too_large() {
    for (flags, limit) in [
        ("--set size=129x128", "16384"),
        ("--set size=100000x100000x100000", "16384"),
        ("--set 'size=[9223372036854775807,2]'", "16384"),
        ("--set size=2x2x2x2x2x2x2", "6 axes"),
        ("--set players=65", "64"),
        ("--set line=1000000000", "line"),
        ("--set max_moves=1000001", "1000000"),
    ] {
        confined(&Sandbox::new(), &format!("noughts show 4x4 {flags}"))
            .exits(2)
            .complains(&[limit]);
    }
}

#[test]
fn a_board_with_too_many_lines_to_list_is_still_played() {
    let line =
        "noughts think 4x4 best --set size=5x5x5x5x5x5 --set line=3 --set wrap=true --nodes 50";
    confined(&Sandbox::new(), line).succeeds();
    let show = "noughts show 4x4 --set size=5x5x5x5x5x5 --set line=3 --set wrap=true";
    Sandbox::new().shell(&format!("ulimit -v 200000; {show}")).succeeds();
}

#[test]
fn an_endless_file() {
    let sandbox = Sandbox::new();
    for (line, limit) in [
        ("noughts show /dev/zero", "4 MiB"),
        ("ln -s /dev/zero z.lua; noughts think 3x3 z.lua", "4 MiB"),
        ("yes | noughts solve 3x3 --positions -", "4 MiB"),
        ("noughts replay /dev/zero", "64 MiB"),
        ("yes | noughts report /dev/stdin", "not a record file"),
    ] {
        confined(&sandbox, line).exits(2).complains(&[limit]);
    }
}

#[test]
fn deep_nesting() {
    let (sandbox, deep) = (Sandbox::new(), "[".repeat(50_000));
    sandbox.write("deep.toml", format!("rules = {deep}"));
    sandbox.write("deep.lua", format!("return {}", "{".repeat(50_000)));
    sandbox.write("deep.jsonl", &deep);
    confined(&sandbox, "noughts show deep.toml").exits(2).complains(&["deep.toml:1"]);
    confined(&sandbox, "noughts think 3x3 deep.lua").exits(1).complains(&["deep.lua"]);
    confined(&sandbox, "noughts report deep.jsonl").exits(2).complains(&["deep.jsonl"]);
    confined(&sandbox, "noughts play --json <deep.jsonl").succeeds().prints(&["rejected"]);
}

#[test]
fn a_long_line_of_input() {
    let (sandbox, flood) = (Sandbox::new(), "head -c 20000000 /dev/zero | tr '\\0' 1");
    for ui in ["plain", "json"] {
        let line = format!("({flood}; echo; echo resign) | noughts play --ui {ui} 2>&1");
        confined(&sandbox, &line).succeeds().prints(&["64 KiB"]);
    }
}

#[test]
fn a_script_that_takes_too_much() {
    let sandbox = Sandbox::new();
    let hoard = "local t = {} for i = 1, 1e9 do t[i] = ('x'):rep(1e6) .. i end";
    sandbox.write("hoard.lua", format!("return {{ choose = function() {hoard} end }}"));
    confined(&sandbox, "noughts think 3x3 hoard.lua --time 9").exits(1).complains(&["memory"]);
    sandbox.write("v.toml", "rules = 'rules.lua'");
    for (script, cause) in [(hoard, "memory"), ("while true do end", "2 s")] {
        sandbox.write("rules.lua", script);
        confined(&sandbox, "noughts show v.toml").exits(1).complains(&["rules.lua", cause]);
    }
}

#[test]
fn a_count_that_is_too_large() {
    for (arguments, limit) in [
        ("arena 3x3 random --games 1000000001", "1000000000"),
        ("think 3x3 mcts --threads 1025", "1024"),
        ("think 3x3 mcts --time 1e8", "--time"),
    ] {
        confined(&Sandbox::new(), &format!("noughts {arguments}")).exits(2).complains(&[limit]);
    }
}
