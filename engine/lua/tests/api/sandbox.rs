use noughts_sdk::Options;

use crate::support::*;

#[test]
fn nothing_reaches_outside() {
    let body = r#"
        print(getmetatable(game), debug.getmetatable(game), getmetatable(game:moves()[1]))
        print((pcall(debug.setmetatable, game, {})), (pcall(debug.setmetatable, {}, { __gc = print })))
        print((pcall(require, "../other")), (pcall(setmetatable, {}, { __gc = print })))
        print(require("io") == io, package.loaded.os == os, load("return _G")() == _G, (load("\27LuaT", "", "b")))"#;
    let expected = "false\tfalse\tfalse\nfalse\tfalse\nfalse\tfalse\ntrue\ttrue\ttrue\tnil";
    assert_eq!(printed(&empty_3x3(), body), expected);
    assert_has(thinker("\x1bLuaT", empty_3x3().game()).err().unwrap().message(), &["bytecode"]);
}

#[test]
fn what_reaches_outside_says_so_and_says_what_to_use() {
    for (call, advice) in [
        ("io.open('saved', 'w')", "`game:memory()`"),
        ("io.lines('saved')", "`game:memory()`"),
        ("io.output('saved')", "`game:memory()`"),
        ("os.remove('saved')", "`game:memory()`"),
        ("dofile('other.lua')", "`require`"),
        ("loadfile('other.lua')", "`require`"),
        ("io.read()", "`game`"),
        ("io.stdin:read()", "`game`"),
        ("os.getenv('HOME')", "`options`"),
        ("if os.getenv then end os.getenv('HOME')", "`options`"),
        ("os.execute('true')", "`exec:command"),
        ("io.popen('true')", "`exec:command"),
        ("os.exit()", "return a move"),
        ("package.loadlib('a.so', 'f')", "plugin"),
        ("string.dump(function() end)", "`load` takes text"),
        ("debug.sethook(print, 'l')", "`debug.traceback`"),
        ("debug.getregistry()", "`debug.traceback`"),
        ("debug.getlocal(1, 1)", "`debug.traceback`"),
    ] {
        let fault = choice(&bot_with(call), &empty_3x3(), 1, 1).unwrap_err();
        assert_has(fault.message(), &["bot.lua:2: ", "outside the sandbox", advice]);
    }
}

#[test]
fn a_script_that_asks_whether_a_function_exists_goes_on_without_it() {
    let body = "print(os.getenv and os.getenv('DEBUG'), io and select(2, io.open('book')))";
    assert_has(&printed(&empty_3x3(), body), &["nil\t`io.open` reaches outside the sandbox"]);
}

#[test]
fn debug_opens_only_the_scripts_own_functions() {
    let body = r#"
        local function mine() return game end
        for _, library in ipairs({ _G, string, table, io, os, debug, coroutine, math, package }) do
          for name, f in pairs(library) do
            if type(f) == "function" then
              assert(debug.getupvalue(f, 1) == nil and debug.setupvalue(f, 1, 0) == nil, name)
              assert(not pcall(debug.upvaluejoin, mine, 1, f, 1) and not pcall(debug.upvaluejoin, f, 1, mine, 1))
            end
          end
        end
        local function callers()
          for level = 0, 9 do
            local info = debug.getinfo(level)
            assert(not info or (info.func ~= nil) == (info.source == "@bot.lua"))
          end
          return ""
        end
        string.format("%s", setmetatable({}, { __tostring = callers }))
        load(callers)
        print(debug.getupvalue(mine, 1) == "game")"#;
    assert_eq!(printed(&empty_3x3(), body), "true");
}

#[test]
fn rules_have_no_clock_no_output_and_no_control_of_the_collector() {
    let fault = |top: &str| rules(top, &Options::default()).err().unwrap().to_string();
    for top in [
        "os.time()",
        "io.write('')",
        "collectgarbage()",
        "load('')",
        "debug.traceback()",
        "require('os')",
    ] {
        assert_has(&fault(top), &["rules.lua:1: ", "rules cannot use"]);
    }
    assert_has(&fault("require('math').random()"), &["games of chance"]);
    let harmless = "assert(require('string') == string and not DEBUG) return ";
    let text = file("benches/lua/plain_rules.lua");
    rules(&format!("{harmless}(function() {text} end)()"), &Options::default()).unwrap();
}

