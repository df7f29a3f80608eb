//! Scripts as people write them, and what `check` says of them.

use crate::support::{Sandbox, assert_has};
use crate::{FIRST_MOVE, bot_with};

#[test]
fn a_bot_that_seeds_from_the_date_repeats_its_game_in_any_time_zone() {
    let sandbox = Sandbox::new();
    let body = "math.randomseed(os.time()) io.write(os.date(), ' ', os.time({ year = 2001, month = 1, day = 1 }))
        return game:moves()[math.random(#game:moves())]";
    sandbox.write("dated.lua", bot_with(body));
    let play = |zone: &str, seed: u32| {
        let line = format!(
            "TZ={zone} noughts play 4x4 -p dated.lua -p dated.lua --ui plain --seed {seed}"
        );
        let run = sandbox.shell(&line).succeeds().complains(&[" 978350400"]);
        (run.stdout, run.stderr)
    };
    assert_eq!(play("UTC0", 1), play("XYZ-9", 1));
    assert_ne!(play("UTC0", 1).0, play("UTC0", 2).0);
}

#[test]
fn a_module_beside_the_bot_loads_once_it_is_moved() {
    let sandbox = Sandbox::new();
    let top = "package.path = package.path .. ';./?.lua' require('pkg') require('helper')";
    sandbox.write("mine.lua", format!("{top} {}", bot_with(FIRST_MOVE)));
    sandbox.write("mine/pkg/init.lua", "");
    sandbox.write("helper.lua", "");
    sandbox.run("think 3x3 mine.lua").exits(1).complains(&["move it to `mine/helper.lua`"]);
    sandbox.write("mine/helper.lua", "");
    sandbox.run("think 3x3 mine.lua").succeeds();
}

#[test]
fn check_warns_of_a_bot_that_passes() {
    let sandbox = Sandbox::new();
    let text = format!(
        "return {{ strat = print,\nchoose = function(game) if DEBUG then end {FIRST_MOVE} end }}"
    );
    sandbox.write("mine.lua", text);
    sandbox.write("mine/library.lua", "local outcome, size");
    sandbox.write("named.toml", "strategy = 'mine.lua'");
    let expected =
        ["warning: mine.lua: ", "did you mean `start`?", "warning: mine.lua:2: the global `DEBUG`"];
    for file in ["mine.lua", "named.toml"] {
        sandbox
            .run(&format!("check {file} --games 2"))
            .succeeds()
            .prints(&["ok"])
            .complains(&expected);
    }
    let report = &sandbox.json("check mine.lua --games 2")["files"][0];
    assert_eq!(report["verdict"], "sound");
    assert_has(report["warnings"][1].as_str().unwrap(), &["`DEBUG`"]);
}

#[test]
fn check_warns_of_rules() {
    let sandbox = Sandbox::new();
    let rules = |outcome: &str| {
        format!(
            "return {{ summary = 'A game.', size = {{ 3 }}, moves = function(state) return state:free_cells() end,
              play = function(state, move) state:place(move.to) if VERBOSE then state:fulll() end end,
              {outcome} = function(state) return state:full() and {{ draw = true }} end }}"
        )
    };
    sandbox.write("row.lua", rules("outcome"));
    sandbox.write("row.toml", "rules = 'row.lua'");
    for file in ["row.lua", "row.toml"] {
        let expected = ["warning: row.lua:2: the global `VERBOSE`", "did you mean `full`?"];
        sandbox.run(&format!("check {file} --games 2")).succeeds().complains(&expected);
    }
    sandbox.write("row.lua", rules("outcomes"));
    sandbox.run("check row.lua").exits(1).complains(&["did you mean `outcome`?"]);
}

#[test]
fn the_prompt_is_ordinary_lua_too() {
    let input = "DEBUG\nio.write('a', 1)\nload('return 6 * 7')()\nmath.max(1, LIMIT)\nos.exit()\n";
    let run = Sandbox::new().run_with_input("repl 3x3", input).succeeds();
    run.prints(&["nil\na1\n", "42\n"])
        .complains(&["the global `LIMIT` is not defined", "`os.exit`"]);
}
