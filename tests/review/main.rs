//! `review`, `puzzle`, `solve --exact`, and what the plain game offers after a game.

mod puzzles;
#[path = "../support/mod.rs"]
mod support;

use serde_json::{Value, json};
use support::Sandbox;

#[test]
fn every_move_has_the_values_that_solve_gives_and_a_mistake_has_a_better_one() {
    let mut mistakes = 0;
    for variant in ["3x3", "misere", "wild", "morris", "3x3 --set per_turn=[1,2] --set size=4x3"] {
        let (sandbox, mut played) = (Sandbox::new(), String::new());
        sandbox
            .run(&format!(
                "arena {variant} random random --games 2 --jobs 1 --seed 3 --out games.jsonl"
            ))
            .succeeds();
        for judged in sandbox.json("review games.jsonl --time 60")["moves"].as_array().unwrap() {
            let solved = sandbox.json(&format!("solve {variant} --moves '{played}' --all"));
            let value_of = |field: &str| &solved["moves"][judged[field].as_str().unwrap()];
            assert_eq!(
                [&judged["before"], &judged["after"], &judged["seat"]],
                [&solved["value"], value_of("move"), &solved["seat"]]
            );
            assert_eq!(judged["mistake"], judged["before"] != judged["after"]);
            if judged["mistake"] == true {
                assert_eq!(value_of("better"), &judged["before"]);
                mistakes += 1;
            }
            played += &format!(" {}", judged["move"].as_str().unwrap());
        }
    }
    assert!(mistakes > 5);
}

#[test]
fn a_guess_is_never_a_value_or_a_mistake() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input("play gomoku -p human -p human", "h8\na1\n").succeeds();
    let first = &sandbox.json("review --game 1 --time 1")["moves"][0];
    assert_eq!(
        json!([first["before"], first["mistake"], first["better"]]),
        json!(["unknown", false, null])
    );
    assert!(first["guess"].is_object());
    sandbox.run_with_input("play 4d -p human -p human -p human", "1,1,1,1\nresign\n").succeeds();
    sandbox.run("review").succeeds().prints(&["Only a game of two seats"]);
}

#[test]
fn ignoring_an_open_three_is_pointed_out() {
    let sandbox = Sandbox::new();
    let moves = "h8 h9 i8 i9 j8 a5 k8 l8 g8 ".replace(' ', "\n");
    sandbox.run_with_input("play gomoku -p human -p human", moves).succeeds();
    let blunder = &sandbox.json("review --time 3")["moves"][5];
    assert_eq!(json!([blunder["after"], blunder["guess"]["doubtful"]]), json!(["loss", true]));
}

#[test]
fn the_plain_game_leads_to_its_review_and_on_to_the_menu() {
    let input = "1,1\n0,1\n0,0\n2,2\n2,0\n1,0\n0,2\nreview\ngames\n1\n";
    let run = Sandbox::new().run_with_input("play -p human -p human", input).succeeds();
    assert_eq!(run.stdout.matches("2. 0,1?? by human 2 (O) turns a draw into a loss").count(), 2);
}

#[test]
fn exact_lengths_count_both_seats_and_are_null_only_for_a_draw() {
    let sandbox = Sandbox::new();
    let solved = sandbox.json("solve 3x3 --moves '0,0 1,0 0,1 1,1' --exact --all");
    assert_eq!(json!([solved["length"], solved["move"]]), json!([1, "0,2"]));
    assert_eq!(solved["lengths"], json!({"0,2": 1, "1,2": null, "2,0": 2, "2,1": 2, "2,2": 2}));
    assert_eq!(sandbox.json("solve 3x3 --exact").get("length"), Some(&Value::Null));
    assert_eq!(sandbox.json("solve 3x3 --moves '0,0 1,0 0,1 1,1 0,2' --exact")["length"], 0);
    assert_eq!(sandbox.json("solve gomoku --moves 'h8 a1 i8 b3 j8 c5' --exact")["length"], 3);
    assert_eq!(sandbox.json("solve connect4 --nodes 100 --exact")["length"], "unknown");
    assert!(sandbox.json("solve 3x3").get("length").is_none());
}

#[test]
fn redo_brings_back_a_bots_reply_until_another_move_is_made() {
    let commands = ["move", "undo", "redo", "redo", "undo", "move", "redo"];
    let input =
        commands.map(|name| json!({"command": name, "move": "4"}).to_string() + "\n").concat();
    let run =
        Sandbox::new().run_with_input("play connect4 -p human -p random --json", input).succeeds();
    let moved = run.events("moved");
    assert_eq!((moved.len(), &moved[..2]), (6, &moved[2..4]));
    assert_eq!(run.events("rejected").len(), 2);
}

#[test]
fn a_bot_agrees_to_a_draw_only_when_nobody_can_win() {
    let draw = |moves| {
        Sandbox::new()
            .run_with_input(&format!("play -p easy -p human --moves '{moves}'"), "draw\n")
            .succeeds()
    };
    draw("0,0 0,1 0,2 1,1 1,0 2,0 2,1").prints(&["Nobody can win any more", "by agreement"]);
    assert!(!draw("0,0 1,1 2,2 0,1 2,1").prints(&["does not agree"]).stdout.contains("Nobody can"));
}

#[test]
fn a_bots_name_is_asked_about_and_ultimate_names_the_boards_that_are_won() {
    let sandbox = Sandbox::new();
    let run = sandbox.run_with_input("play 4d", "Ada\nhard\ny\neasy\nn\n\n1,1,1,1\n").succeeds();
    run.prints(&["Did you mean the bot `hard`?", "hard (O) plays", "easy (A), your move"]);
    sandbox
        .run("show ultimate --moves '1,1,2,1 2,1,1,1 1,1,3,1 3,1,1,1 1,1,1,1'")
        .succeeds()
        .prints(&["X has won x=1 y=1."]);
}

#[test]
fn skill_ten_is_best_and_higher_steps_beat_lower_ones() {
    let sandbox = Sandbox::new();
    let think = |bot| {
        sandbox.json(&format!("think gomoku {bot} --moves 'h8 i9' --nodes 500 --seed 1"))["score"]
            .clone()
    };
    assert_eq!(think("best:skill=10"), think("best"));
    for variant in ["connect4", "ultimate"] {
        let report =
            sandbox.json(&format!("arena {variant} best:skill=5 best:skill=1 --games 20 --seed 1"));
        assert_eq!(report["players"][0]["name"], "best:skill=5");
        assert!(report["players"][0]["score"].as_f64().unwrap() > 0.7);
    }
    for file in std::fs::read_dir(format!("{}/config/variants", support::REPOSITORY)).unwrap() {
        let play = format!(
            "play '{}' -p best:skill=1 -p best:skill=4 --json",
            file.unwrap().path().display()
        );
        assert_ne!(
            sandbox.run(&format!("{play} --seed 1 --time 0.02")).succeeds().events("ended")[0]["reason"],
            "forfeit"
        );
    }
    sandbox.run("think 3x3 best:skill=11").exits(2).complains(&["skill", "10"]);
}