#[test]
fn no_helpers_takes_all_three_away() {
    let position = empty_3x3();
    for body in ["game:ask('random')", "game:playouts(1, 1)", "require('lists')"] {
        let env = noughts_lua::BotEnv { helpers: None, ..env(position.game()) };
        let plugin = noughts_lua::bot(&script("bot.lua", &bot_with(body)), env).unwrap();
        let mut bot = plugin.create_thinker(position.game(), &Options::default()).unwrap();
        let fault = bot.choose(&position, &Watch::ample().search(1, None)).unwrap_err();
        assert_has(fault.message(), &["--no-helpers"]);
    }
}

#[test]
fn keys_come_in_one_order() {
    let body = r#"
        local t, order = { "a", "b", z = 1, k = 2, [10] = 3, [true] = 4, [-1] = 5 }, {}
        for key in pairs(t) do order[#order + 1] = tostring(key) end
        for key in next, t do order[#order + 1] = tostring(key) t[key] = nil end
        print(table.concat(order, " "), next(t))
        local made = {}
        for age = 1, 40 do made[({ {}, function() return age end, coroutine.create(print), game:copy() })[age % 4 + 1]] = age end
        local ages = 0
        for _, age in pairs(made) do ages = ages + 1 assert(age == ages) end"#;
    assert_eq!(printed(&empty_3x3(), body), "-1 1 2 10 k z true -1 1 2 10 k z true\tnil");
}

#[test]
fn the_tables_of_the_library_are_older_than_those_of_a_script() {
    let body = r#"
        local names = { [{}] = "own", [utf8] = "utf8", [table] = "table", [math] = "math", [type] = "type" }
        names[getmetatable("")], names[string], names[coroutine] = "metatable", "string", "coroutine"
        for _, name in pairs(names) do print(name) end"#;
    let expected = "type coroutine math string metatable table utf8 own";
    assert_eq!(printed(&empty_3x3(), body).replace('\n', " "), expected);
}

#[test]
fn a_script_catches_the_errors_of_methods_as_text() {
    let body = "print(type(select(2, pcall(game.undo, game))))";
    assert_eq!(printed(&empty_3x3(), body), "string");
}

#[test]
fn nothing_depends_on_an_address_or_the_clock() {
    let body = r#"
        local items = {}
        for index = 1, 1000 do items[index] = { rank = math.random(5), index = index } end
        table.sort(items, function(a, b) return a.rank < b.rank end)
        for index = 2, 1000 do
          local a, b = items[index - 1], items[index]
          assert(a.rank < b.rank or (a.rank == b.rank and a.index < b.index))
        end
        math.randomseed()
        print(items[500].index, math.random(), {}, print, type, ("%s %d"):format(items, 3), (pcall(string.format, "%p", items)))"#;
    let first = printed(&empty_3x3(), body);
    let _shifts_the_heap = vec![vec![0u8; 56]; 1000];
    assert_eq!(printed(&empty_3x3(), body), first);
    assert!(first.ends_with(" 3\tfalse"), "{first}");
}

#[test]
fn only_a_real_conversion_to_an_address_is_refused() {
    let body = r#"for _, pattern in ipairs({ "%%p", "p%sp", "%%%p", "%-9p" }) do
        print((pcall(string.format, pattern, game))) end"#;
    assert_eq!(printed(&empty_3x3(), body), "true\ntrue\nfalse\nfalse");
}

#[test]
fn the_seed_decides_random_numbers() {
    let (text, position) = (bot_with("return game:moves()[math.random(9)]"), empty_3x3());
    let picks: std::collections::BTreeSet<_> =
        (0..80).map(|seed| choice(&text, &position, seed, 1).unwrap()).collect();
    assert_eq!(picks.len(), 9);
}
