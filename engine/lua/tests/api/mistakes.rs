use crate::support::*;

fn fault(text: &str) -> String {
    let position = after(&grid(&size(&[3, 3])), "2,2");
    choice(text, &position, 1, 100).unwrap_err().to_string()
}

#[test]
fn a_beginners_mistakes_are_named() {
    for (body, expected) in [
        ("return game.moves()[1]", "bot.lua:2: call `moves` with a colon: `game:moves()`"),
        ("game.play(game:moves()[1])", "`game:play()`, not `game.play()`"),
        ("game.lines_through(1)", "`game:lines_through()`"),
        ("return game.moves[1]", "call it, as in `game:moves()`"),
        ("return game:movse()[1]", "bot.lua:2: a game has no method `movse`; did you mean `moves`"),
        ("local best = game:moves()[1] return bset", "`bset` is not defined; did you mean `best`?"),
        (
            "local best bset = game:moves()[1] return best",
            "`bset` is set but never read; did you mean `best`?",
        ),
        ("return options.depth", "no option `depth` is declared"),
        ("game:play(Nil)", "the global `Nil` is not defined; did you mean `nil`?"),
        ("do local best = 1 end return best", "visible only after its `local`"),
        ("return '1,1'", "returned the text `1,1`, not a move; `game:parse(text)`"),
        ("return 5", "returned the number 5, not a move"),
        ("return game:moves()", "returned a table, not a move"),
        ("return game:moves()[0]", "count from 1"),
        ("local _ = game:moves()[1]", "bot.lua:1: `choose` returned no move"),
        ("game:undo()", "bot.lua:2: `game:undo()` has no move to undo"),
        ("return game:parse('2,2')", "`2,2` illegal: "),
        ("return game:history()[1]", "returned the illegal move 2,2: "),
        ("game:play(game:history()[1])", "bot.lua:2: `game:play` was given the illegal move 2,2"),
        ("game:play(game:history()[1])", "follow each `game:play` with `game:undo`"),
        ("game:score(1)", "no score before the end"),
        ("game:mark(0, 0)", "0,0 is outside the 3x3 board; coordinates count from 1"),
        ("game:mark(game:moves()[1])", "`move.to`"),
        ("return game:moves()[1] + 1", "a move is not a number"),
        ("math.pwo(2, 2)", "`math` has no function `pwo`"),
        ("for _ in pairs(game.moves) do end", "did you forget `()`"),
        ("io.write({})", "`print` takes anything"),
        ("require('helper')", "move it to `bot/helper.lua`"),
        ("require('./helper.lua')", "move it to `bot/helper.lua`"),
        ("require('bit')", "has the operators"),
        ("if 1 != 2 then end", "bot.lua:2: 'then' expected near '!'; Lua writes `!=` as `~=`"),
        ("game:report({ scor = 1 })", "did you mean `score`?"),
        ("require('serch')", "did you mean `search`?"),
        ("error({})", "it called `error` with a table"),
        ("coroutine.yield()", "outside a coroutine"),
    ] {
        assert_has(&fault(&bot_with(body)), &[expected]);
    }
    assert_has(&fault("local function choose(game) end"), &["bot.lua: the script returns nothing"]);
    let with_self =
        "local bot = {} function bot:choose(game) return game:moves()[1] end return bot";
    assert_has(&fault(with_self), &["with a dot, not a colon"]);
    assert_has(&fault("return function(game) end"), &["returns a function"]);
    assert_has(&fault("return { chose = print }"), &["did you mean `choose`?"]);
    assert_has(&fault("return { choose = print, options = { time = 1 } }"), &["`time`"]);
}

#[test]
fn an_error_that_a_nil_global_causes_names_it() {
    for (body, expected) in [
        ("DEPTH()", "the global `DEPTH` is not defined"),
        ("for _ = 1, DEPTH do end", "the global `DEPTH` is not defined"),
        ("if DEBUG or 1 < DEPTH then end", "the global `DEPTH` is not defined"),
        ("local moves = {} for _ in ipairs(mvoes) do end", "did you mean `moves`?"),
        ("for _ in pairs(WEIGHTS) do end", "`WEIGHTS`"),
        ("local depth = DEPTH\nreturn depth + 1", "at bot.lua:2 the global `DEPTH` is not defined"),
        ("local t = { n = DEPTH }\nreturn t.n + 1", "at bot.lua:2 the global `DEPTH`"),
        (
            "local function f(n)\nreturn n + 1 end\nlocal _ = OTHER\nf(DEPTH)",
            "at bot.lua:5 the global `DEPTH`",
        ),
        ("local _ = 1 < LIMIT\nLIMIT = 3", "the global `LIMIT` has no value yet"),
        ("local unpack = unpack or nil\nunpack({})", "in Lua 5.4 it is `table.unpack`"),
        ("return require('lists').pick(MOVES)", "`MOVES`"),
    ] {
        assert_has(&fault(&bot_with(body)), &[expected]);
    }
    let unrelated = "local unpack = table.unpack or unpack\nif DEBUG then end return ({}).x.y";
    assert!(!fault(&bot_with(unrelated)).contains("global"));
}

#[test]
fn an_error_shows_its_source_and_only_the_users_frames() {
    let text = "local lists = require('lists')
local function rate(move)
  return move.to + {}
end
return { choose = function(game)
  local best = lists.best(game:moves(), function(move) return 1 + rate(move) end)
  return best
end }";
    let expected = "bot.lua:3: attempt to perform arithmetic on a table value
    3 |   return move.to + {}
traceback:
  bot.lua:3 in `rate`
  bot.lua:6 in `score`
  bot.lua:6";
    assert_eq!(fault(text), expected);
}

#[test]
fn a_long_path_and_a_module_keep_their_names() {
    let game = grid(&size(&[3, 3]));
    let name = format!("{}/bot.lua", "folder".repeat(20));
    let mut script = script(&name, "require('bot.deep.part')");
    script.modules.insert("deep.part".into(), "\nerror('no')".into());
    let fault = noughts_lua::bot(&script, env(&game)).err().unwrap().to_string();
    let module = name.replace(".lua", "/deep/part.lua");
    assert!(fault.starts_with(&format!("{module}:2: no\n    2 | error('no')")), "{fault}");
}

#[test]
fn checking_syntax_runs_nothing() {
    assert!(noughts_lua::check_syntax(&script("a.lua", "#!/bin/lua\nwhile true do end")).is_ok());
    let fault = noughts_lua::check_syntax(&script("a.lua", "\nreturn }")).unwrap_err();
    assert_has(fault.message(), &["a.lua:2: ", "2 | return }"]);
}
