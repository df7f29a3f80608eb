use serde_json::json;

use crate::support::Sandbox;
use crate::{FIRST_MOVE, bot_with};

#[test]
fn native_and_lua_bots_win_under_native_and_lua_rules() {
    let sandbox = Sandbox::new();
    for (variant, moves, win) in
        [("3x3", "1,1 0,1 2,0 1,0", "0,2"), ("wild", "O@1,1 O@2,1", "O@3,1")]
    {
        for bot in ["minimax", "alpha-beta"] {
            let thought =
                sandbox.json(&format!("think {variant} {bot} --moves '{moves}' --nodes 5000"));
            assert_eq!(thought["move"], win, "{bot} at {variant}");
            let run = sandbox
                .run(&format!("play {variant} -p {bot} -p random --nodes 2000 --seed 1 --ui json"));
            assert_eq!(run.succeeds().events("ended")[0]["reason"], "rules");
        }
    }
}

#[test]
fn the_stock_scripts_are_listed_and_need_no_helpers() {
    let sandbox = Sandbox::new();
    let bots = ["win-or-block", "line-counter", "alpha-beta", "monte-carlo"];
    let variants = ["wild", "notakto", "order-chaos", "numerical", "morris"];
    sandbox
        .run("list")
        .succeeds()
        .prints(&bots)
        .prints(&variants)
        .prints(&["Nobody can beat it at 3x3."]);
    for variant in variants.into_iter().chain(["ultimate", "misere", "'qubic'"]) {
        let table = sandbox.json(&format!(
            "arena {variant} {} --against random --games 2 --nodes 8 --seed 1 --no-helpers",
            bots.join(" ")
        ));
        assert!(
            table["players"].as_array().unwrap().iter().all(|player| player["forfeits"] == 0),
            "{table}"
        );
    }
}

#[test]
fn the_stock_alpha_beta_is_unbeatable() {
    assert_eq!(Sandbox::new().json("audit 3x3 alpha-beta")["unbeatable"], true);
}

#[test]
fn lua_rules_have_their_known_values() {
    let sandbox = Sandbox::new();
    for (variant, value) in [("wild", "win"), ("morris", "win"), ("notakto --set boards=1", "win")]
    {
        assert_eq!(sandbox.json(&format!("solve {variant}"))["value"], value, "{variant}");
    }
}

#[test]
fn one_seed_gives_one_game_in_every_process() {
    let sandbox = Sandbox::new();
    let body = "local by_name, by_table = {}, {}
        for _, move in ipairs(game:moves()) do by_name[game:name(move)], by_table[{}] = move, move end
        local order = {}
        for _, move in pairs(by_name) do order[#order + 1] = move end
        for _, move in next, by_table do order[#order + 1] = move end
        table.sort(order, function(a, b) return a.to % 3 < b.to % 3 end)
        print(order, by_table, print)
        return order[math.random(#order)]";
    sandbox.write("walker.lua", bot_with(body));
    let play = |seed| {
        let run = sandbox
            .run(&format!("play 4d -p walker.lua -p walker.lua --seed {seed} --ui json"))
            .succeeds();
        (
            run.events("moved").iter().map(|event| event["move"].clone()).collect::<Vec<_>>(),
            run.stderr,
        )
    };
    let first = play(1);
    assert!(first.0.len() > 6);
    assert_eq!(play(1), first);
    assert_ne!(play(2).0, first.0);
}

#[test]
fn options_come_from_the_command_line_and_from_toml() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "nth.lua",
        "return { options = { n = { default = 1, min = 1, max = 9 } },
          choose = function(game, options) return game:moves()[options.n] end }",
    );
    assert_eq!(sandbox.json("think 3x3 nth.lua")["move"], "0,0");
    assert_eq!(sandbox.json("think 3x3 nth.lua:n=5")["move"], "1,1");
    sandbox.write("last.toml", "strategy = \"nth.lua\"\n[options]\nn = 9\n");
    assert_eq!(sandbox.json("think 3x3 last.toml")["move"], "2,2");
    sandbox.run("think 3x3 nth.lua:n=10").exits(2).complains(&["`n`", "9"]);
}

#[test]
fn a_script_asks_a_built_in_bot_out_of_its_own_budget() {
    let sandbox = Sandbox::new();
    sandbox.write("asker.lua", bot_with("return game:ask('mcts:nodes=100000')"));
    let thought = sandbox.json("think connect4 asker.lua --moves '4 1 4 1 4' --nodes 3000");
    assert_eq!(thought["move"], "4,3");
    assert!((1..=3000).contains(&thought["nodes"].as_u64().unwrap()), "{thought}");
    sandbox.run("think 3x3 asker.lua --no-helpers").exits(1).complains(&["--no-helpers"]);
    sandbox.write("other.lua", bot_with(FIRST_MOVE));
    for player in ["other.lua", "exec:command=touch ran", "human"] {
        sandbox.write("asker.lua", bot_with(&format!("return game:ask('{player}')")));
        sandbox.run("think 3x3 asker.lua").exits(1).complains(&["asking `"]);
    }
    assert!(!sandbox.path().join("ran").exists());
}

#[test]
fn a_script_requires_from_its_own_folder_only() {
    let sandbox = Sandbox::new();
    sandbox.write("class/alice.lua", "return require('brain')");
    sandbox.write(
        "class/alice/brain.lua",
        format!("\u{feff}{}", bot_with(FIRST_MOVE).replace('\n', "\r\n")),
    );
    assert_eq!(sandbox.json("think 3x3 class/alice.lua")["move"], "0,0");
    for module in ["alice", "alice.brain", "../alice/brain"] {
        sandbox.write("class/bob.lua", format!("return require('{module}')"));
        sandbox
            .run("think 3x3 class/bob.lua")
            .exits(1)
            .complains(&["bob forfeits", "there is no module"]);
    }
}

#[test]
fn nothing_is_kept_from_one_game_or_bot_to_another() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "marker.lua",
        format!("assert(not string.seen) string.seen = true\n{}", bot_with(FIRST_MOVE)),
    );
    let table = sandbox.json("arena 3x3 marker.lua --games 6 --jobs 1");
    assert_eq!(table["wins_by_seat"], json!([6, 0]));
    assert_eq!(table["players"][0]["forfeits"], 0);
}

#[test]
fn a_refusal_is_bad_input() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "picky.lua",
        "return { choose = print, refuse = function() return 'not today' end }",
    );
    sandbox.run("think 3x3 picky.lua").exits(2).complains(&["not today"]);
}
