use std::process::Command;
use std::time::Duration;

use rustix::process::Signal;

use crate::build::{compile, strategy_that};
use crate::pty::Launch;
use crate::support::live::{Live, signal, suspend, until};
use crate::support::{BINARY, Sandbox, assert_has};
use crate::{recorded_games, standing, with_ada};

const THINKER: &str = "return { choose = function(game)
  print('thinking')
  while not game:out_of_budget() do end
  return game:moves()[1]
end }";
const ARENA: &str = "arena 3x3 thinker.lua random --time 0.05 --games 6 --seed 1 --out games.jsonl";

fn with_thinker() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("thinker.lua", THINKER);
    sandbox
}

#[track_caller]
fn assert_no_forfeit(sandbox: &Sandbox, games: usize) {
    let reasons: Vec<_> =
        recorded_games(sandbox, "games.jsonl").iter().map(|it| it["reason"].clone()).collect();
    assert_eq!(reasons, vec!["rules"; games]);
}

#[test]
fn suspended_time_counts_against_nobody() {
    let sandbox = with_thinker();
    for (main, worker) in [(true, false), (false, true), (true, true)] {
        let think = Live::start(&sandbox, "think 3x3 thinker.lua --time 0.3");
        think.expect("thinking");
        let mut stopped = if worker { think.children() } else { Vec::new() };
        stopped.extend(main.then(|| think.pid()));
        suspend(&stopped, Duration::from_millis(1200));
        let (status, said) = think.finish();
        assert_eq!(status, Some(0), "{said}");
    }
}

#[test]
fn a_worker_that_is_killed_gives_no_result_and_the_game_is_resumed() {
    let sandbox = with_thinker();
    let mut game = Live::start(&sandbox, "play -p human -p thinker.lua --time 600");
    game.send("1,1");
    game.expect("thinking");
    signal(&game.children(), Signal::KILL);
    let (status, said) = game.finish();
    assert_eq!(status, Some(1));
    assert_has(&said, &["thinker could not play", "SIGKILL", "no result"]);
    sandbox.run("replay").exits(2);
    sandbox.run("play --resume --time 0.01").succeeds().prints(&["thinker (O) plays 0,0"]);
}

#[test]
fn a_tournament_with_too_few_files_names_the_limit_and_resumes() {
    let sandbox = with_thinker();
    let starved = sandbox.shell(&format!("ulimit -n 8; noughts {ARENA}"));
    starved.exits(1).complains(&["Too many open files", "ulimit -n"]);
    sandbox.run(ARENA).succeeds();
    assert_no_forfeit(&sandbox, 6);
}

#[test]
fn workers_start_after_the_binary_has_been_replaced() {
    let sandbox = with_thinker();
    sandbox.shell(&format!("cp '{BINARY}' own")).succeeds();
    let mut command = Command::new(sandbox.path().join("own"));
    command.args(["play", "-p", "human", "-p", "thinker.lua", "--time", "0.01"]);
    command.current_dir(sandbox.path()).env("NOUGHTS_HOME", sandbox.path());
    let mut game = Live::of(command);
    game.expect("Type a move");
    sandbox.shell("cp /bin/false new && mv new own").succeeds();
    game.send("1,1");
    game.expect("thinker (O) plays 0,0");
}

#[test]
fn native_rules_that_crash_in_a_worker_are_at_fault_only_if_they_crash_alone() {
    let sandbox = Sandbox::new();
    compile(&sandbox, "libplanted.so", include_str!("../plugins/c/planted.c"));
    compile(&sandbox, "libcrasher.so", &strategy_that("*(volatile int *)0 = 1;"));
    sandbox.write("planted.toml", "rules = 'planted'");
    let arena = "arena planted.toml --plugin libplanted.so --games 2 --out games.jsonl";
    let run = sandbox.run(&format!("{arena} --set fault=crash alpha-beta"));
    run.exits(1).complains(&["the rules failed", "libplanted.so", "SIGSEGV"]);
    assert_no_forfeit(&sandbox, 0);
    let standings = sandbox.json(&format!("{arena}2 libcrasher.so random"));
    assert_eq!(standings["players"][0]["forfeits"], 2);
}

#[test]
fn a_bot_that_kills_itself_forfeits() {
    let sandbox = Sandbox::new();
    compile(
        &sandbox,
        "libquitter.so",
        &strategy_that("if (search->history_length > 1) kill(getpid(), 9);")
            .replace("#include <unistd.h>", "#include <signal.h>\n#include <unistd.h>"),
    );
    sandbox.write(
        "quitter.sh",
        "while read -r line; do case $line in *'\"turn\"'*) kill -9 $$; esac; done",
    );
    for bot in ["libquitter.so", "'exec:command=sh quitter.sh'"] {
        let bot = &sandbox.json(&format!("arena 3x3 {bot} random --games 2"))["players"][0];
        assert_eq!(bot["forfeits"], 2);
        assert_has(&bot["reasons"].to_string(), &["was killed", "again each time"]);
    }
}

#[test]
fn an_outside_program_that_is_killed_once_does_not_forfeit() {
    let sandbox = Sandbox::new();
    let script = r#"while read -r line; do case $line in *'"turn"'*)
        [ -e asked ] || { touch asked; exec sleep 600; }
        echo '{"command": "move", "move": "1,1"}'
    esac; done"#;
    sandbox.write("slow.sh", script);
    let game =
        Live::start(&sandbox, "play -p 'exec:command=sh slow.sh' -p human --time 600 --json");
    until(|| sandbox.path().join("asked").exists());
    signal(&game.children(), Signal::TERM);
    let (status, said) = game.finish();
    assert!(status == Some(1) && said.contains("SIGTERM") && !said.contains("\"ended\""), "{said}");
}

#[test]
fn an_engine_that_cannot_start_is_an_error_before_any_game() {
    let (sandbox, engine) = (with_ada(), "'gomocup:loading=0.2,command=sleep 100'");
    for command in [
        format!("play gomoku -p {engine} -p @Ada --json"),
        format!("arena gomoku {engine} random --out games.jsonl"),
        format!("audit gomoku {engine}"),
    ] {
        assert_eq!(
            sandbox.run(&command).exits(1).complains(&["sleep 100", "cannot start"]).stdout,
            ""
        );
    }
    let waiting = "play gomoku -p 'gomocup:loading=600,command=/bin/sleep 600' -p @Ada";
    Launch::new(&sandbox, waiting)
        .start()
        .sees("Starting the bots")
        .press("q")
        .ends(0)
        .is_restored();
    assert_eq!(
        (standing(&sandbox), recorded_games(&sandbox, "games.jsonl").len()),
        ([1, 0, 0, 0], 0)
    );
}
