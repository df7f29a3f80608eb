//! The options of `grid`, and the stock variants that use them, through the program.

mod support;

use serde_json::{Value, json};
use support::Sandbox;

fn winners(variant: &str, moves: &str) -> Value {
    Sandbox::new().json(&format!("show {variant} --moves '{moves}'"))["outcome"]["winners"].clone()
}

#[test]
fn the_verdicts_of_renju() {
    for (moves, expected, reason) in [
        ("f8 a1 g8 a3 h6 a5 h7 a15 h8", json!([2]), "two open threes"),
        ("e8 a1 g8 a3 i8 a5 k8 a15 h8", json!([2]), "two fours"),
        ("e8 a1 f8 a3 g8 a5 i8 a15 j8 c15 h8", json!([2]), "six or more"),
        ("f8 d8 g8 j8 h6 a1 h7 a3 h8", json!(null), "is to move"),
        ("e8 g12 f8 a1 h6 a3 h7 a5 g9 a15 g10 c15 g11 e15 h8", json!(null), "is to move"),
        ("e8 d8 f8 a1 g8 a3 h6 a5 h7 a15 h8", json!(null), "is to move"),
        (
            "d8 c8 e8 a1 f8 a3 g8 a5 h5 a15 h6 c15 h7 e15 i9 o15 j10 o13 k11 o1 h8",
            json!([1]),
            "wins with the line",
        ),
        ("a1 e8 a3 f8 a5 g8 a15 i8 c15 j8 e15 h8", json!([2]), "wins with the line"),
    ] {
        assert_eq!(winners("renju", moves), expected, "{moves}");
        Sandbox::new().run(&format!("show renju --moves '{moves}'")).prints(&[reason]);
    }
}

#[test]
fn a_bot_whose_only_block_is_forbidden_still_moves() {
    let (sandbox, moves) = (Sandbox::new(), "--moves 'f8 g9 g8 f10 h6 e11 h7 d12 c13 a1'");
    assert_eq!(sandbox.json(&format!("show renju {moves}"))["forbidden"], json!(["h8"]));
    for bot in ["easy", "medium", "hard", "best", "solver", "win-or-block"] {
        assert!(
            sandbox.json(&format!("think renju {bot} {moves} --nodes 300"))["move"].is_string()
        );
    }
}

#[test]
fn in_caro_an_edge_or_a_blocked_cell_shuts_no_line() {
    assert_eq!(winners("caro", "b8 a8 c8 g8 d8 a1 e8 a3 f8"), json!(null));
    assert_eq!(winners("caro", "a8 f8 b8 a1 c8 a3 d8 a5 e8"), json!([1]));
    assert_eq!(winners("caro --set blocked=a8", "b8 g8 c8 a1 d8 a3 e8 a5 f8"), json!([1]));
}

#[test]
fn a_search_does_not_count_on_a_line_that_the_rules_do_not() {
    for moves in ["d8 c8 e8 o15 f8 a15 g8 o1 i8 a1", "d8 c8 e8 i8 f8 a15 g8 o1"] {
        let answer =
            Sandbox::new().json(&format!("think caro hard --moves '{moves}' --seed 1 --time 60"));
        assert_ne!(answer["move"], "h8", "{moves}");
    }
}

#[test]
fn more_seats_are_not_suggested_where_the_options_forbid_them() {
    let run = Sandbox::new().run("show renju --seats 3").exits(2);
    assert_eq!(run.stderr, "error: renju is for 2 players, not 3\n");
}

#[test]
fn a_mark_vanishes_before_lines_are_judged() {
    assert_eq!(winners("vanishing", "1,1 1,2 2,1 2,2 3,3 1,3 3,1"), json!(null));
    let position = Sandbox::new().json("show vanishing --moves '1,1 1,2 2,1 2,2 3,3 1,3'");
    assert_eq!(position["vanishing"], json!(["1,1"]));
}

