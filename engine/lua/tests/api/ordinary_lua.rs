//! What tutorials and pure-Lua libraries do.

use noughts_sdk::Options;

use crate::support::*;

#[track_caller]
fn assert_prints(body: &str, expected: &str) {
    assert_eq!(printed(&empty_3x3(), body), expected, "{body}");
}

/// What two moves print, in a game with this seed and these modules.
fn printed_with(seed: u64, modules: &[(&str, &str)], body: &str) -> Vec<String> {
    let (position, watch) = (empty_3x3(), Watch::ample());
    let mut script = script("bot.lua", &bot_with(&format!("{body} return game:moves()[1]")));
    script.modules.extend(modules.iter().map(|&(name, text)| (name.into(), text.into())));
    let plugin = noughts_lua::bot(&script, noughts_lua::BotEnv { seed, ..env(position.game()) });
    let mut bot = plugin.unwrap().create_thinker(position.game(), &Options::default()).unwrap();
    for _ in 0..2 {
        bot.choose(&position, &watch.search(1, None)).unwrap();
    }
    watch.printed.into_inner().unwrap()
}

#[test]
fn the_date_comes_from_the_seed_and_advances() {
    let body = "math.randomseed(os.time()) print(os.date(), math.random(1 << 40))";
    let moves = printed_with(1, &[], body);
    assert_eq!(moves, printed_with(1, &[], body));
    assert_ne!(moves, printed_with(2, &[], body));
    assert_ne!(moves[0], moves[1]);
    assert_prints(
        "local began = os.time() repeat until os.difftime(os.time(), began) >= 2 print('done')",
        "done",
    );
}

#[test]
fn dates_convert_both_ways() {
    assert_prints(
        "print(os.date('%Y-%m-%d %H:%M:%S %a', 951782400), os.date('!%H', 3600))",
        "2000-02-29 00:00:00 Tue\t01",
    );
    assert_prints("print(os.time({ year = 1970, month = 1, day = 1 }))", "43200");
    assert_prints(
        "local t = { year = 2023, month = 14, day = 30 } os.time(t) print(t.year, t.month, t.day, t.yday)",
        "2024\t3\t1\t61",
    );
    assert_prints(
        "for t = -5e9 // 1, 5e9, 9999991 do assert(os.time(os.date('*t', t)) == t) end print('same')",
        "same",
    );
}

#[test]
fn the_standard_libraries_can_be_required() {
    let body = r#"package.path = package.path .. ";./?.lua"
        for _, name in ipairs({ "_G", "coroutine", "debug", "io", "math", "os", "package", "string", "table", "utf8" }) do
          assert(require(name) == _G[name] and package.loaded[name] == _G[name], name)
        end
        print(package.config:sub(1, 1), (pcall(require, "lfs")), (package.searchpath("a", package.path)))"#;
    assert_prints(body, "/\tfalse\tnil");
    assert_eq!(
        printed_with(1, &[("debug", "return 'mine'")], "print((require('debug')))")[0],
        "mine"
    );
}

#[test]
fn modules_load_as_in_lua() {
    let modules = [
        ("pkg.init", "return require(... .. '.part')"),
        ("pkg.part", "return 'part'"),
        ("early", "package.loaded[...] = 'early' require('early')"),
        ("counter", "LOADS = (LOADS or 0) + 1 return LOADS"),
        ("broken", "error('broken', 0)"),
        ("circle", "require('circle')"),
    ];
    for (body, expected) in [
        ("print(require('pkg'), require('bot.pkg'), require('early'))", "part\tpart\tearly"),
        (
            "require('counter') package.loaded.counter = nil print(require('counter'), require('counter'))",
            "2\t2",
        ),
        ("package.preload.made = function(name) return name end print(require('made'))", "made"),
        ("pcall(require, 'broken') print(pcall(require, 'broken'))", "false\tbroken"),
        ("print(pcall(require, 'circle'))", "false\tthe module `circle` requires itself"),
    ] {
        assert_eq!(printed_with(1, &modules, body)[0], expected);
    }
}

