//! The samples in `plugins/c/`, built with `cc` and played through the real binary.

use serde_json::json;

use crate::build::{RULES, STRATEGY, compile, edited, game, strategy_that};
use crate::support::Sandbox;

fn with_rules(source: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    compile(&sandbox, "rules.so", source);
    sandbox.write("sample.toml", "rules = 'sample'");
    sandbox
}

#[test]
fn the_rules_count_as_the_built_in_ones_do() {
    let sandbox = with_rules(RULES);
    let counts = sandbox.json("perft sample.toml 9 --plugin rules.so");
    assert_eq!(
        counts["counts"],
        json!([9, 72, 504, 3024, 15120, 54720, 148_176, 200_448, 127_872])
    );
    let larger =
        sandbox.json("perft sample.toml 4 --plugin rules.so --set side=4 --moves '1,1 2,1'");
    assert_eq!(
        larger["counts"],
        sandbox.json("perft 4x4 4 --set line=3 --moves '0,0 0,1'")["counts"]
    );
    sandbox.run("check rules.so").succeeds();
    sandbox
        .run("show sample.toml --plugin rules.so --set side=9")
        .exits(2)
        .complains(&["from 3 to 8"]);
}

#[test]
fn every_kind_of_bot_plays_the_rules() {
    let sandbox = with_rules(RULES);
    compile(&sandbox, "bot.so", STRATEGY);
    let (moves, ended) =
        game(&sandbox, "sample.toml --plugin rules.so -p minimax -p alpha-beta --time 20");
    assert_eq!((moves.len(), &ended["winners"]), (9, &json!([])));
    let (_, ended) = game(&sandbox, "sample.toml --plugin rules.so -p bot.so -p mcts --nodes 200");
    assert_eq!(ended["reason"], "rules");
}

#[test]
fn the_strategy_takes_a_win_under_native_and_lua_rules() {
    let sandbox = Sandbox::new();
    compile(&sandbox, "bot.so", STRATEGY);
    for seed in 1..4 {
        let think = |game: &str| {
            sandbox.json(&format!("think {game} bot.so --time 20 --seed {seed}"))["move"].clone()
        };
        assert_eq!(think("3x3 --moves '1,1 0,1 2,0 1,0'"), "0,2");
        assert_eq!(think("wild --moves 'O@1,1 O@2,2'"), "O@3,3");
    }
}

#[test]
fn a_crash_or_a_hang_forfeits_one_game() {
    let sandbox = Sandbox::new();
    for (statement, detail) in [
        ("*(volatile int *)0 = 1;", "segmentation fault"),
        ("for (;;) pause();", "ran out of time"),
        ("exit(0);", "exited"),
        ("*move = 400; return true;", "no move of this game"),
        ("return noughts_fail(fault, NOUGHTS_FAULT_FAILED, \"I give up\");", "I give up"),
    ] {
        compile(&sandbox, "bot.so", &strategy_that(statement));
        let seconds = if detail == "ran out of time" { 0.05 } else { 20.0 };
        let (_, ended) = game(&sandbox, &format!("3x3 -p bot.so -p random --time {seconds}"));
        assert_eq!((&ended["reason"], &ended["winners"]), (&json!("forfeit"), &json!([2])));
        assert!(ended["detail"].as_str().unwrap().contains(detail), "{ended}");
    }
}

#[test]
fn a_tournament_goes_on_after_a_crash() {
    let sandbox = Sandbox::new();
    compile(
        &sandbox,
        "bot.so",
        &strategy_that("if (search->history_length == 0) *(volatile int *)0 = 1;"),
    );
    let standings = sandbox.json("arena 3x3 bot.so random --games 6 --seed 1");
    let bot =
        standings["players"].as_array().unwrap().iter().find(|player| player["name"] == "bot");
    assert_eq!((&standings["games"], &bot.unwrap()["forfeits"]), (&json!(6), &json!(3)));
}

#[test]
fn two_builds_of_one_plugin_play_each_other() {
    let sandbox = Sandbox::new();
    let pick = "search->seed % count";
    compile(&sandbox, "old.so", &edited(STRATEGY, pick, "0"));
    compile(&sandbox, "new.so", &edited(STRATEGY, pick, "count - 1"));
    let (moves, _) = game(&sandbox, "3x3 -p old.so -p new.so --time 20");
    assert_eq!(moves, ["0,0", "2,2", "0,1", "2,1", "0,2"]);
}

/// What lies past the `size` would crash the host if it were used.
#[test]
fn older_plugins_with_shorter_structs_still_load() {
    let rules = edited(
        RULES,
        "sizeof(noughts_rules),",
        "offsetof(noughts_rules, describe), .describe = (void *)8, .extension = (void *)8,",
    );
    let rules = edited(&rules, "sizeof(noughts_info),", "offsetof(noughts_info, summary),");
    let sandbox = with_rules(&edited(
        &rules,
        "\"Take turns marking a free cell. Three in a row win.\"",
        "(void *)8",
    ));
    sandbox.run("check rules.so").succeeds();
    sandbox.run("show sample.toml --plugin rules.so").succeeds();

    let bot = edited(
        STRATEGY,
        "sizeof(noughts_descriptor),",
        "offsetof(noughts_descriptor, data), .data = (void *)8,",
    );
    compile(
        &sandbox,
        "bot.so",
        &edited(
            &bot,
            "const noughts_info *info =",
            "if (setup->data) abort();\nconst noughts_info *info =",
        ),
    );
    sandbox.run("check bot.so --games 2").succeeds();
}

#[test]
fn newer_plugins_with_longer_structs_load_too() {
    let longer = "static const struct { noughts_option_spec spec; char later[24]; } longer[] = {
        {{sizeof longer[0], NOUGHTS_KIND_INTEGER, \"side\", \"\", &default_side, 3, 8}, \"later\"},
        {{sizeof longer[0], NOUGHTS_KIND_BOOL, \"second\", \"It is read.\"}, \"later\"}};
        static const noughts_descriptor descriptor";
    let rules = edited(RULES, "static const noughts_descriptor descriptor", longer);
    let rules = edited(
        &edited(&rules, ".options = options", ".options = &longer[0].spec"),
        ".option_count = 1",
        ".option_count = 2",
    );
    with_rules(&rules)
        .run("show sample.toml --plugin rules.so")
        .succeeds()
        .prints(&["second", "It is read."]);
}
