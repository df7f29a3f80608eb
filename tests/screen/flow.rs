//! From the opening instructions to the next game.

use crate::game;
use crate::pty::{ESCAPE, Launch, Session};
use crate::support::Sandbox;

const FIRST_FREE: &str = "return { choose = function(game) return game:moves()[1] end }";

fn with_countdown(seconds: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("home/noughts.toml", format!("[screen]\ncountdown = {seconds}"));
    sandbox
}

#[test]
fn the_computer_starts_when_the_countdown_ends() {
    let sandbox = with_countdown("0.3");
    let mut session = Session::open(&sandbox, "play");
    session.sees("1. X ").sees("human (O), your move").loses("Make a move").loses("Click a cell");
}

#[test]
fn a_move_during_the_countdown_plays_first() {
    let sandbox = with_countdown("600");
    let mut session = Session::open(&sandbox, "play");
    session.sees("Make a move to play first, or wait ").sees("s and the computer starts.");
    session.press("\r").sees("1. X 1,1").sees("2. O ").loses("Make a move").loses("Click a cell");
}

#[test]
fn there_is_no_countdown_with_fixed_seats_or_when_it_is_off() {
    let sandbox = with_countdown("600");
    Session::open(&sandbox, "play -p human -p easy").sees("Make a move to play first.");
    let sandbox = with_countdown("0");
    let mut session = Session::open(&sandbox, "play");
    session.sees("or press n and the computer starts.").press("n").sees("human (O), your move");
}

#[test]
fn the_screen_is_cleared_once_and_then_only_changes_are_written() {
    let sandbox = with_countdown("600");
    sandbox.write("first.lua", FIRST_FREE);
    let mut session = Session::open(&sandbox, "play -p human -p first.lua");
    for (own, reply) in [("2,0\r", "2. O"), ("2,1\r", "4. O"), ("2,2\r", "wins with the line")] {
        session.press(own).sees(reply);
    }
    session.click_on("Play again").sees("your move").loses("█").sees("X human");
    assert!(session.text().lines().any(|row| row.contains("X human") && row.ends_with(" 1")));

    let before = session.stream().len();
    session.press("h").sees("cursor 2,1");
    let stream = session.stream();
    assert!(stream.len() - before < 600, "{:?}", &stream[before..]);
    assert_eq!(stream.matches("\x1b[2J").count(), 1);
    assert!(
        ["\x1b[J", "\x1b[0J", "\x1b[3J", "\x1b[K", "\x1b[2K"]
            .iter()
            .all(|erase| !stream.contains(erase))
    );
    assert_eq!(stream.matches('┼').count(), 4, "the grid is drawn once");

    session.resize(100, 30).until_cleared(2);
}

#[test]
fn undo_hint_resign_and_a_new_game() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "0,0 1,0 0,1 1,1 2,2");
    session.press("u").sees("Took back 1 move.").loses("5. X");
    session.press("t").sees("Hint: try 0,2.").sees("cursor 0,2");
    session.press("r").sees("Resign?").press("n").loses("Resign?");
    session.click_on("resign").click_on("y: yes").sees("human (X) resigns.");
    session.press("u").sees("The game is over.");
    session.press("n").sees("your move");
}

#[test]
fn help_has_the_rules_and_the_keys() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "connect4", "");
    session
        .press("?")
        .sees("take back your last move")
        .sees("h j k l")
        .press(crate::pty::END)
        .sees("winning line");
    session.press(ESCAPE).sees("Score");
}

#[test]
fn the_screen_answers_while_a_bot_thinks() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, "play 4d -p mcts -p human --time 60 --threads 1");
    session.sees("mcts (X) is thinking").sees("nodes");
    session.press("l").sees("2,2,3,2").press("\r").sees("It is not your turn.");
    session.press("q").ends(0);
}

#[test]
fn a_failed_script_pauses_the_game_until_it_is_mended() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.lua", "return { choose = function() print('hello') error('oops') end }");
    let mut session = Session::open(&sandbox, "play -p bot.lua -p human");
    session.sees("bot (X) failed").sees("oops").press(ESCAPE).sees("Output").sees("hello");
    sandbox.write("bot.lua", FIRST_FREE);
    session.press("\r").sees("1. X 0,0");
}

#[test]
fn a_failed_script_may_forfeit() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.lua", "return { choose = function() error('oops') end }");
    let mut session = Session::open(&sandbox, "play -p bot.lua -p human");
    session.click_on("let it forfeit").sees("human (O) wins.");
    session.press("v").sees("Messages").sees("oops");
}

#[test]
fn levels_show_after_a_game() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada").succeeds();
    sandbox.run("profiles add Bo").succeeds();
    let mut session = Session::open(&sandbox, "play 4d -p @Ada -p @Bo");
    session
        .press("ry")
        .until("both levels", |screen| screen.contents().matches("beginner").count() == 2);
    assert!(!session.text().contains("shows more"));
}

#[test]
fn a_run_reports_its_ticks_once_the_screen_is_left() {
    let sandbox = Sandbox::new();
    let mut session = Launch::new(&sandbox, "play -p random -p random --run-for 0.5").start();
    session.ends(0).sees("ticks fired: 10, handled: ").sees("slowest search").is_restored();
    assert!(session.stream().contains("Score"));
}
