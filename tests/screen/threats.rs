//! The cells where someone is about to win, which must come from the rules and not from geometry.

use crate::game;
use crate::pty::Session;
use crate::support::Sandbox;

#[track_caller]
fn assert_threats(variant: &str, moves: &str, said: &str, marked: usize) {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, variant, moves);
    session.press("w").sees(said);
    assert_eq!(session.places("!").len() + session.places("^").len(), marked, "{}", session.text());
    session.press("w").loses(said);
}

#[test]
fn both_players_threats_show() {
    let said = "human (X) can win at 0,2. human 2 (O) can win at 1,2.";
    assert_threats("3x3", "0,0 1,0 0,1 1,1", said, 2);
}

#[test]
fn a_diagonal_through_all_four_axes() {
    assert_threats("4d", "1,4,1,4 1,1,1,1 2,3,2,3 1,1,1,2 3,2,3,2", "(X) can win at 4,1,4,1.", 1);
}

#[test]
fn in_misere_a_line_is_a_loss() {
    assert_threats("misere", "1,1 1,2 2,1 2,2", "A move can lose at 3,1.", 1);
}

#[test]
fn six_in_a_row_is_no_threat_where_five_must_be_exact() {
    let moves = "c8 a15 d8 c15 f8 e15 g8 g15 h8";
    assert_threats("gomoku", moves, "(X) can win at e8.", 1);
    assert_threats("gomoku-exact", moves, "(O) can win in two from d15.", 0);
}

#[test]
fn a_cell_with_nothing_under_it_is_no_threat() {
    assert_threats("connect4", "1 1 2 2 7 3 7 6 6 3", "(O) can win in two from 4,6 5,6.", 0);
    assert_threats("connect4", "1 1 2 2 7 3 7 6 6 3 4", "(O) can win at 4,5.", 1);
}

#[test]
fn a_threat_that_the_mover_would_have_to_make_first_is_none() {
    assert_threats("wild", "X@1,1", "Nobody is about to win.", 0);
}

#[test]
fn a_player_further_round_the_table_is_seen() {
    let sandbox = Sandbox::new();
    let arguments = "play three.toml --set size=5x5 --set line=3 -p human -p human -p human";
    sandbox.write("three.toml", "rules = 'grid'\nplayers = 3\nnotation = 'row-col'");
    let mut session = Session::open(&sandbox, arguments);
    session.press("w4,0\r4,4\r0,0\r3,2\r2,3\r0,1\r").sees("6. A 0,1").sees("(A) can win at 0,2.");
}

#[test]
fn the_screen_answers_while_slow_rules_are_searched() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.toml", "rules = 'slow.lua'");
    sandbox.write(
        "slow.lua",
        "return { summary = 'Slow.', size = { 15, 15 },
          moves = function(state) return state:free_cells() end,
          play = function(state, move) for _ = 1, 500000 do end state:place(move.to) end,
          outcome = function(state) if #state:free_cells() == 0 then return {} end end }",
    );
    let mut session = game(&sandbox, "slow.toml", "");
    session.press("w").sees("Looking for threats").press("l\r").sees("1. X 9,8");
    session.sees("Looking for threats").press("q").ends(0);
}

#[test]
fn an_open_three_wins_in_two_under_any_rules() {
    for variant in ["gomoku", "renju"] {
        assert_threats(variant, "h8 a1 i8 b3 j8", "human (X) can win in two from g8 k8.", 0);
        assert_threats(variant, "h8 g8 i8 b3 j8", "Nobody is about to win.", 0);
    }
}
