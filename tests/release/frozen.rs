//! What each release stored and loaded. Every later one must pass with these files unchanged.

use serde_json::json;

use crate::WIN;
use crate::support::live::Live;
use crate::support::{REPOSITORY, Sandbox};

/// A copy of the files of release 0.1, with its settings and its database in the home folder.
fn first_release() -> Sandbox {
    let sandbox = Sandbox::new();
    let copy = format!("cp -R '{REPOSITORY}/tests/release/frozen/0.1/.' . && mkdir home");
    sandbox.shell(&format!("{copy} && mv noughts.db noughts.toml home")).succeeds();
    sandbox
}

#[test]
fn the_database_has_its_profiles_and_games() {
    let sandbox = first_release();
    let profiles = sandbox.json("profiles");
    let standing = |index: usize| {
        ["nickname", "symbol", "level", "games", "points", "streak"].map(|it| &profiles[index][it])
    };
    assert_eq!(json!(standing(0)), json!(["Ada", "X", 2, 6, 6, 6]));
    assert_eq!(json!(standing(1)), json!(["Zoë", "★", 1, 6, 0, 0]));
    sandbox.run("profiles").succeeds().prints(&["3x3", "rules"]);
    sandbox.shell("rm rules.lua rules.toml").succeeds();
    assert_eq!(sandbox.json("replay")["moves"][1], "B@2,2");
    let resumed = &sandbox.run("play --resume --json").succeeds().events("turn")[0];
    assert_eq!(resumed["position"]["marks"].as_object().unwrap().len(), 2);
    sandbox.run_with_input("play -p @Ada -p human", WIN).succeeds();
    assert_eq!(sandbox.json("profiles")[0]["points"], 7);
}

#[test]
fn a_database_with_left_set_up_and_handed_over_games_keeps_them() {
    let sandbox = Sandbox::new();
    let file = format!("{REPOSITORY}/tests/release/frozen/0.1-library/noughts.db");
    sandbox.write("home/noughts.db", std::fs::read(file).unwrap());
    let resume = |input| sandbox.run_with_input("play --resume", input).succeeds();
    assert_eq!(sandbox.json("profiles")[0]["streak"], 0);
    resume("0,2\n").prints(&["with 3 wins in a row"]);
    resume("0,2\n").prints(&["does not count"]);
    resume("resign\n").prints(&["medium for human (X)"]);
}

#[test]
fn the_record_file_is_reported_replayed_and_added_to() {
    let sandbox = first_release();
    let report = sandbox.json("report games.jsonl --variant rules");
    assert_eq!(
        json!([report["games"], report["wins_by_seat"], report["draws"]]),
        json!([6, [3, 3], 0])
    );
    for game in 1..=11 {
        let run = sandbox.run(&format!("replay games.jsonl --game {game} --json")).succeeds();
        assert_eq!(run.stderr, "");
    }
    let before = sandbox.read("games.jsonl");
    sandbox.run_with_input("play -p human -p human --record games.jsonl", WIN).succeeds();
    assert!(sandbox.read("games.jsonl").starts_with(&before));
    assert_eq!(sandbox.json("report games.jsonl --variant 3x3")["games"], 6);
}

#[test]
fn a_tournament_resumes_though_its_stock_rules_now_declare_symmetries() {
    let sandbox = Sandbox::new();
    let file = format!("{REPOSITORY}/tests/release/frozen/0.1-notakto/games.jsonl");
    sandbox.write("games.jsonl", std::fs::read(file).unwrap());
    let bots = "random win-or-block --nodes 10";
    sandbox.run(&format!("arena notakto {bots} --games 6 --out games.jsonl")).succeeds();
    assert_eq!(sandbox.read("games.jsonl").matches("\"moves\"").count(), 6);
    assert_eq!(sandbox.json("report games.jsonl")["games"], 6);
}

#[test]
fn the_lua_bot_finds_every_call_as_it_was() {
    let sandbox = first_release();
    let run = sandbox.run("think 3x3 bot.toml --moves '0,0 1,0 0,1 1,1' --json").succeeds();
    assert_eq!(run.complains(&["all is well"]).json_lines()[0]["move"], "0,2");
    sandbox.run("think 4x4 bot.toml").exits(2).complains(&["only 3x3"]);
}

