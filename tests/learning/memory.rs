//! `game:memory()` and `finish`, as a script sees them.

use crate::support::Sandbox;
use crate::{COUNT, recall, with_bot};

/// Makes the same random changes to a table, and gives a digest of all that it saw.
const EXERCISE: &str = r#"
function exercise(root, seed)
  local seen = {}
  local function roll(count) seed = seed * 6364136223846793005 + 1442695040888963407 return (seed >> 33) % count + 1 end
  local function note(value) seen[#seen + 1] = type(value) == "table" and "table" or tostring(value) end
  local keys, values = { "a", "b", "\0", true, false, 0, -1.5, "list" }, { false, true, 1, 1.0, "x", 0.25 }
  for _ = 1, 40 do
    local t = root
    for _ = 2, roll(4) do
      local inner = t[keys[roll(3)]]
      t = type(inner) == "table" and inner or t
    end
    local key, value, step = keys[roll(7)], values[roll(6)], roll(14)
    t.list = t.list or {}
    if step <= 2 then t[key] = value
    elseif step == 3 then t[key] = t ~= root and roll(2) == 1 and root or nil
    elseif step == 4 then local new = {} t[key] = new new.a = value
    elseif step == 5 then root[key] = t
    elseif step == 6 then note(t[key]) note(rawget(t, keys[roll(7)]))
    elseif step == 7 then rawset(t, key, roll(2) == 1 and value or nil)
    elseif step == 8 and roll(4) == 1 then for k, v in pairs(t) do note(k) note(v) end
    elseif step == 9 and roll(4) == 1 then note((next(t))) note(rawlen(t.list))
    elseif step == 10 then table.insert(t.list, roll(#t.list + 1), roll(99)) table.insert(t.list, roll(99))
    elseif step == 11 then note(table.remove(t.list)) note(#t.list)
    elseif step == 12 then table.sort(t.list) note(table.concat(t.list, ","))
    elseif step == 13 then
      note(getmetatable(t))
      local metatable = { __index = function() return "default" end, __call = roll(2) == 1 and print or nil }
      note(setmetatable(t, metatable)[key]) note(getmetatable(t) == metatable)
      setmetatable(t, nil)
    end
  end
  return table.concat(seen, " ")
end
"#;

#[test]
fn it_behaves_as_one_plain_table_for_every_seat_and_game() {
    let step = "memory.steps = (memory.steps or 0) + 1
        memory.root, memory.seen = memory.root or {}, memory.seen or {}
        memory.seen[memory.steps] = exercise(memory.root, memory.steps)";
    let sandbox = with_bot(step, step);
    sandbox.write("bot.lua", EXERCISE.to_owned() + &sandbox.read("bot.lua"));
    sandbox.run("train 3x3 bot.lua --games 20 --seed 1").succeeds();
    for _ in 0..4 {
        sandbox.run("play 3x3 -p bot.lua -p bot.lua --learn --json --seed 1").succeeds();
    }
    sandbox.run("train 3x3 bot.lua --against random --games 10 --seed 1").succeeds();
    let compare = "plain = {} for step = 1, memory.steps do
        assert(exercise(plain, step) == memory.seen[step], step) end
        exercise(plain, 0) == exercise(memory.root, 0), memory.steps > 200";
    assert_eq!(recall(&sandbox, &format!("{EXERCISE}{compare}")), "true\ttrue");
}

#[test]
fn seats_share_the_memory_but_not_their_locals_which_last_one_game() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "bot.lua",
        "local moves, log = 0
        return {
          start = function(game) game:memory().log = game:memory().log or {} log = game:memory().log end,
          choose = function(game) moves = moves + 1 return game:moves()[1] end,
          finish = function(game) log[#log + 1] = game:seat() .. ':' .. moves end,
        }",
    );
    sandbox.run("train 3x3 bot.lua --games 2").succeeds();
    assert_eq!(recall(&sandbox, "table.concat(memory.log, ' ')"), "1:4 2:3 1:4 2:3");
}

#[test]
fn finish_can_undo_the_whole_game() {
    let finish = "assert(game:over() and game:learning())
        for _ = 1, #game:history() do game:undo() end
        memory[game:key()] = game:moves()[5]";
    let sandbox = with_bot("assert(not pcall(game.undo, game))", finish);
    sandbox.run("train 3x3 bot.lua --games 1").succeeds();
    assert_eq!(
        recall(&sandbox, "memory[game:key()] == game:parse('1,1'), game:learning()"),
        "true\tfalse"
    );
}

#[test]
fn what_cannot_be_stored_is_named() {
    for (finish, message) in [
        ("memory.me = game", "`game:memory().me` is a game; a memory holds"),
        (
            "memory[2] = { next = coroutine.create(print) }",
            "`game:memory()[2].next` is a coroutine",
        ),
        ("memory.t = { [{}] = 1 }", "`game:memory().t[{...}]` has a table as its key"),
    ] {
        with_bot("", finish).run("train 3x3 bot.lua").exits(1).complains(&[message]);
    }
}

#[test]
fn very_deep_tables_are_kept() {
    let sandbox = with_bot("", "for _ = 1, 5000 do memory.list = { rest = memory.list } end");
    sandbox.run("train 3x3 bot.lua --games 2").succeeds();
    let count = "n, list = 0, memory.list while list do n, list = n + 1, list.rest end\nn";
    assert_eq!(recall(&sandbox, count), "20000");
}

#[test]
fn a_game_that_would_pass_the_limit_is_undone_and_dropped_tables_do_not_count() {
    let block = "{ ('a'):rep(20 << 20) }";
    let sandbox = with_bot("", &format!("{COUNT} memory[math.max(2, memory.games)] = {block}"));
    let run = sandbox.run("train 3x3 bot.lua --against random --time 60");
    run.exits(1).complains(&["bot.memory", "limit of 64 MiB"]).prints(&["played 4 games"]);
}
