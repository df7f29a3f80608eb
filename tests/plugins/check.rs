//! `noughts check` on variants, bots and scripts.

use serde_json::Value;

use crate::build::{compile, edited, strategy_that};
use crate::support::Sandbox;

const BOT: &str = "return { choose = function(game) return game:moves()[1] end }";
const RULES: &str = include_str!("../../app/cli/templates/rules.lua");

#[test]
fn it_tells_files_apart() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.LUA", format!("\u{feff}-- It knows no outcome.\r\n{BOT}"));
    sandbox.write("rules.lua", format!("-- Players choose a cell.\n{RULES}"));
    sandbox.write("bot.toml", "strategy = 'random'");
    sandbox.write("variant.toml", "Rules = 'grid'\noptions.size = [3, 4]");
    sandbox.write("noughts.toml", "[play]\nvariant = '4x4'");
    sandbox
        .run("check bot.LUA rules.lua bot.toml variant.toml noughts.toml --games 4")
        .succeeds()
        .prints(&[
            "bot.LUA: ok. A bot. In 4 games of 3x3",
            "rules.lua: ok. Rules",
            "bot.toml: ok. A bot",
            "variant.toml: ok. A variant",
            "noughts.toml: ok. Settings",
        ]);
}

#[test]
fn it_goes_on_after_a_bad_file() {
    let sandbox = Sandbox::new();
    sandbox.write("good.lua", BOT);
    sandbox.write("syntax.lua", "return {\n choose = = }");
    compile(&sandbox, "crash.so", &strategy_that("abort();"));
    let run = sandbox.run("check syntax.lua crash.so good.lua --games 2").exits(1);
    run.prints(&["good.lua: ok", "1 of 3"]).complains(&["syntax.lua:2", "crash.so: ", "aborted"]);

    let run = sandbox.run("check missing.lua syntax.lua good.lua --games 2 --json").exits(2);
    let report: Value = serde_json::from_str(&run.stdout).unwrap();
    let verdicts: Vec<_> =
        report["files"].as_array().unwrap().iter().map(|file| &file["verdict"]).collect();
    assert_eq!(verdicts, ["unchecked", "faulty", "sound"]);
}

#[test]
fn bad_input_is_no_fault_of_the_file() {
    let sandbox = Sandbox::new();
    sandbox.write("good.lua", BOT);
    sandbox.write("rules.lua", RULES);
    sandbox.write("notes.txt", "");
    for (arguments, message) in [
        ("good.lua --variant nope", "no variant named `nope`"),
        ("rules.lua --variant nope", "no variant named `nope`"),
        ("good.lua --set sise=4x4", "`size`"),
        ("3x3 --set line=9", "line"),
        ("conect4", "`connect4`"),
        ("notes.txt", "can be checked"),
        (".", "folder"),
    ] {
        sandbox.run(&format!("check {arguments}")).exits(2).complains(&[message]);
    }
}

#[test]
fn broken_toml_is_at_fault() {
    let sandbox = Sandbox::new();
    for (text, message) in [
        ("rules = grid", "bad.toml:1"),
        ("rulez = 'grid'", "did you mean `rules`"),
        ("rules = 'grid'\n[options]\nsize = [3, 3]\nline = 4", "bad.toml:4"),
        ("rules = 'grid'\nplayers = { min = 2, max = 20 }\noptions.size = [3, 3]", "20"),
        ("stratgy = 'mcts'", "did you mean `strategy`"),
        ("strategy = 'minimax'\noptions.dept = 2", "did you mean `depth`"),
    ] {
        sandbox.write("bad.toml", text);
        sandbox.run("check bad.toml").exits(1).complains(&[message]);
    }
}

#[test]
fn a_bot_is_tried_in_each_seat_and_its_fault_can_be_seen_again() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bad.lua",
        edited(BOT, "return game", "assert(game:turn() == 1, 'second!') return game"),
    );
    let run = sandbox
        .run("check bad.lua --variant connect4")
        .exits(1)
        .complains(&["bad.lua:1", "second!"]);
    let command =
        run.stderr.lines().find_map(|line| line.strip_prefix("To see it again: noughts ")).unwrap();
    sandbox.run(command).exits(1).complains(&["second!"]);
}

#[test]
fn a_bot_for_one_game_is_tried_on_that_game() {
    let sandbox = Sandbox::new();
    let refusal = "if (info->sizes[0] != 7) return noughts_fail(fault, NOUGHTS_FAULT_REFUSED, \"seven only\"), NULL;";
    let first = "Player *player = calloc";
    compile(
        &sandbox,
        "picky.so",
        &edited(crate::build::STRATEGY, first, &format!("{refusal}\n{first}")),
    );
    sandbox.run("check picky.so --games 2").succeeds().prints(&["of connect4"]);
    sandbox.run("check picky.so --variant 4x4").exits(2).complains(&["seven only"]);
}

#[test]
fn broken_rules_scripts_are_at_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.toml", "rules = 'bad.lua'\noptions.side = 3");
    let (moves, place) = ("return state:free_cells()", "state:place(move.to)");
    for (script, message) in [
        (edited(RULES, "state:full()", "false"), "no legal move"),
        (
            edited(
                RULES,
                moves,
                "local cell = state:free_cells()[1] return { cell, { to = cell } }",
            ),
            "two moves have one name",
        ),
        (
            format!(
                "local count = 0\n{}",
                edited(RULES, place, &format!("count = count + 1 {place}"))
            ),
            "outside the position",
        ),
        (edited(RULES, place, "while true do end"), "bad.lua"),
        (edited(RULES, "outcome = ", "outcom = "), "did you mean `outcome`"),
        (edited(RULES, "variables = {}", "variables = {"), "bad.lua:"),
    ] {
        sandbox.write("bad.lua", script);
        sandbox.run("check bad.lua").exits(1).complains(&[message]);
    }
}

#[test]
fn a_variable_that_never_matters_is_only_noted() {
    let sandbox = Sandbox::new();
    let script = edited(RULES, "variables = {}", "variables = { last = 0 }");
    sandbox.write(
        "rules.lua",
        edited(&script, "state:place(move.to)", "state:place(move.to) state.last = move.to"),
    );
    sandbox
        .run("check rules.lua --games 30")
        .succeeds()
        .prints(&["Note: one position has two keys"]);
}
