//! `--board`, and moves with no spaces.

use serde_json::{Value, json};

use crate::support::Sandbox;

#[test]
fn moves_need_no_spaces() {
    let sandbox = Sandbox::new();
    for (variant, joined, spaced) in
        [("gomoku", "h8I9j10", "h8 i9 j10"), ("connect4", "4453", "4 4 5 3")]
    {
        let [joined, spaced] =
            [joined, spaced].map(|it| sandbox.json(&format!("show {variant} --moves '{it}'")));
        assert_eq!(joined, spaced);
    }
    let wide = sandbox.json("show connect4 --set size=12x6 --moves 12");
    assert_eq!(wide["marks"], json!({"12,6": "X"}));
    sandbox.run("show connect4 --moves '44 5'").exits(2).complains(&["must be the whole list"]);
}

#[test]
fn a_score_after_joined_moves_is_ignored() {
    let lines = "4455 18\r\n44455554221 -15\n";
    let run = Sandbox::new().run_with_input("solve connect4 --positions -", lines).succeeds();
    assert_eq!(run.json_lines().iter().map(|it| &it["value"]).collect::<Vec<_>>(), ["win", "loss"]);
    let two_moves =
        Sandbox::new().run_with_input("solve connect4 --nodes 1 --positions -", "4 3\n");
    assert_eq!(two_moves.json_lines()[0]["seat"], 1);
}

#[test]
fn one_position_has_many_pictures() {
    let sandbox = Sandbox::new();
    for picture in ["XO.X.O...", "xo./x.o/...", "X 0 _\r\nX _ 0\r\n- - -\r\n"] {
        let answer = sandbox.json(&format!("solve 3x3 --board '{picture}'"));
        assert_eq!(
            json!([answer["seat"], answer["value"], answer["move"]]),
            json!([1, "win", "2,0"])
        );
    }
    let then = sandbox.json("show 3x3 --board ----x---- --moves 0,0");
    assert_eq!(then["marks"], json!({"0,0": "O", "1,1": "X"}));
}

#[test]
fn a_picture_that_no_game_reaches_is_refused_with_the_reason() {
    for (variant, picture, reason) in [
        ("3x3", "xx.......", "it has 2 X and 0 O, so O would have missed a turn"),
        ("3x3", "o........", "so X would have missed a turn"),
        ("3x3", "xxx/ooo/...", "the game is over with 1 mark still to place"),
        ("3x3 --set gravity=true", "x........", "a mark cannot rest at 0,0"),
        ("3x3 --set gravity=true", "..././x../o..", "`.` has 1 cell, and a row has 3"),
        ("3x3 --set gravity=true", ".../x../o..", "a mark cannot rest at 1,0"),
        ("3x3 --set blocked=1,1", "....x....", "1,1 is blocked"),
        ("3x3", "....#....", "1,1 is not blocked"),
        ("3x3", "xo", "it has 2 cells, and the board has 9"),
        ("3x3", "é........", "`é` is not a mark"),
    ] {
        Sandbox::new()
            .run(&format!("show {variant} --board {picture}"))
            .exits(2)
            .complains(&["--board: ", reason]);
    }
}

#[test]
fn an_order_that_matters_is_not_chosen_silently() {
    let sandbox = Sandbox::new();
    sandbox
        .run("show vanishing --board xox/o.x/o..")
        .succeeds()
        .complains(&["the order of the marks matters"]);
    assert_eq!(sandbox.run("show wild --board xx./.o./...").succeeds().stderr, "");
}

/// The last position of a random game is the hardest, since only some marks can have come last.
#[test]
fn the_picture_of_any_game_is_reached() {
    let sandbox = Sandbox::new();
    for variant in [
        "connect4",
        "gomoku",
        "gomoku-exact",
        "renju",
        "connect6",
        "qubic",
        "score-four",
        "numerical",
        "notakto",
    ] {
        sandbox
            .run(&format!("arena {variant} random --games 3 --seed 1 --out {variant}.jsonl"))
            .succeeds();
        for game in crate::games_of(&sandbox, &format!("{variant}.jsonl")) {
            let marks =
                |flag: String| sandbox.json(&format!("show {variant} {flag}"))["marks"].clone();
            let original = marks(format!("--moves {}", game[2]));
            assert_eq!(
                marks(format!("--board {}", picture(&sandbox, variant, &original))),
                original
            );
        }
    }
}

fn picture(sandbox: &Sandbox, variant: &str, marks: &Value) -> String {
    let flags =
        if ["connect4", "score-four"].contains(&variant) { "--set gravity=false" } else { "" };
    let legal = sandbox.json(&format!("show {variant} {flags}"))["legal"].clone();
    let mut cells: Vec<_> =
        legal.as_array().unwrap().iter().filter_map(|it| it.as_str()?.rsplit('@').next()).collect();
    let mut seen = std::collections::HashSet::new();
    cells.retain(|cell| seen.insert(*cell));
    cells.into_iter().map(|cell| marks[cell].as_str().unwrap_or(".")).collect()
}
