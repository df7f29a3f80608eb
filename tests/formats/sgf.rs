//! Reading SGF.

use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{as_people_save, games_of};

#[track_caller]
fn read(text: impl AsRef<[u8]>, flags: &str) -> Vec<Value> {
    let sandbox = Sandbox::new();
    sandbox.write("games.sgf", text);
    games_of(&sandbox, &format!("games.sgf {flags}"))
}

#[test]
fn the_main_line_of_each_game_reads_the_same_however_it_was_saved() {
    let text = "(;FF[4]GM[4]SZ[15]RU[4]PB[a\\]b]PW[c]\nRE[W+R];B[hh]C[(see;\n\\] and \\\\]\n\
        (;W[hd](;B[aa])(;B[bb]))\n(;W[cc]))(;GM[4]SZ[20:21];B[tt])\n";
    let expected = [
        json!(["renju", ["a]b", "c"], "h8 h12 a15", [2], "resigned"]),
        json!(["gomoku-20x21", ["Black", "White"], "t2", null, "unknown"]),
    ];
    let cases = [text.to_lowercase(), text.replace("B[hh]", "Black[HH]")].map(String::into_bytes);
    for saved in as_people_save(text).into_iter().chain(cases) {
        assert_eq!(read(saved, ""), expected);
    }
}

#[test]
fn results_as_programs_write_them() {
    for (result, winners, reason) in [
        ("B+1", json!([1]), "recorded"),
        ("B+", json!([1]), "recorded"),
        ("w+t", json!([2]), "time"),
        ("0-1", json!([2]), "recorded"),
        ("0", json!([]), "recorded"),
        ("Draw", json!([]), "recorded"),
        ("*", json!(null), "unknown"),
        ("", json!(null), "unknown"),
    ] {
        let game = &read(format!("(;GM[4]SZ[15]RE[{result}];B[hh])"), "")[0];
        assert_eq!(json!([game[3], game[4]]), json!([winners, reason]), "{result}");
    }
}

#[test]
fn the_flag_is_for_games_that_do_not_state_their_rule() {
    let games = read(
        "(;GM[4]SZ[15]RU[1])(;GM[4]SZ[15])(;GM[4]SZ[15]RU[Japanese])(;SZ[15])",
        "--rules renju",
    );
    let variants: Vec<_> = games.iter().map(|game| &game[0]).collect();
    assert_eq!(json!(variants), json!(["gomoku-exact", "renju", "renju", "renju"]));
}

#[test]
fn set_up_stones_become_an_opening_and_either_colour_may_begin() {
    let games = read(
        "(;GM[4]SZ[15];AB[aa:ab][ff]AW[cc];AE[ff];W[hd])(;GM[4]SZ[15]RE[W+R];W[aa];B[bb])",
        "",
    );
    assert_eq!(games[0][2], "a15 c13 a14 h12");
    assert_eq!(games[1], json!(["gomoku", ["White", "Black"], "a15 b14", [1], "resigned"]));
}

#[test]
fn a_damaged_game_is_named_with_its_line_and_costs_no_other() {
    let (good, deep) = ("(;FF[4]GM[4]SZ[15];B[hh])", format!("(;GM[4]\n{})", ";".repeat(100_000)));
    for (game, message) in [
        ("(;GM[4]SZ[15];B[hh]\n;W[hh])", "3: move 2: h8 is already taken"),
        ("(;GM[4]SZ[15];B[hh]\n;B[aa])", "3: move 2: a15 is played out of turn"),
        ("(;GM[4]SZ[15]\n;B[zz])", "3: move 1: column 26, row 26 is off the board"),
        ("(;GM[4]SZ[15]\n;B[tt])", "3: a player passes"),
        ("(;GM[4]SZ[15]\n;B[h8])", "3: `h8` is not a point"),
        ("(;GM[4]SZ[15]\n;B;W[aa])", "3: `B` has no value"),
        ("(;GM[4]SZ[15]\nC[a] 1])", "3: `1` is outside"),
        ("(;GM[4]SZ[15];B[hh]\n;AB[aa])", "3: stones are added or removed"),
        (
            "(;GM[4]SZ[15]AB[aa][bb])",
            "2: found no game that reaches its set-up stones: it has 2 X and 0 O",
        ),
        ("(;GM[4]SZ[15];B[hh]", "2: this game is cut short"),
        ("(;GM[4]SZ[15];B[h", "2: this game is cut short"),
        ("(;GM[4]SZ[big])", "2: `SZ[big]` is not valid"),
        ("(;GM[4]SZ[15]RE[won])", "2: `won` is not a result"),
        ("(;GM[4]SZ[15]RU[2])", "2: the rule `2` is not known"),
        ("(;GM[1]SZ[19])", "2: this is another game"),
        ("(;SZ[19])", "2: with no `GM[4]` this is a game of Go"),
        (";GM[4];B[hh])", "2: `;GM[4];B[hh])` is not part of a game"),
        (&deep, "3: the game is past the limit"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("games.sgf", format!("{good}\n{game}\n{good}\n"));
        let run = sandbox.run("replay games.sgf --list").succeeds();
        let run = run.complains(&[&format!("skipped games.sgf:{message}")]);
        assert_eq!((run.stdout.lines().count(), run.stderr.lines().count()), (2, 1), "{message}");
    }
}

#[test]
fn a_flag_that_a_game_overrules_is_warned_of_once() {
    let sandbox = Sandbox::new();
    sandbox.write("games.sgf", "(;GM[4]SZ[15]RU[0])\n".repeat(2));
    let run = sandbox.run("report games.sgf --rules renju").complains(&["`--rules` is not used"]);
    assert_eq!(run.stderr.lines().count(), 1);
}

#[test]
fn a_position_may_say_that_white_is_to_move() {
    assert_eq!(read("(;GM[4]SZ[15]AB[aa]AW[bb]PL[W])", "")[0][1], json!(["White", "Black"]));
}
