//! Record files as people keep, edit and join them.

use serde_json::json;

use crate::support::{REPOSITORY, Sandbox};
use crate::{games, player};

const ARENA: &str = "arena 3x3 random easy:name=Zoë --seed 1";

#[test]
fn any_game_replays_after_its_variant_has_gone() {
    let sandbox = Sandbox::new();
    let rules = sandbox
        .write("mine.lua", std::fs::read(format!("{REPOSITORY}/scripts/rules/wild.lua")).unwrap());
    let variant = sandbox.write("mine.toml", "rules = 'mine.lua'");
    sandbox.write("broken.lua", "return { choose = function() error('oops') end }");
    sandbox.run("arena mine.toml random broken.lua --against random --games 2 --openings 1 --out g.jsonl").succeeds();
    [rules, variant].into_iter().try_for_each(std::fs::remove_file).unwrap();
    let games = games(&sandbox, "g.jsonl");
    assert_eq!(games.len(), 4);
    for (number, game) in (1..).zip(games) {
        let replayed = sandbox.json(&format!("replay g.jsonl --game {number}"));
        let end = &replayed["positions"].as_array().unwrap().last().unwrap()["outcome"];
        assert_eq!((&end["winners"], &end["reason"]), (&game["winners"], &game["reason"]));
    }
}

#[test]
fn a_file_that_an_editor_saved_reads_and_resumes_like_a_clean_one() {
    let sandbox = Sandbox::new();
    let clean = sandbox.json(&format!("{ARENA} --games 4 --out clean.jsonl"));
    let text = sandbox.read("clean.jsonl").replace("{\"players\"", "{\"rating\":5,\"players\"");
    let text =
        format!("\u{feff}{{\"note\":\"Ċਊ\"}}\n\n  {text}{{\"noughts\":\"comment\",\"version\":1}}")
            .replace('\n', " \r\n");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    for bytes in [text.clone().into_bytes(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)] {
        for length in [bytes.len(), bytes.len() - 7] {
            sandbox.write("saved.jsonl", &bytes[..length]);
            assert_eq!(sandbox.json("report saved.jsonl"), clean);
            sandbox
                .run(&format!("{ARENA} --games 6 --out saved.jsonl"))
                .succeeds()
                .complains(&["2 to play"]);
            assert_eq!(
                sandbox.run("report saved.jsonl").succeeds().prints(&["6 games", "Zoë"]).stderr,
                ""
            );
        }
    }
}

#[test]
fn what_is_no_record_or_a_newer_one_is_refused_and_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{ARENA} --games 2 --out g.jsonl")).succeeds();
    let record = sandbox.read("g.jsonl");
    for (text, complaint) in [
        ("Dear diary".to_owned(), "not a record file"),
        ("{\"name\": \"other data\"}\n{\"torn".to_owned(), "not a record file"),
        ("{\n  \"a\": 1\n}\n".to_owned(), "not a record file"),
        (record.replace("\"version\":1", "\"version\":2"), "kept:1: a newer noughts"),
        (
            format!("{record}{{\"noughts\":\"other\",\"version\":7}}\n{{\"torn"),
            "kept:5: a newer noughts",
        ),
    ] {
        sandbox.write("kept", &text);
        for command in [
            "report kept",
            &format!("{ARENA} --out kept"),
            "play -p random -p random --record kept",
        ] {
            sandbox.run(command).exits(2).complains(&[complaint]);
            assert_eq!(sandbox.read("kept"), text);
        }
    }
    sandbox
        .run(&format!("{ARENA} --out missing/g.jsonl"))
        .exits(2)
        .complains(&["its folder does not exist"]);
    sandbox.run(&format!("{ARENA} --out .")).exits(2);
}

#[test]
fn damage_is_reported_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{ARENA} --games 2 --out g.jsonl")).succeeds();
    let record = sandbox.read("g.jsonl");
    for game in [
        r#"{"players":["a","b"],"moves":[],"winners":[3],"reason":"rules"}"#,
        r#"{"players":["a","b"],"moves":[],"winners":[],"reason":"forfeit","seat":0}"#,
        r#"{"players":["a","b"],"moves":7,"winners":[],"reason":"rules"}"#,
        r#"{"players":["a","b","c"],"moves":[],"winners":[],"reason":"rules"}"#,
    ] {
        sandbox.write("bad.jsonl", format!("{record}{game}\n"));
        sandbox.run("report bad.jsonl").exits(2).complains(&["bad.jsonl:5", "remove it"]);
    }
    sandbox.write("joined.jsonl", format!("{}{record}{{oops\n", &record[..30]));
    sandbox
        .run("report joined.jsonl")
        .succeeds()
        .prints(&["3x3: 2 games"])
        .complains(&["joined.jsonl:5"]);
    let endless = std::fs::File::create(sandbox.path().join("endless")).unwrap();
    endless.set_len(65 << 20).unwrap();
    sandbox.run("report endless").exits(2).complains(&["limit of 64 MiB"]);
}

#[test]
fn a_record_can_name_no_library() {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("{ARENA} --games 2 --out g.jsonl")).succeeds();
    let library = crate::support::stock_library("grid");
    sandbox
        .write("g.jsonl", sandbox.read("g.jsonl").replace("\"grid\"", &json!(library).to_string()));
    sandbox.run("replay g.jsonl").exits(2).complains(&["there is no rules plugin"]);
}

#[test]
fn games_of_play_are_counted_by_name_and_a_copied_file_only_once() {
    let sandbox = Sandbox::new();
    for _ in 0..2 {
        sandbox
            .run_with_input(
                "play -p human:name=Ada -p human:name=Bo --seed 1 --record g.jsonl",
                "0,0\n1,0\n0,1\n1,1\n0,2\n",
            )
            .succeeds();
    }
    sandbox.write("copy.jsonl", sandbox.read("g.jsonl"));
    let standings = sandbox.json("report g.jsonl copy.jsonl");
    assert_eq!((&standings["games"], &standings["distinct"]), (&json!(2), &json!(1)));
    assert_eq!(player(&standings, "Bo")["against"]["Ada"]["losses"], 2);
}

#[test]
fn bare_games_give_the_figures_of_fastchess() {
    let sandbox = Sandbox::new();
    let game = |winners: &str, count| {
        format!(
            "{{\"players\":[\"a\",\"b\"],\"moves\":[],\"winners\":{winners},\"reason\":\"new\"}}\n"
        )
        .repeat(count)
    };
    sandbox.write("g.jsonl", game("[1]", 136) + &game("[2]", 96) + &game("[]", 111));
    let standings = sandbox.json("report g.jsonl");
    let figure = |name: &str| player(&standings, "a")[name].as_f64().unwrap();
    assert_eq!(
        format!("{:.2} {:.2} {:.4}", figure("elo"), figure("error"), figure("los")),
        "40.70 30.43 0.9960"
    );
    sandbox.run("replay g.jsonl").exits(2).complains(&["g.jsonl:1", "variant"]);
}
