//! The same command again plays only what is missing.

use std::process::{Child, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use crate::support::Sandbox;
use crate::{FIRST, LAST, games, played, player, timeless};

/// Starts a tournament, and waits until it has recorded some games.
fn under_way(sandbox: &Sandbox, arena: &str, file: &str) -> Child {
    let lines =
        || std::fs::read_to_string(sandbox.path().join(file)).unwrap_or_default().lines().count();
    let before = lines();
    let mut child = sandbox
        .command(&format!("{arena} --out {file}"))
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while lines() < before + 5 {
        assert!(child.try_wait().unwrap().is_none(), "it ended too soon");
        std::thread::sleep(Duration::from_millis(1));
    }
    child
}

#[test]
fn after_ctrl_c_or_a_kill_the_table_is_that_of_an_unbroken_run() {
    let sandbox = Sandbox::new();
    sandbox.write("any.lua", "return { choose = function(game) local all = game:moves() return all[math.random(#all)] end }");
    let arena = "arena connect4 any.lua mcts:nodes=30 --openings 2 --jobs 4";
    for signal in [Signal::INT, Signal::KILL, Signal::TERM] {
        let mut child = under_way(&sandbox, &format!("{arena} --games 1000000"), "broken.jsonl");
        kill_process(Pid::from_child(&child), signal).unwrap();
        assert_eq!(child.wait().unwrap().code(), (signal != Signal::KILL).then_some(130));
    }
    let highest = games(&sandbox, "broken.jsonl")
        .iter()
        .filter_map(|game| game["arena"]["number"].as_u64())
        .max()
        .unwrap();
    let arena = format!("{arena} --games {}", highest + 20);
    let resumed = sandbox.json(&format!("{arena} --out broken.jsonl"));
    let unbroken = sandbox.json(&format!("{arena} --out whole.jsonl --seed {}", resumed["seed"]));
    assert_eq!(player(&resumed, "any")["forfeits"], 0);
    assert_eq!(timeless(resumed), timeless(unbroken));
    assert_eq!(played(&sandbox, "broken.jsonl"), played(&sandbox, "whole.jsonl"));
}

#[test]
fn a_file_cut_anywhere_is_completed() {
    let sandbox = Sandbox::new();
    let arena = "arena 3x3 random easy --games 6 --seed 1 --out";
    let whole = timeless(sandbox.json(&format!("{arena} whole.jsonl")));
    let text = sandbox.read("whole.jsonl");
    let around_newlines = text.match_indices('\n').flat_map(|(at, _)| [at - 1, at, at + 1]);
    for length in around_newlines.chain([0, 1, 5, 40]) {
        sandbox.write("cut.jsonl", &text[..length]);
        assert_eq!(timeless(sandbox.json(&format!("{arena} cut.jsonl"))), whole, "cut at {length}");
        assert_eq!(
            played(&sandbox, "cut.jsonl"),
            played(&sandbox, "whole.jsonl"),
            "cut at {length}"
        );
    }
}

#[test]
fn a_finished_tournament_adds_nothing_in_whatever_order_its_bots_are_named() {
    let sandbox = Sandbox::new();
    sandbox.run("arena 3x3 random easy --games 6 --out g.jsonl").succeeds().prints(&["seed "]);
    let before = sandbox.read("g.jsonl");
    sandbox
        .run("arena 3x3 random easy --games 6 --out g.jsonl")
        .succeeds()
        .complains(&["6 games", "0 to play"]);
    assert_eq!(sandbox.read("g.jsonl"), before);
    assert_eq!(sandbox.json("arena 3x3 easy random --games 4 --out g.jsonl")["games"], 4);
    assert_eq!(sandbox.json("arena 3x3 easy random --games 8 --out g.jsonl")["games"], 8);
    let games = games(&sandbox, "g.jsonl");
    assert_eq!(
        (games.len(), games.iter().filter(|game| game["players"][0] == "easy").count()),
        (8, 4)
    );
}

#[test]
fn a_late_or_corrected_entrant_plays_only_its_own_games() {
    let sandbox = Sandbox::new();
    let arena =
        |bots: &str, file: &str| {
            timeless(sandbox.json(&format!(
                "arena 3x3 {bots} --against random --games 4 --seed 1 --out {file}"
            )))
        };
    let added_after = |count: usize| games(&sandbox, "g.jsonl").split_off(count);
    sandbox.write("alice/bot.lua", "syntax error");
    arena("alice/bot.lua", "g.jsonl");

    // A namesake with the very same mistake arrives, and then only the first is corrected.
    sandbox.write("bob/bot.lua", "syntax error");
    let both = "alice/bot.lua bob/bot.lua";
    arena(both, "g.jsonl");
    assert_eq!(
        added_after(4)
            .iter()
            .filter(|game| game["players"].to_string().contains("bob/bot"))
            .count(),
        4
    );
    sandbox.write("alice/bot.lua", "return require('core')");
    sandbox.write("alice/bot/core.lua", FIRST);
    let corrected = arena(both, "g.jsonl");
    assert_eq!(added_after(8).len(), 4);
    assert_eq!(
        [&player(&corrected, "alice/bot")["forfeits"], &player(&corrected, "bob/bot")["forfeits"]],
        [&json!(0), &json!(4)]
    );
    assert_eq!(corrected, arena(both, "fresh.jsonl"));
    let mut report = timeless(sandbox.json("report g.jsonl"));
    assert_eq!(std::mem::replace(&mut report["outdated_games"], json!(0)), 4);
    assert_eq!(corrected, report);
    sandbox.run("report g.jsonl").succeeds().prints(&["Left out: 4 games"]);

    sandbox.write("alice/bot/core.lua", LAST);
    arena(both, "g.jsonl");
    assert_eq!(added_after(12).len(), 4);
    sandbox.write("carol.lua", LAST);
    assert_eq!(arena("carol.lua", "g.jsonl")["games"], 4);
    assert_eq!(sandbox.json("report g.jsonl")["games"], 12);
}

#[test]
fn changed_settings_are_named_and_nothing_is_mixed() {
    let sandbox = Sandbox::new();
    let variant = "rules = 'grid'\n[options]\nsize = [3, 3]\n";
    sandbox.write("mine.toml", variant);
    let arena = "arena mine.toml random easy --games 2 --out g.jsonl";
    sandbox.run(&format!("{arena} --seed 1")).succeeds();
    let before = sandbox.read("g.jsonl");
    for change in
        ["--seed 2", "--nodes 9", "--time 2", "--openings 1", "--threads 2", "--no-helpers"]
    {
        sandbox
            .run(&format!("{arena} {change}"))
            .exits(2)
            .complains(&["g.jsonl", change.split(' ').next().unwrap()]);
    }
    sandbox.write("mine.toml", format!("title = 'Only a new title'\n{variant}"));
    sandbox.run(arena).succeeds();
    sandbox.write("mine.toml", format!("{variant}misere = true"));
    sandbox.run(arena).exits(2).complains(&["the variant had other rules or options"]);
    assert_eq!(sandbox.read("g.jsonl"), before);
}

#[test]
fn a_script_is_read_once() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.lua", FIRST);
    let mut child = under_way(&sandbox, "arena 3x3 bot.lua random --games 1000000", "g.jsonl");
    sandbox.write("bot.lua", "error('changed')");
    let lines = || sandbox.read("g.jsonl").lines().count();
    let before = lines();
    while lines() < before + 20 {
        assert!(child.try_wait().unwrap().is_none());
    }
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(player(&sandbox.json("report g.jsonl"), "bot")["forfeits"], 0);
}
