use crate::support::{Sandbox, assert_has};
use crate::{FIRST_MOVE, bot_with};

const SLOW_PATTERN: &str = "string.match(string.rep('x', 3000), 'x*x*x*x*x*y')";

/// Why the script forfeits a game in which no move of its own is played.
#[track_caller]
fn forfeit(script: &str, flags: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("broken.lua", script);
    let run = sandbox
        .run(&format!("play 3x3 -p random -p broken.lua --seed 1 --ui json {flags}"))
        .succeeds();
    let ended = &run.events("ended")[0];
    assert_eq!(
        (&ended["reason"], &ended["winners"]),
        (&"forfeit".into(), &serde_json::json!([1])),
        "{script}"
    );
    assert!(run.events("moved").iter().all(|event| event["seat"] == 1));
    ended["position"]["outcome"]["detail"].as_str().unwrap().to_owned()
}

#[test]
fn every_endless_loop_forfeits_on_time() {
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "coroutine.wrap(function() while true do end end)()",
        "xpcall(error, function() while true do end end)",
        "table.move({}, 1, math.maxinteger - 1, 2)",
        "string.rep('', 1 << 60)",
        "while true do print(('flood'):rep(100)) end",
        SLOW_PATTERN,
    ] {
        assert_has(&forfeit(&bot_with(body), "--time 0.01"), &["ran out of time"]);
    }
}

#[test]
fn a_loop_while_loading_forfeits() {
    assert_has(&forfeit("while true do end", ""), &["ran out of time"]);
}

#[test]
fn every_other_fault_forfeits_in_play_and_at_load() {
    for (body, expected) in [
        (
            "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
            "finalizers",
        ),
        ("local s = 'x' while true do s = s .. s end", "256 MB"),
        ("local function f() return 1 + f() end f()", "calls itself without end"),
        ("error('oops')", "oops"),
        ("io.open('written', 'w')", "cannot use files"),
        ("os.execute('touch written')", "cannot run programs"),
    ] {
        assert_has(&forfeit(&bot_with(body), "--time 60"), &["broken.lua:2: ", expected]);
        assert_has(&forfeit(body, ""), &["broken.lua:1: ", expected]);
    }
    assert_has(&forfeit(&bot_with(""), ""), &["returned no move"]);
    assert_has(&forfeit("", ""), &["returns nothing"]);
    assert_has(&forfeit("return {", ""), &["broken.lua:1: "]);
}

#[test]
fn an_illegal_move_is_never_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("centre.lua", bot_with("return game:parse('1,1')"));
    let run = sandbox.run("think 3x3 centre.lua --moves 1,1").exits(1);
    run.complains(&["centre forfeits", "`1,1` illegal", "taken"]);
}

#[test]
fn the_next_game_starts_after_a_worker_is_killed() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "slow.lua",
        bot_with(&format!("if game:turn() == 1 then {SLOW_PATTERN} end {FIRST_MOVE}")),
    );
    let table = sandbox.json("arena 3x3 slow.lua random --games 4 --jobs 1 --time 0.01");
    let slow = table["players"]
        .as_array()
        .unwrap()
        .iter()
        .find(|player| player["name"] == "slow")
        .unwrap();
    assert_eq!((&table["games"], &slow["forfeits"]), (&4.into(), &2.into()));
}

#[test]
fn a_busy_machine_makes_nobody_forfeit() {
    let sandbox = Sandbox::new();
    let body = "local half = game:time_left() / 2 while game:time_left() > half do end";
    sandbox.write(
        "half.lua",
        bot_with(&format!("if #game:history() == 0 then {body} end {FIRST_MOVE}")),
    );
    let table = sandbox.json("arena 3x3 half.lua --games 8 --jobs 8 --time 0.3");
    assert_eq!(table["players"][0]["forfeits"], 0);
}

#[test]
fn output_is_capped_and_stays_text() {
    let sandbox = Sandbox::new();
    let body =
        format!("print('\\27[2J') for _ = 1, 200 do print(('x'):rep(100000)) end {FIRST_MOVE}");
    sandbox.write("loud.lua", bot_with(&body));
    let run = sandbox.run("think 3x3 loud.lua --time 60").succeeds().complains(&["is not shown"]);
    assert!(run.stderr.len() < 70_000 && !run.stderr.contains('\x1b'));
}

#[test]
fn the_command_in_a_forfeit_reproduces_it_for_a_bot_with_state() {
    let sandbox = Sandbox::new();
    let body = "picks[#picks + 1] = math.random(1000)
        assert(#picks < 3, table.concat(picks, '+'))
        return game:moves()[1]";
    sandbox.write("third.lua", format!("local picks = {{ }}\n{}", bot_with(body)));
    let run = sandbox.run("play 4x4 -p random -p third.lua --ui plain").succeeds();
    let text = run.stdout + &run.stderr;
    let rest_of_line = |start| text.split_once(start).expect(&text).1.lines().next().unwrap();
    let again = sandbox.run(rest_of_line("To see it again: noughts ")).exits(1);
    again.complains(&[rest_of_line("third.lua:4: "), "4 |         assert(", "X"]);
}
