//! Who plays whom, and what the results say.

use std::collections::BTreeMap;
use std::io::Read;

use serde_json::{Value, json};

use crate::support::{BINARY, Sandbox, assert_has};
use crate::{FIRST, LAST, games, played, player};

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn interval(samples: &[f64]) -> f64 {
    let count = samples.len() as f64;
    let mean = samples.iter().sum::<f64>() / count;
    let error =
        (samples.iter().map(|score| (score - mean).powi(2)).sum::<f64>() / count / count).sqrt();
    let elo = |score: f64| -400.0 * (1.0 / score - 1.0).log10();
    (elo(mean + 1.959964 * error) - elo(mean - 1.959964 * error)) / 2.0
}

fn score_of(name: &str, game: &Value) -> f64 {
    let winner = game["winners"][0].as_u64().map(|seat| &game["players"][seat as usize - 1]);
    winner.map_or(0.5, |winner| f64::from(winner == name))
}

#[test]
fn a_round_robin_agrees_with_its_records() {
    let sandbox = Sandbox::new();
    let standings =
        sandbox.json("arena 3x3 random easy mcts:nodes=20 --games 29 --seed 1 --out g.jsonl");
    let games = games(&sandbox, "g.jsonl");
    assert_eq!((games.len(), &standings["games"]), (90, &json!(90)));
    for name in ["random", "easy", "mcts:nodes=20"] {
        let own = |game: &&Value| game["players"].as_array().unwrap().contains(&json!(name));
        let scores: Vec<_> = games.iter().filter(own).map(|game| score_of(name, game)).collect();
        let count = |wanted| scores.iter().filter(|&&score| score == wanted).count();
        let row = player(&standings, name);
        assert_eq!(
            json!([row["wins"], row["draws"], row["losses"]]),
            json!([count(1.0), count(0.5), count(0.0)])
        );
        assert!((number(&row["error"]) - interval(&scores)).abs() < 1e-3, "{row}");
        assert_eq!(games.iter().filter(|game| game["players"][0] == name).count(), 30);
    }
    let won_by = |seat| games.iter().filter(|game| game["winners"] == json!([seat])).count();
    assert_eq!(standings["wins_by_seat"], json!([won_by(1), won_by(2)]));
    assert_eq!(
        player(&standings, "easy")["against"]["random"]["wins"],
        player(&standings, "random")["against"]["easy"]["losses"]
    );
    assert_eq!(sandbox.json("report g.jsonl"), standings);
    sandbox.run("report g.jsonl").succeeds().prints(&[
        "time/move",
        "95% interval",
        "├",
        "●",
        "wins-draws-losses",
        "The first seat scores",
    ]);
}

#[test]
fn an_opening_is_played_from_both_seats_and_its_games_are_one_sample() {
    let sandbox = Sandbox::new();
    let standings = sandbox
        .json("arena 3x3 random easy --openings 3 --games 60 --seed 2 --jobs 1 --out g.jsonl");
    let games = games(&sandbox, "g.jsonl");
    let opening = |game: &Value| game["moves"].as_array().unwrap()[..3].to_vec();
    let pair_score = |pair: &[Value]| {
        assert_eq!(opening(&pair[0]), opening(&pair[1]));
        assert_eq!(pair[0]["players"][0], pair[1]["players"][1]);
        (score_of("easy", &pair[0]) + score_of("easy", &pair[1])) / 2.0
    };
    let pairs: Vec<_> = games.chunks(2).map(pair_score).collect();
    assert_ne!(opening(&games[0]), opening(&games[2]));
    assert!((number(&player(&standings, "easy")["error"]) - interval(&pairs)).abs() < 1e-3);
}

#[test]
fn with_three_seats_each_meets_copies_of_the_other_in_every_seat() {
    let sandbox = Sandbox::new();
    let standings =
        sandbox.json("arena 4d random:name=a random:name=b --seats 3 --games 7 --out g.jsonl");
    let mut seatings = BTreeMap::new();
    for game in games(&sandbox, "g.jsonl") {
        let names = game["players"].as_array().unwrap().iter().map(|name| name.as_str().unwrap());
        *seatings.entry(names.collect::<String>()).or_insert(0) += 1;
    }
    assert_eq!(
        json!(seatings),
        json!({"abb": 2, "bab": 2, "bba": 2, "baa": 2, "aba": 2, "aab": 2})
    );
    assert_eq!(player(&standings, "a")["wins"], player(&standings, "b")["losses"]);
}

#[test]
fn the_games_are_the_same_for_any_jobs_and_every_entrant_has_the_same_luck() {
    let sandbox = Sandbox::new();
    let arena = "arena connect4 mcts:name=a mcts:name=b --against random --nodes 20 --openings 2 --games 10 --seed 3";
    sandbox.run(&format!("{arena} --jobs 1 --out one.jsonl")).succeeds();
    sandbox.run(&format!("{arena} --jobs 5 --out five.jsonl")).succeeds();
    let all = played(&sandbox, "one.jsonl");
    assert_eq!(all, played(&sandbox, "five.jsonl"));
    let of = |name: &str| {
        all.iter()
            .filter(|game| game.contains(name))
            .map(|game| game.replace(name, ""))
            .collect::<Vec<_>>()
    };
    assert_eq!((of("\"a\"").len(), of("\"a\"")), (10, of("\"b\"")));
}

