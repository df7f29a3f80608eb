//! What happens to scripts and workers in the middle of a game.

use std::time::{Duration, Instant};

use crate::support::Sandbox;
use crate::support::live::{Live, TIMEOUT, state};
use crate::{FIRST_MOVE, bot_with};

fn saying(word: &str) -> String {
    bot_with(&format!("print('{word}') {FIRST_MOVE}"))
}

#[test]
fn saving_reloads_a_bot_unless_it_fails_to_load() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.lua", saying("old"));
    let mut game =
        Live::start(&sandbox, "play 4x4 --set size=5x5 --set line=5 -p human -p mine.lua");
    game.send("3,3");
    game.expect("old");
    sandbox.write("mine.lua", "return {{");
    game.expect("its old version plays on");
    game.send("3,2");
    game.expect("old");
    sandbox.write("mine.lua", "error('it compiles, and then fails')");
    game.expect("its old version plays on: mine.lua:1: it compiles");
    game.send("3,1");
    game.expect("old");
    sandbox.write("mine.lua", saying("the new one"));
    game.expect("Reloaded mine");
    game.send("2,2");
    game.expect("the new one");
}

#[test]
fn against_a_person_a_broken_bot_can_be_fixed() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.lua", bot_with("error('oops')"));
    let mut game = Live::start(&sandbox, "play 3x3 -p human -p mine.lua");
    game.send("1,1");
    game.expect("mine.lua:2: oops");
    sandbox.write("mine.lua", saying("fixed"));
    game.send("");
    game.expect("fixed");
}

#[test]
fn after_an_undo_the_script_is_loaded_again() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.lua",
        bot_with(&format!("turns = (turns or 0) + 1 print('turn ' .. turns) {FIRST_MOVE}")),
    );
    let run =
        sandbox.run_with_input("play 4x4 -p human -p mine.lua", "3,3\n3,2\nundo\n2,2\n").succeeds();
    let turns: Vec<_> =
        run.stderr.lines().filter_map(|line| Some(line.split_once("turn ")?.1)).collect();
    assert_eq!(turns, ["1", "2", "1"]);
}

#[cfg(target_os = "linux")]
#[test]
fn workers_exit_when_their_parent_is_killed() {
    let sandbox = Sandbox::new();
    sandbox.write("stuck.lua", bot_with("print('thinking') string.rep('', 1 << 60)"));
    let game = Live::start(&sandbox, "think 3x3 stuck.lua --time 600");
    game.expect("thinking");
    let worker = game.children()[0];
    drop(game);
    let began = Instant::now();
    while state(worker).is_some_and(|(state, _)| state != "Z") {
        assert!(began.elapsed() < TIMEOUT, "the worker is still running");
        std::thread::sleep(Duration::from_millis(10));
    }
}
