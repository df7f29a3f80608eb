use crate::bot_with;
use crate::support::Sandbox;

/// `faulty.toml`: 3x3, with `code` run on every third move.
fn with_rules(code: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("faulty.toml", "rules = \"faulty.lua\"\n");
    sandbox.write(
        "faulty.lua",
        format!(
            "return {{ size = {{ 3, 3 }},
              moves = function(state) return state:free_cells() end,
              play = function(state, move) if #state:free_cells() == 7 then {code} end state:place(move.to) end,
              outcome = function(state) return state:full() and {{ draw = true }} end }}"
        ),
    );
    sandbox
}

#[test]
fn the_game_is_saved_when_its_rules_fail() {
    for (code, expected) in [
        ("error('oops')", "faulty.lua:3: oops"),
        ("while true do end", "faulty.lua:3: `play` was still running"),
        ("string.match(string.rep('x', 3000), 'x*x*x*x*x*y')", "faulty.lua: the rules are stuck"),
    ] {
        let sandbox = with_rules(code);
        sandbox
            .run_with_input("play faulty.toml -p human -p human", "1,1\n2,2\n3,3\n")
            .exits(1)
            .complains(&[expected]);
        let resumed = sandbox.run("play --resume --ui json").succeeds();
        assert_eq!(
            resumed.events("turn")[0]["position"]["marks"],
            serde_json::json!({"1,1": "X", "2,2": "O"})
        );
    }
}

#[test]
fn rules_that_fail_when_a_bot_calls_them_do_not_make_it_forfeit() {
    for code in
        ["error('oops')", "while true do end", "string.match(string.rep('x', 3000), 'x*x*x*x*x*y')"]
    {
        let sandbox = with_rules(code);
        sandbox.write("trier.lua", bot_with("game:play(game:moves()[1])"));
        let run = sandbox.run("think faulty.toml trier.lua --moves '1,1 2,2' --time 30").exits(1);
        assert!(!run.complains(&["faulty.lua"]).stderr.contains("forfeits"));
    }
}

#[test]
fn a_wrong_option_is_refused_with_its_range() {
    Sandbox::new().run("show notakto --set boards=0").exits(2).complains(&["boards", "1000"]);
}