#[test]
fn globals_are_an_ordinary_table() {
    assert_prints(
        "if DEBUG then error('on') end local setfenv = setfenv or 5 print(DEBUG, setfenv)",
        "nil\t5",
    );
    assert_prints("calls = (calls or 0) + 1 print(calls, getmetatable(_G))", "1\tnil");
    assert_prints(
        "setmetatable(_G, { __index = function(_, name) return name end }) print(lazy)",
        "lazy",
    );
}

#[test]
fn output_is_gathered_into_lines() {
    let body = "io.write('a', 1, ' ', 2.5) io.stdout:write('b'):write('\\n\\nc') print('d')
        io.stderr:write(game:moves()[1], '\\n') io.stdout:setvbuf('no') io.flush() io.output():flush()
        warn('hidden') warn('@on') warn('w') io.write(io.type(io.stderr))";
    assert_prints(body, "a1 2.5b\n\ncd\n1,1\nLua warning: w\nfile");
    assert_prints("for _ = 1, 5000 do io.write('xx') end", &format!("{}...", "x".repeat(4096)));

    let (position, watch) = (empty_3x3(), Watch::ample());
    let mut bot = thinker(&bot_with("io.write('before') error('no')"), position.game()).unwrap();
    bot.choose(&position, &watch.search(1, None)).unwrap_err();
    assert_eq!(watch.printed.into_inner().unwrap(), ["before"]);
}

#[test]
fn text_can_be_loaded() {
    assert_prints(
        "X = 2 print(load('return X + ...')(1), load('return X', 'name', 't', { X = 5 })())",
        "3\t5",
    );
    assert_prints(
        "local parts = { '7', 'return ' } print(load(function() return table.remove(parts) end)())",
        "7",
    );
    assert_prints("print(load('+', '=sum'))", "nil\tsum:1: unexpected symbol near '+'");
    assert_prints(
        "print(load('return os')() == os, (pcall(load('io.open(\"x\")'))))",
        "true\tfalse",
    );
}

#[test]
fn a_script_can_debug_itself() {
    let trace = printed(&empty_3x3(), "print(select(2, xpcall(error, debug.traceback, 'oops')))");
    assert_has(&trace, &["oops\nstack traceback:", "bot.lua:2:"]);
    assert_prints(
        "local at = debug.getinfo(1, 'Sl') print(at.short_src, at.currentline)",
        "bot.lua\t2",
    );
    assert_prints(
        "local function f() return debug.getinfo(1, 'f').func end print(f() == f, debug.getinfo(f).what, debug.getinfo(50))",
        "true\tLua\tnil",
    );
    let set_environment = "local function f() return X end
        local own = { X = 'own' }
        debug.upvaluejoin(f, 1, function() return own end, 1)
        print(debug.getupvalue(f, 1), f(), X)";
    assert_prints(set_environment, "_ENV\town\tnil");
    let hide_strings = "local saved = getmetatable('') debug.sethook() debug.setmetatable('', nil)
        local works = pcall(function() return ('a'):upper() end)
        debug.setmetatable('', saved) debug.sethook(debug.gethook())
        print(works, ('a'):upper())";
    assert_prints(hide_strings, "false\tA");
}

#[test]
fn the_collector_takes_every_option() {
    let body = "for _, option in ipairs({ 'collect', 'stop', 'restart', 'step', 'count', 'incremental',
          'generational', 'setpause', 'setstepmul', 'isrunning' }) do
          assert(collectgarbage(option) ~= nil, option)
        end
        print(collectgarbage(), type(collectgarbage('step', 10)), (pcall(collectgarbage, 'other')))";
    assert_prints(body, "0\tboolean\tfalse");
}

#[test]
fn a_script_runs_in_what_looks_like_the_main_thread() {
    let body = "local function where() print(coroutine.isyieldable(), (select(2, coroutine.running()))) end
        where() coroutine.wrap(where)()";
    assert_prints(body, "false\ttrue\ntrue\tfalse");
}

#[test]
fn a_library_can_probe_the_options() {
    assert_prints("print(options[1], options._class, #options, next(options))", "nil\tnil\t0\tnil");
}
