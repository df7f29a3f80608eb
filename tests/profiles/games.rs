use serde_json::{Value, json};

use crate::support::Sandbox;
use crate::{ADA_FIRST, DRAW, WIN, standing, with_ada};

const FIVE: &str = "rules = \"grid\"\n[options]\nsize = [5, 5]\nline = 3\n";

#[test]
fn an_unfinished_game_is_resumed_once_from_any_folder_whatever_became_of_its_variant() {
    let sandbox = with_ada();
    sandbox.write("five.toml", FIVE);
    sandbox.write("bot.toml", "strategy = \"random\"\n");
    let first = sandbox
        .run_with_input(
            "play five.toml -p bot.toml -p @Ada --moves 5,5 --json",
            "{\"command\": \"move\", \"move\": \"1,1\"}\n",
        )
        .succeeds();
    sandbox.write("five.toml", "spoilt");
    let output = sandbox.command("play --resume --json").current_dir("/").output().unwrap();
    let turn: Value =
        serde_json::from_str(String::from_utf8(output.stdout).unwrap().lines().nth(1).unwrap())
            .unwrap();
    assert_eq!(turn, *first.events("turn").last().unwrap());
    sandbox.run_with_input("play --resume", "resign\n").succeeds().prints(&["Ada (X) resigns"]);
    assert_eq!(standing(&sandbox), [1, 0, 0, 0], "a set-up game does not count");
    sandbox.run("play --resume").exits(2).complains(&["no unfinished game"]);
}

#[test]
fn a_resumed_game_keeps_its_rotated_seats() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input("play -p random", "resign\ny\n").succeeds();
    assert_eq!(
        sandbox.run("play --resume --json").succeeds().events("started")[0]["players"],
        json!(["random", "human"])
    );
}

#[test]
fn replay_shows_the_last_game_with_a_human() {
    let sandbox = with_ada();
    sandbox.run("replay").exits(2).complains(&["no game"]);
    sandbox.run_with_input(ADA_FIRST, format!("{DRAW}{WIN}")).succeeds();
    sandbox.run("play -p random -p random").succeeds();
    sandbox.run("replay").succeeds().prints(&[
        "1. Ada (X) plays 0,0.",
        "5. Ada (X) plays 0,2.",
        "Ada (X) wins with the line",
    ]);
}

#[test]
fn a_record_file_has_each_game_and_outlives_its_variant() {
    let sandbox = Sandbox::new();
    sandbox.write("five.toml", FIVE);
    sandbox
        .run_with_input(
            "play five.toml -p human -p human --record games.jsonl",
            "1,1\n5,5\n2,2\n5,4\n3,3\n",
        )
        .succeeds();
    sandbox.run("play -p random -p random --record games.jsonl").succeeds();
    sandbox.write("five.toml", "spoilt");
    let lines: Vec<Value> = sandbox
        .read("games.jsonl")
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect();
    let games: Vec<_> = lines.iter().filter(|line| line["moves"].is_array()).collect();
    assert_eq!(
        (games.len(), &games[0]["players"], &games[0]["winners"]),
        (2, &json!(["human", "human 2"]), &json!([1]))
    );
    assert_eq!(
        sandbox.json("replay games.jsonl --game 1")["positions"][5]["outcome"]["line"],
        json!(["1,1", "2,2", "3,3"])
    );
    assert_eq!(sandbox.json("replay games.jsonl")["moves"], games[1]["moves"]);
    sandbox.run("replay games.jsonl --game 3").exits(2).complains(&["1 to 2"]);
    sandbox.run("play --record five.toml").exits(2).complains(&["not a record file"]);
    assert_eq!(sandbox.read("five.toml"), "spoilt");
}

#[test]
fn a_game_that_was_over_before_it_began_counts_for_nobody() {
    let sandbox = with_ada();
    sandbox
        .run_with_input(&format!("{ADA_FIRST} --moves '1,0 0,0 1,1 0,1 1,2'"), "y\n")
        .succeeds()
        .prints(&["wins", "your move"]);
    assert_eq!(standing(&sandbox), [1, 0, 0, 0]);
}

#[test]
fn a_game_whose_bot_has_gone_goes_on_with_other_players_and_its_record() {
    let sandbox = Sandbox::new();
    let bot = sandbox.write("gone.toml", "strategy = \"random\"\n");
    sandbox
        .run_with_input("play -p gone.toml --record games.jsonl", "1,1\n")
        .succeeds()
        .prints(&["--resume"]);
    std::fs::remove_file(bot).unwrap();
    sandbox.run("play --resume").exits(2).complains(&[
        "unfinished game",
        "gone.toml",
        "-p for every seat",
    ]);
    sandbox.run_with_input("play --resume -p human -p easy", "resign\n").succeeds();
    assert_eq!(sandbox.json("replay games.jsonl")["players"], json!(["human", "easy"]));
}

#[test]
fn a_profile_joins_at_the_prompt_for_names_and_may_look_like_an_empty_cell() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Dot --symbol .").succeeds();
    sandbox.run_with_input("play 4d", "@Dog\n@dot\nBob\n\n1,1,1,1\n").succeeds().prints(&[
        "did you mean `Dot`?",
        "Dot (.) and Bob (O)",
        "(.) _  _",
    ]);
}