#[test]
fn a_swap_gives_the_marks_to_the_second_seat_once() {
    let (sandbox, show) = (Sandbox::new(), "show 3x3 --set swap=true --moves");
    let position = sandbox.json(&format!("{show} '1,1 SWAP'"));
    assert_eq!(json!([position["marks"], position["turn"]]), json!([{"1,1": "O"}, 1]));
    for moves in ["swap", "1,1 swap swap", "1,1 swap 0,0 swap", "1,1 0,0 0,1 swap"] {
        sandbox.run(&format!("{show} '{moves}'")).exits(2).complains(&["only seat 2 may swap"]);
    }
}

#[test]
fn the_solver_settles_them() {
    for (variant, value) in [
        ("vanishing", "win"),
        ("3x3 --set maker_breaker=true", "win"),
        ("4x4 --set size=4x3 --set line=3 --set swap=true", "loss"),
        ("3x3 --set per_turn=[1,2]", "win"),
    ] {
        assert_eq!(Sandbox::new().json(&format!("solve {variant}"))["value"], value, "{variant}");
    }
}

#[test]
fn they_play_as_the_scripts_of_the_same_games_do() {
    let sandbox = Sandbox::new();
    for (name, flags) in [("vanishing", "8"), ("connect6", "4 --set size=6x2")] {
        let script = format!("'{}/examples/{name}.toml'", support::REPOSITORY);
        let [native, scripted] =
            [name, &script].map(|it| sandbox.json(&format!("perft {it} {flags}")));
        assert_eq!(native["counts"], scripted["counts"]);
    }
}

#[test]
fn a_combination_that_makes_no_sense_is_refused_at_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "odd.toml",
        "rules = \"grid\"\n[options]\nsize = [4, 4]\ngravity = true\nkeep = 4\n",
    );
    sandbox
        .run("show odd.toml")
        .exits(2)
        .complains(&["odd.toml:5", "`keep` cannot be combined with `gravity`"]);
    sandbox
        .run("show 3x3 --set per_turn=[]")
        .exits(2)
        .complains(&["--set per_turn=[]: `per_turn` needs"]);
}

#[test]
fn each_option_is_put_in_words_and_works_in_every_command() {
    for (option, words) in [
        ("per_turn=[2,1,2]", "The first turn places 2 marks, the next 1, and each later one 2."),
        ("keep=3", "at most 3 marks"),
        ("swap=true", "may play swap"),
        ("caro=true", "mark at each end"),
        ("maker_breaker=true", "wins for the second player"),
        ("count_lines=true", "the most lines win"),
    ] {
        let (sandbox, variant) = (Sandbox::new(), format!("3x3 --set {option}"));
        let shown = sandbox.run(&format!("show {variant}")).succeeds().stdout.replace('\n', " ");
        support::assert_has(&shown, &[words]);
        let bots = "medium hard best alpha-beta --nodes 200 --games 2 --seed 1 --out games.jsonl";
        let players = &sandbox.json(&format!("arena {variant} {bots}"))["players"];
        assert!(players.as_array().unwrap().iter().all(|it| it["forfeits"] == 0), "{players}");
        sandbox.run("replay games.jsonl").succeeds();
        sandbox.run("export games.jsonl --to svg").succeeds();
        sandbox.run(&format!("check {variant}")).succeeds();
        sandbox.run(&format!("train {variant} matchboxes --games 10")).succeeds();
    }
}

#[test]
fn a_bot_reads_what_the_options_add_and_steps_round_the_edge() {
    let options = "--set wrap=true --set keep=3 --set per_turn=[1,2] --moves '0,0 0,1 0,2 1,1'";
    let code = "game:variable('marks_left'), table.concat(game:variable('ages'))";
    Sandbox::new().run_with_input(&format!("repl 3x3 {options}"), code).prints(&["1", "221010000"]);
    Sandbox::new()
        .run_with_input(&format!("repl 3x3 {options}"), "game:step(3, { 1, 0 }) == 1")
        .prints(&["true"]);
}
