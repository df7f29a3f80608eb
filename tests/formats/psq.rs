//! Reading `.psq` files, and folders of them.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{as_people_save, games_of};

const HEADING: &str = "Piskvorky 15x15, 11:11, 0\n";
const FIVE: &str = "2,1,0\n2,3,15\n3,1\n3,3,0\n4,1,9\n4,3,0\n5,1,0\n5,3,0\n6,1,1\n";
const FIVE_NAMED: &str = "b15 b13 c15 c13 d15 d13 e15 e13 f15";
const NAMES: &str = "ONE.zip\ntwo.EXE\n-1\n";

#[track_caller]
fn read(text: impl AsRef<[u8]>, flags: &str) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("game.PSQ", text);
    games_of(&sandbox, &format!("game.PSQ {flags}")).remove(0)
}

#[test]
fn a_game_reads_the_same_however_it_was_saved() {
    let text = format!("{HEADING}{FIVE}{NAMES}1,Freestyle15_1\n");
    for saved in as_people_save(&text)
        .into_iter()
        .chain([text.replace("Piskvorky 15x15", "PISKVORKY 15X15").into()])
    {
        assert_eq!(read(saved, ""), json!(["gomoku", ["ONE", "two"], FIVE_NAMED, [1], "rules"]));
    }
}

#[test]
fn the_result_is_the_last_line_or_the_board_or_else_unknown() {
    for (moves, closing, winners, reason) in [
        (FIVE, "", json!([1]), "rules"),
        ("8,8,0\n", "", json!(null), "unknown"),
        ("8,8,0\n", "a\nb\n0\n", json!(null), "unknown"),
        ("8,8,0\n", "a\nb\n15\n2,2024\n", json!([2]), "recorded"),
        ("8,8,0\n", "-1\n0,Open\n", json!([]), "recorded"),
    ] {
        let game = read(format!("{HEADING}{moves}{closing}"), "");
        assert_eq!(json!([game[3], game[4]]), json!([winners, reason]), "{closing}");
    }
}

#[test]
fn the_heading_gives_the_board_and_who_began() {
    let game = read("Piskvorky 20x10, 11:11, 1\n20,10,0\n4ever\nb\n-1\n1,Open\n", "");
    assert_eq!(game, json!(["gomoku-20x10", ["b", "4ever"], "t1", [1], "recorded"]));
}

#[test]
fn the_rule_is_the_flags_or_else_the_tournaments() {
    for (tournament, flags, variant) in [
        ("Open", "", "gomoku"),
        ("STANDARD2", "", "gomoku-exact"),
        ("renju", "", "renju"),
        ("Caro15", "", "caro"),
        ("Renju", "--rules caro", "caro"),
        ("Open", "--rules pente", "pente-15x15"),
    ] {
        assert_eq!(read(format!("{HEADING}{FIVE}{NAMES}1,{tournament}\n"), flags)[0], variant);
    }
}

#[test]
fn damage_is_named_with_its_line() {
    for (text, message) in [
        (String::new(), "game.psq:1: a psq file begins"),
        (format!("{HEADING}8,8,0\n8,x,0\n9,9,0\n"), "game.psq:3: `8,x,0` is not a move"),
        (format!("{HEADING}8,8,0\n\nhello\n{FIVE}"), "game.psq:4: `hello` is not a move"),
        (format!("{HEADING}8,8,0\n9,"), "game.psq:3: `9,` is not a move"),
        (format!("{HEADING}8,8,0\n8,8,0\n"), "game.psq:3: move 2: h8 is already taken"),
        (format!("{HEADING}16,1,0\n"), "game.psq:2: move 1: column 16, row 1 is off the board"),
        (format!("{HEADING}0,1,0\n"), "game.psq:2: 0,1 is off the board"),
        (format!("{HEADING}{FIVE}9,9,0\n"), "game.psq:11: move 10 comes after the end"),
        (format!("{HEADING}{FIVE}{NAMES}2,Open\n"), "game.psq:14: the moves give another result"),
        (format!("{HEADING}{FIVE}{NAMES}3,Open\n"), "game.psq:14: `3,Open` is not a result"),
        (format!("{HEADING}8,8,0\n9 8 0\n9 9 0\n"), "game.psq:3: `9 8 0` is not a move"),
        (format!("{HEADING}{FIVE}{NAMES}{HEADING}{FIVE}"), "game.psq:14: a second game begins"),
        ("Piskvorky 999x999, 11:11, 0\n".into(), "past the limit"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("game.psq", text);
        sandbox.run("replay game.psq").exits(2).complains(&[message]);
    }
}

#[test]
fn a_last_move_that_may_be_cut_short_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write("game.psq", format!("{HEADING}8,8,0\n9,1"));
    sandbox.run("report game.psq").succeeds().complains(&["game.psq:3: only the last move"]);
    sandbox.run("report game.psq --rules qubic").exits(2).complains(&["`qubic` is not for two"]);
}

#[test]
fn a_name_in_another_encoding_is_warned_of() {
    let sandbox = Sandbox::new();
    sandbox.write("game.psq", [HEADING.as_bytes(), FIVE.as_bytes(), b"Zo\xeb\nb\n"].concat());
    sandbox.run("report game.psq").succeeds().complains(&["game.psq:11: a name is not UTF-8"]);
}

#[test]
fn a_folder_is_read_past_a_damaged_file_and_an_unknown_result_is_no_draw() {
    let (sandbox, won) = (Sandbox::new(), format!("{HEADING}{FIVE}{NAMES}"));
    for name in ["cup/1.psq", "cup/3.psq", "cup/final/1.psq", "cup/._1.psq", "cup/notes.txt"] {
        sandbox.write(name, &won);
    }
    sandbox.write("cup/2.psq", "nonsense");
    sandbox.write("cup/4.psq", format!("{HEADING}8,8,0\n{NAMES}"));
    sandbox.write("cup/5.sgf", "(;GM[4]SZ[15]PB[two]PW[ONE]RE[0];B[hh])");
    sandbox
        .shell("noughts export cup --to jsonl > cup.jsonl")
        .succeeds()
        .complains(&["cup/2.psq:1"]);
    for files in ["cup", "cup.jsonl", "cup cup.jsonl"] {
        let report = sandbox.json(&format!("report {files}"));
        let counts = ["games", "wins_by_seat", "draws", "unknown_games"].map(|key| &report[key]);
        assert_eq!(json!(counts), json!([4, [3, 0], 1, 1]), "{files}");
    }
    sandbox
        .run("replay cup --list")
        .prints(&["3: ONE, two; 1 move; no known result (cup/4.psq:1)"]);
    assert_eq!(sandbox.json("replay cup --game 3")["winners"], json!(null));
    sandbox.run("report cup --csv cup/1.psq").exits(2);
    assert_eq!(sandbox.read("cup/1.psq"), won);
}

#[test]
fn what_has_no_games_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("empty/notes.txt", "");
    sandbox.write("good.psq", format!("{HEADING}{FIVE}"));
    sandbox.run("report empty").exits(2).complains(&["empty: this folder has no .psq or .sgf"]);
    sandbox
        .run("report good.psq missing.psq")
        .exits(2)
        .complains(&["missing.psq: there is no such file"]);
}