#[test]
fn lopsided_results_are_never_nan_or_infinite() {
    let sandbox = Sandbox::new();
    sandbox.write("broken.lua", "error('no')");
    for bots in ["random broken.lua", "minimax minimax"] {
        let arena = format!("arena 3x3 {bots} --games 6 --seed 1");
        let text = sandbox.run(&arena).succeeds().prints(&["not enough games"]).stdout;
        assert!(!text.contains("NaN") && !text.contains("inf"), "{text}");
        assert!(sandbox.json(&arena)["players"][0]["error"].is_null());
    }
    sandbox.write("empty.jsonl", "");
    sandbox.run("report empty.jsonl").succeeds().prints(&["not enough games"]);
}

#[test]
fn repeats_of_one_game_are_no_evidence() {
    let sandbox = Sandbox::new();
    sandbox.write("first.lua", FIRST);
    sandbox.write("last.lua", LAST);
    sandbox
        .run("arena 3x3 first.lua last.lua --out g.jsonl")
        .succeeds()
        .prints(&["2 distinct games", "--openings"]);
    let standings = sandbox.json("report g.jsonl");
    assert_eq!(
        (&standings["distinct"], &standings["players"][0]["error"]),
        (&json!(2), &Value::Null)
    );
    sandbox
        .run("arena 4x4 first.lua last.lua random --games 6")
        .succeeds()
        .prints(&["In 1 pairing", "--openings"]);
    let test = &sandbox.json("arena 3x3 first.lua last.lua --sprt 0,300 --games 40")["sprt"];
    assert!(number(&test["llr"]) < -3.0 && test["accepted"].is_null(), "{test}");
}

#[test]
fn a_sequential_test_stops_at_the_same_game_for_any_jobs_and_stays_stopped() {
    let sandbox = Sandbox::new();
    let arena = "arena 3x3 easy random --sprt 0,50 --games 100000 --seed 4";
    let standings = sandbox.json(&format!("{arena} --jobs 6 --out six.jsonl"));
    assert_eq!(standings["sprt"]["accepted"], "H1");
    assert!(number(&standings["games"]) < 200.0);
    sandbox.run(&format!("{arena} --jobs 1 --out one.jsonl")).succeeds().prints(&["H1 accepted"]);
    assert_eq!(played(&sandbox, "one.jsonl"), played(&sandbox, "six.jsonl"));
    assert_eq!(sandbox.json(&format!("{arena} --out six.jsonl")), standings);
    assert_eq!(sandbox.json("report six.jsonl"), standings);
    let reversed =
        sandbox.json("arena 3x3 random easy --sprt -10,10 --games 100000 --openings 2 --seed 4");
    assert_eq!(reversed["sprt"]["accepted"], "H0");
}

#[test]
fn self_play_tells_how_fair_a_game_is() {
    let sandbox = Sandbox::new();
    let standings = sandbox.json("arena 3x3 random --games 4001 --seed 5");
    // Random play wins 737 in 1,260 games for the first seat, and draws 160.
    assert!((number(&standings["wins_by_seat"][0]) / 4001.0 - 0.585).abs() < 0.03);
    assert!((number(&standings["draws"]) / 4001.0 - 0.127).abs() < 0.02);
    let lengths = standings["lengths"].as_object().unwrap();
    assert_eq!(lengths.keys().collect::<Vec<_>>(), ["5", "6", "7", "8", "9"]);
    assert_eq!(lengths.values().map(number).sum::<f64>(), 4001.0);
    sandbox.run("arena gomoku random --games 50").succeeds().prints(&[
        "seat 2 wins",
        "Lengths of games",
        " to ",
        "█",
    ]);
}

#[test]
fn bad_input_is_refused_before_any_game() {
    let sandbox = Sandbox::new();
    for (arguments, complaint) in [
        ("random class/nobody.lua", "class/nobody.lua"),
        ("random --against nobody.lua", "nobody.lua"),
        ("random human", "a bot is needed"),
        ("random mcts:nodse=5", "nodes"),
        ("random --games 0", "--games"),
        ("random --jobs 0", "--jobs"),
        ("random --openings 9", "too many"),
        ("random --shard 1/2", "--seed"),
        ("random --shard 0/2 --seed 1", "count from 1"),
        ("random --shard 3/2 --seed 1", "count from 1"),
        ("random easy --sprt 5,0", "the lower first"),
        ("random easy --sprt nan,1", "two Elo"),
        ("random easy hard --sprt 0,5", "two bots"),
        ("random --csv missing/grades.csv", "its folder does not exist"),
        ("random --csv g.jsonl", "would write over"),
    ] {
        sandbox
            .run(&format!("arena 3x3 {arguments} --out g.jsonl"))
            .exits(2)
            .complains(&[complaint]);
        assert!(!sandbox.path().join("g.jsonl").exists(), "{arguments}");
    }
}

#[test]
fn progress_shows_on_a_terminal_and_not_on_a_pipe() {
    let sandbox = Sandbox::new();
    assert_eq!(sandbox.run("arena 3x3 random easy").succeeds().stderr, "");
    let terminal =
        portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
    let mut command = portable_pty::CommandBuilder::new(BINARY);
    command.args(["arena", "3x3", "random", "--games", "1000000000"]);
    command.env("NOUGHTS_HOME", sandbox.path());
    command.env("TERM", "xterm");
    command.env_remove("RUST_LOG");
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut shown = Vec::new();
    terminal.master.try_clone_reader().unwrap().take(600).read_to_end(&mut shown).unwrap();
    child.kill().unwrap();
    assert_has(&String::from_utf8_lossy(&shown), &["/1000000000 games", " left, seed "]);
}
