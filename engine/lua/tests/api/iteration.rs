//! `pairs` and `next`, as the Lua manual describes them.

use crate::support::*;

const KEYS: &str = "local function keys(...)
  local all = {}
  for key in ... do all[#all + 1] = tostring(key) end
  return table.concat(all, ' ')
end ";

#[track_caller]
fn assert_prints(body: &str, expected: &str) {
    assert_eq!(printed(&empty_3x3(), &format!("{KEYS}{body}")), expected, "{body}");
}

#[test]
fn pairs_gives_next_the_table_and_nil() {
    for table in ["{}", "{ 1, 2 }", "{ a = 1 }", "setmetatable({ a = 1 }, {})"] {
        let body = "local f, s, c = pairs(t) print(f == next, s == t, c, select('#', pairs(t)))";
        assert_prints(&format!("local t = {table} {body}"), "true\ttrue\tnil\t3");
    }
    assert_prints(
        "print(select('#', next({})), select('#', next({ 1 }, 1)) > 0, next({ 7 }))",
        "1\ttrue\t1\t7",
    );
}

#[test]
fn an_iterator_can_be_used_again_and_on_any_table() {
    let twice =
        "local f, s, c = pairs(t) print(keys(f, s, c), keys(f, s, c)) t.z = 1 print(keys(f, s, c))";
    assert_prints(&format!("local t = {{ a = 1, b = 2 }} {twice}"), "a b\ta b\na b z");
    assert_prints(&format!("local t = {{ 1, 2 }} {twice}"), "1 2\t1 2\n1 2 z");
    assert_prints(
        &format!("local t = {{ a = 1, b = 2 }} for _ in pairs(t) do break end {twice}"),
        "a b\ta b\na b z",
    );
    assert_prints("print(keys(pairs({ 1 }), { d = 1, c = 1, b = 1, a = 1 }))", "a b c d");
}

#[test]
fn only_a_list_passes_for_one() {
    assert_prints(
        "print(keys(pairs({ 1, 2, [0] = 0 })), keys(pairs({ 1, nil, 3 })))",
        "0 1 2\t1 3",
    );
    assert_prints(
        "print(keys(pairs({ 1, ['2'] = 0, [3] = 0 })), keys(pairs({ ['1'] = 0 })))",
        "1 3 2\t1",
    );
    assert_prints(
        "print(keys(pairs({ 1, 2, [1.5] = 0, [math.maxinteger] = 0 })))",
        "1 2 9223372036854775807 1.5",
    );
    assert_prints("local t = { 1 } next(t) t.x = 2 print(next(t, 1))", "x\t2");
}

#[test]
fn the_metamethod_decides_and_may_yield() {
    let body = "local function step(_, n) return n < 2 and n + 1 or nil end
        local t = setmetatable({ a = 1 }, { __pairs = function(t) coroutine.yield() return step, t, 0 end })
        local run = coroutine.wrap(function() return keys(pairs(t)) end)
        run()
        print(run(), keys(next, t))";
    assert_prints(body, "1 2\ta");
}

#[test]
fn a_loop_that_was_left_keeps_no_weak_key() {
    let body = "local t = setmetatable({}, { __mode = 'k' })
        local function fill() local a, b = {}, {} t[a], t[b] = 1, 2 for _ in pairs(t) do break end end
        fill() collectgarbage() collectgarbage()
        print(next(t))";
    assert_prints(body, "nil");
}

/// Lua leaves these undefined, but scripts do them, and must go on playing the same games.
#[test]
fn keys_that_a_loop_adds_are_visited_only_at_the_end_of_a_list() {
    let grow = |table: &str, key: &str| {
        format!(
            "local t, n = {table}, 0 for k in pairs(t) do n = n + 1 if n < 5 then t[{key}] = 1 end end print(n)"
        )
    };
    assert_prints(&grow("{ 1 }", "k + 1"), "5");
    assert_prints(&grow("{ [7] = 1, [3] = 1, a = 1 }", "(tonumber(k) or 0) + 1"), "3");
    assert_prints(&grow("{ a = 1, b = 1 }", "k .. 'x'"), "2");
    let search = "local t, seen = { a = 1, b = 1, c = 1 }, ''
        for key in pairs(t) do
          seen, t.b = seen .. key, nil
          for _ in pairs(t) do break end
          t.b = 1
        end
        print(seen)";
    assert_prints(search, "abc");
}

/// Several loops take turns on one table, look ahead, stop early and clear fields. Keys are added
/// only between such rounds. Each step is compared with a search of all possible keys.
#[test]
fn every_step_gives_the_least_later_key() {
    let body = r#"
        local all = { -1, 0, 1, 2, 3, 4, 5, 6, 0.5, "1", "a", "b", false, true }
        local function after(t, key)
          local is_later = key == nil
          for _, each in ipairs(all) do
            if is_later and t[each] ~= nil then return each end
            is_later = is_later or each == key
          end
        end
        local t, steps = {}, 0
        for _ = 1, 4000 do
          for _, key in ipairs(all) do t[key] = nil end
          for key = 1, math.random(0, 6) do t[key] = key end
          for _ = 1, math.random(0, 1) * math.random(8) do t[all[math.random(#all)]] = false end
          local loops = {}
          for _ = 1, math.random(30) do
            local which = math.random(3)
            local loop = loops[which] or { step = math.random(3) == 1 and next or pairs(t) }
            local key, value = loop.step(t, loop.key)
            assert(key == after(t, loop.key) and (key == nil or value == t[key]))
            loop.key, loops[which], steps = key, key ~= nil and loop or nil, steps + 1
            local extra = math.random(10)
            if extra == 1 then t[all[math.random(#all)]] = nil end
            if extra == 2 and key ~= nil then assert(next(t, key) == after(t, key)) end
            if extra == 3 then loops[which] = nil end
          end
        end
        print(steps > 50000)"#;
    assert_prints(body, "true");
}
