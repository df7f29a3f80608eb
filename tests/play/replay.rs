//! The move that lost a game, or missed a win.

use serde_json::{Value, json};

use crate::support::Sandbox;

/// Plays the lines of input, and gives the replay's last line and its `mistake`.
fn review(variant: &str, input: &str) -> (String, Value) {
    let sandbox = Sandbox::new();
    let command = format!("play {variant} -p human -p human --record game.jsonl");
    sandbox.run_with_input(&command, input.replace(' ', "\n") + "\n").succeeds();
    let text = sandbox.run("replay game.jsonl").succeeds().stdout;
    (text.lines().last().unwrap().to_owned(), sandbox.json("replay game.jsonl")["mistake"].take())
}

#[test]
fn a_loss_is_traced_to_the_last_move_that_could_have_held() {
    let (said, mistake) = review("3x3", "0,0 0,1 1,1 2,2 2,0 0,2 1,0");
    assert_eq!(said, "human 2 (O) lost the game at move 2, with 0,1; 1,1 holds the draw.");
    assert_eq!(mistake, json!({"number": 2, "move": "0,1", "better": "1,1"}));
}

#[test]
fn a_draw_may_be_a_win_thrown_away() {
    let (said, _) = review("3x3", "0,0 1,0 0,1 1,1 1,2 0,2 2,0 2,1 2,2");
    assert_eq!(said, "human (X) missed a win at move 5, with 1,2; 0,2 wins.");
}

#[test]
fn perfect_play_blames_nobody() {
    let (said, mistake) = review("3x3", "1,1 0,0 0,1 2,1 1,0 1,2 0,2 2,0 2,2");
    assert!(said.starts_with("No move is to blame") && mistake.is_null(), "{said}");
}

#[test]
fn resigning_counts_only_in_a_position_that_is_lost() {
    assert_eq!(review("3x3", "0,0 0,1 1,1 resign").1["number"], 2);
    assert_eq!(review("3x3", "0,0 1,1 0,1 resign").1, Value::Null);
}

#[test]
fn where_proofs_run_out_it_says_so() {
    let (said, mistake) = review("gomoku", "h8 a1 i8 a15 j8 o1 k8 o15 l8");
    assert!(said.ends_with("before it, nothing is proved."), "{said}");
    assert_eq!(mistake["better"], Value::Null);
}
