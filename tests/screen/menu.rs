//! The start menu and the replay viewer.

use crate::game;
use crate::pty::{END, ESCAPE, HOME, LEFT, RIGHT, Session};
use crate::support::Sandbox;

#[test]
fn a_guest_plays_within_three_key_presses_and_with_no_flash() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, "");
    session.sees("Who is playing?").press("\r\r\r").sees("Score").sees("medium");
    let stream = session.stream();
    assert_eq!((stream.matches("\x1b[2J").count(), stream.matches("\x1b[?1049").count()), (1, 1));
    session.press("q").ends(0).is_restored();
}

#[test]
fn a_profile_is_made_and_an_opponent_picked_by_number() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add TicToe --symbol X").succeeds();
    let mut session = Session::open(&sandbox, "");
    session.click_on("Make a new profile").sees("Nickname:").press("TicToe\r").sees("already");
    session.press("\x7f\x7f\x7fq\r0\r").sees("Which game?").click_on("Connect Four");
    session.sees("1- Nick name: TicToe, experience level: 1, symbol: X, wins: 0");
    session.press("99\r1\r").sees("O Ticq").sees("X TicToe");
}

#[test]
fn more_players_join_until_the_game_is_started() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, "");
    session.press("\r").click_on("4D tic-tac-toe").sees("Against whom?").press(ESCAPE);
    session.sees("Which game?").click_on("4D tic-tac-toe").sees("Against whom?").press("\r");
    session.sees("Who is player 3?").press("1\r").sees("Who is player 4?").press("\r");
    session.sees("A medium");
}

#[test]
fn the_menu_goes_on_with_an_unfinished_game_or_is_left() {
    let sandbox = Sandbox::new();
    game(&sandbox, "4x4", "").press("3,2\r").sees("1. X 3,2").press("q").ends(0);
    Session::open(&sandbox, "").press("\x03").ends(0).is_restored();
    Session::open(&sandbox, "").click_on("unfinished game").sees("1. X 3,2");
}

#[test]
fn a_replay_steps_both_ways() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku", "");
    session.press("a1\ra2\rb1\rb2\rc1\rc2\rd1\rd2\re1\r").sees("wins").press("q").ends(0);
    let mut session = Session::open(&sandbox, "replay");
    session.sees("Move 0 of 9").press(&RIGHT.repeat(2)).sees("(O) plays a2");
    assert_eq!(session.sees("(○)").places("┼").len(), 13 * 13);
    session.press(END).sees("wins with the line").sees("*●**●*");
    session.press(LEFT).sees("Move 8 of 9").loses("*●*");
    session.press("\r").sees("Move 9 of 9").press(HOME).sees("Move 0 of 9");
    session.press("q").ends(0).is_restored();
}
