use serde_json::json;

use crate::support::Sandbox;
use crate::{ADA_FIRST, DRAW, LOSS, WIN, standing, with_ada};

#[test]
fn runs_of_wins_raise_the_level() {
    let sandbox = with_ada();
    for (wins, level) in (1..).zip([1, 1, 1, 1, 2, 2, 3, 3, 3, 4, 4]) {
        sandbox.run_with_input(ADA_FIRST, WIN).succeeds().prints(&[&format!("level {level}, ")]);
        assert_eq!(standing(&sandbox), [level, wins, wins, wins]);
    }
}

#[test]
fn a_draw_ends_the_run_and_only_a_loss_lowers_the_level() {
    let sandbox = with_ada();
    let run = sandbox.run_with_input(ADA_FIRST, WIN.repeat(7) + DRAW + WIN).succeeds();
    run.prints(&[
        "Ada rises to level 2, intermediate, with 5 wins in a row. Level 3 needs 7.\nPlay again?",
    ]);
    assert_eq!(standing(&sandbox), [3, 9, 8, 1]);
    sandbox.run_with_input(ADA_FIRST, LOSS).succeeds().prints(&["Ada falls to level 1, beginner"]);
    assert_eq!(standing(&sandbox), [1, 10, 8, 0]);
    assert_eq!(
        sandbox.json("profiles")[0]["record"],
        json!([{"variant": "3x3", "opponent": "human", "wins": 8, "draws": 1, "losses": 1}])
    );
}

#[test]
fn a_win_after_an_undo_or_a_hint_gives_only_its_point() {
    let sandbox = with_ada();
    sandbox.run_with_input(ADA_FIRST, format!("{WIN}2,2\nundo\n{WIN}hint\n{WIN}")).succeeds();
    assert_eq!(standing(&sandbox), [1, 3, 3, 1]);
    sandbox.run_with_input(ADA_FIRST, "0,0\n1,0\nhint\n").succeeds();
    sandbox.run_with_input("play --resume", format!("0,1\n1,1\n0,2\ny\n{WIN}")).succeeds();
    assert_eq!(standing(&sandbox), [1, 5, 5, 2]);
}

#[test]
fn the_thresholds_are_settings() {
    let sandbox = with_ada();
    sandbox.write("home/noughts.toml", "[levels]\nintermediate = 1\nadvanced = 2\n");
    sandbox.run_with_input(ADA_FIRST, WIN.repeat(2)).succeeds();
    assert_eq!(standing(&sandbox)[0], 3);
}

#[test]
fn profiles_are_added_renamed_and_removed() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.json("profiles"), json!([]));
    assert!(!sandbox.path().join("home").exists());
    let hostile = "Bob'); DROP TABLE profiles;--:name=é.lua";
    sandbox.run("profiles add Ada --symbol 0").succeeds();
    sandbox.run(&format!("profiles add \"{hostile}\" --symbol 猫")).succeeds();
    sandbox.run("profiles add ADA").exits(2).complains(&["already"]);
    sandbox.run("profiles add Cy --symbol XO").exits(2).complains(&["one visible character"]);
    sandbox.run("profiles add 'C\u{1b}y'").exits(2).complains(&["control character"]);
    sandbox
        .run_with_input(&format!("play -p @ada -p \"@{hostile}\""), WIN)
        .succeeds()
        .prints(&["Ada (O) wins", "猫"]);
    sandbox.run("profiles rename ada Eve").succeeds();
    sandbox.run("play -p @Ada").exits(2).complains(&["no profile"]);
    sandbox.run("play -p @Eve -p human:profile=eve").exits(2).complains(&["two seats"]);
    sandbox.run("profiles").prints(&["1- Nick name: Eve, experience level: 1, symbol: O, wins: 1"]);
    sandbox.run("profiles remove Eve").succeeds();
    let left = sandbox.json("profiles");
    assert_eq!(
        (left.as_array().unwrap().len(), &left[0]["nickname"], &left[0]["record"][0]["losses"]),
        (1, &json!(hostile), &json!(1))
    );
}

#[test]
fn the_later_of_two_equal_symbols_is_changed_and_json_keeps_the_marks() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada --symbol O").succeeds();
    sandbox.run("profiles add Bob --symbol O").succeeds();
    sandbox
        .run("play -p @Ada -p @Bob")
        .succeeds()
        .prints(&["Ada (O) and Bob (X)", "O is taken, so Bob plays X"]);
    let run = sandbox.run("play -p @Ada -p @Bob --moves 1,1 --json").succeeds();
    assert_eq!(run.events("turn")[0]["position"]["marks"], json!({"1,1": "X"}));
}
