//! What `check` warns of.

use noughts_core::Script;

use crate::support::*;

fn warnings_of(script: &Script) -> String {
    noughts_lua::bot_warnings(script, env(empty_3x3().game())).join("\n")
}

fn warnings(text: &str) -> String {
    warnings_of(&script("bot.lua", text))
}

#[test]
fn mistakes_are_found_in_code_that_never_runs() {
    for (body, expected) in [
        (
            "if DEBUG then end",
            "the global `DEBUG` is not defined; check its spelling, or give it a value first",
        ),
        ("if Ture then end", "the global `Ture` is not defined; did you mean `true`?"),
        ("local best return bset, bset", "the global `bset` is not defined; did you mean `best`?"),
        (
            "local setfenv = setfenv or print",
            "the global `setfenv` is not defined; Lua 5.4 has `_ENV` in its place",
        ),
        (
            "local best bset = 1 return best",
            "the global `bset` is set but never read; did you mean `best`?",
        ),
        ("return math.flor(1)", "`math` has no `flor` in Lua 5.4; did you mean `floor`?"),
        ("return game:movse()", "nothing defines the method `movse`; did you mean `moves`?"),
    ] {
        assert_eq!(warnings(&bot_with(body)), format!("bot.lua:2: {expected}"));
    }
    assert_has(
        &warnings(&bot_with("io.open('saved')")),
        &["bot.lua:2: `io.open`", "`game:memory()`"],
    );
}

#[test]
fn a_global_is_found_in_a_function_of_any_size() {
    let constants: String = (0..300).map(|n| format!("print('text {n}', {n}.5)\n")).collect();
    let long = "long".repeat(12);
    let body = format!("{constants}{}SET = 1 print(SET, UNSET)\nprint({long})", "\n".repeat(200));
    let found = warnings(&bot_with(&body));
    assert_has(
        &found,
        &["bot.lua:502: the global `UNSET`", &format!("bot.lua:503: the global `{long}`")],
    );
    assert_eq!(found.lines().count(), 2);
}

#[test]
fn a_misspelt_field_is_one_that_nothing_reads() {
    for (field, meant) in
        [("strat", "start"), ("finnish", "finish"), ("option", "options"), ("Refuse", "refuse")]
    {
        let expected =
            format!("bot.lua: nothing uses the field `{field}`; did you mean `{meant}`?");
        assert_eq!(warnings(&format!("return {{ choose = print, {field} = print }}")), expected);
    }
    assert_eq!(
        warnings(
            "local bot = { state = {}, author = 'A' } function bot.choose() return bot.state end return bot"
        ),
        ""
    );
}

#[test]
fn sound_scripts_get_none() {
    for body in [
        "calls = (calls or 0) + 1 function helper() end helper()",
        "_G.LIMIT = 1 return LIMIT",
        "local _ENV = { x = 1 } return function() return x end",
        "local t = { DEBUG = 1 } return t.DEBUG, 'DEBUG' -- DEBUG",
        "return math.atan2 or math.atan, ('a'):rep(2), os.getenv and 1",
        "function string.trim() end local Set = {} function Set:copies() end return Set:copies(), string.trim('')",
    ] {
        assert_eq!(warnings(&bot_with(body)), "", "{body}");
    }
    let lazy = "setmetatable(_G, { __index = { List = {} } })";
    assert_eq!(warnings(&format!("{lazy} {}", bot_with("return List"))), "");
    for name in ["alpha-beta", "line-counter", "monte-carlo", "win-or-block"] {
        assert_eq!(warnings(&file(&format!("scripts/bots/{name}.lua"))), "");
    }
    for name in ["morris", "notakto", "numerical", "order-chaos", "wild"] {
        let rules = script("rules.lua", &file(&format!("scripts/rules/{name}.lua")));
        assert_eq!(noughts_lua::rules_warnings(&rules, &library()), [""; 0]);
    }
}

#[test]
fn only_the_modules_that_are_required_are_checked() {
    let mut script = script("bot.lua", &bot_with("require('used') return SHARED"));
    script.modules.insert("used.init".into(), "SHARED = 1\nreturn FIRST, io.open".into());
    script.modules.insert("unused".into(), "return SECOND".into());
    let found = warnings_of(&script);
    assert!(
        found.starts_with("bot/used/init.lua:2: the global `FIRST`") && !found.contains('\n'),
        "{found}"
    );
}
