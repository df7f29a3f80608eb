use noughts_sdk::Options;

use crate::support::*;

#[test]
fn nothing_reaches_outside() {
    let body = r#"
        print(io, debug, package, load, loadfile, dofile, os.execute, os.getenv, string.dump, ("").dump)
        print(getmetatable(game), getmetatable(game:moves()[1]), getmetatable(_G))
        print((pcall(require, "io")), (pcall(require, "../other")), (pcall(setmetatable, {}, { __gc = print })))"#;
    let expected = format!("{}\nfalse\tfalse\tfalse\nfalse\tfalse\tfalse", ["nil"; 10].join("\t"));
    assert_eq!(printed(&empty_3x3(), body), expected);
    assert_has(thinker("\x1bLuaT", empty_3x3().game()).err().unwrap().message(), &["bytecode"]);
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