#[test]
fn the_rules_script_and_the_variant_are_the_same_games() {
    let sandbox = first_release();
    assert_eq!(sandbox.json("perft rules.toml 4")["counts"], json!([15, 205, 2368, 22420]));
    assert_eq!(
        sandbox.json("perft variant.toml 7 --seats 3")["counts"],
        json!([5, 25, 125, 624, 3100, 15260, 74060])
    );
    let end = sandbox.json("show rules.toml --moves 'pass A@1,2 1,2-2,2 A@2,1 A@2,3'");
    assert_eq!(
        end["outcome"],
        json!({"winners": [2], "reason": "rules", "line": ["2,1", "2,2", "2,3"]})
    );
    sandbox.run("check rules.toml variant.toml --games 10").succeeds();
}

#[test]
fn the_c_plugins_load_when_built_with_the_header_of_their_day() {
    let sandbox = first_release();
    sandbox
        .shell("for it in rules strategy; do cc -shared -fPIC -o $it.so $it.c || exit; done")
        .succeeds();
    sandbox.write("sample.toml", "rules = 'sample'");
    assert_eq!(sandbox.json("perft sample.toml 9 --plugin rules.so")["counts"][8], 127_872);
    sandbox.run("check rules.so strategy.so --games 10").succeeds();
    let moves = "--moves '0,0 1,0 0,1 1,1'";
    assert_eq!(sandbox.json(&format!("think 3x3 strategy.so {moves}"))["move"], "0,2");
}

#[test]
fn records_with_the_options_of_grid_a_book_and_imported_results_keep_their_meaning() {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp '{REPOSITORY}'/tests/release/frozen/0.1-formats/* .")).succeeds();
    for game in 1..=8 {
        let run = sandbox.run(&format!("replay options.jsonl --game {game} --json")).succeeds();
        assert_eq!(run.stderr, "");
    }
    let report = sandbox.json("report imported.jsonl");
    let counts = ["games", "wins_by_seat", "draws", "unknown_games"].map(|key| &report[key]);
    assert_eq!(json!(counts), json!([3, [1, 1], 1, 1]));
    let arena = "arena connect4 random --book book.txt --out book.jsonl";
    sandbox.run(arena).succeeds().complains(&["0 to play"]);
}

#[test]
fn clocks_new_reasons_and_a_hosted_game_keep_their_meaning() {
    let sandbox = Sandbox::new();
    let copy = format!("cp '{REPOSITORY}'/tests/release/frozen/0.1-network/* .");
    sandbox.shell(&format!("{copy} && mkdir home && mv noughts.db home")).succeeds();
    for (game, words) in (1..).zip(["ran out of time", "by agreement", "has left the game"]) {
        sandbox.run(&format!("replay games.jsonl --game {game}")).succeeds().prints(&[words]);
    }
    let arena = "arena 3x3 random easy --clock 1+0 --games 4 --seed 1 --out arena.jsonl";
    assert_eq!(sandbox.json(arena)["games"], 4);

    let address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let host = Live::start(&sandbox, &format!("host --resume --json --listen {address}"));
    let token = "PUgKvVnUHeQ5rSL9Cl9KRO";
    assert_eq!(host.event("listening")["seats"]["2"], format!("https://example.org/games/{token}"));
    let guest = Live::start(&sandbox, &format!("join http://{address}/{token} --json"));
    assert_eq!(guest.event("started")["moves"], json!(["1,1", "0,0"]));
    assert!(guest.event("turn")["clocks"][1].as_f64().unwrap() > 604.0);
}

#[test]
fn schema_2_has_its_numbers_ratings_puzzles_and_the_menus_answers() {
    let sandbox = Sandbox::new();
    let file = format!("{REPOSITORY}/tests/release/frozen/0.1-schema-2/noughts.db");
    sandbox.write("home/noughts.db", std::fs::read(file).unwrap());
    let (profile, games) = (&sandbox.json("profiles")[0], sandbox.json("games"));
    assert_eq!(profile["ratings"]["connect4"], json!({"rating": 1014, "deviation": 306}));
    assert_eq!(profile["puzzles"], json!({"3x3": {"solved": 1, "tried": 1}}));
    assert_eq!(json!([games[0]["finished"], games[2]["number"]]), json!([false, 3]));
    assert_eq!(sandbox.json("replay")["variant"], "connect4");
    sandbox.run("play --resume --game 1").succeeds().prints(&["Ada (X), your move"]);
    sandbox.run("").succeeds().prints(&["Your choice [1]"]);
}
