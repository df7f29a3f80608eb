//! The limits on time and memory, for scripts that run on a thread of the caller's own process.

use std::sync::Barrier;
use std::time::Duration;

use noughts_sdk::{Options, Position};

use crate::support::*;

/// Runs `test` on a new thread, and fails if it hangs.
fn on_a_thread(what: &str, test: impl FnOnce() -> String + Send + 'static) -> String {
    let (sender, receiver) = std::sync::mpsc::channel();
    std::thread::spawn(move || sender.send(test()));
    receiver.recv_timeout(Duration::from_secs(120)).expect(what)
}

#[test]
fn an_endless_loop_is_stopped_on_its_line() {
    const SETUP: &str = "local function loop() while true do end end \
        local function closing() local _ <close> = setmetatable({}, { __close = loop }) loop() end";
    for body in [
        "while true do end",
        "while true do pcall(loop) end",
        "while true do xpcall(loop, loop) end",
        "xpcall(error, loop)",
        "coroutine.wrap(loop)()",
        "coroutine.wrap(function() while true do pcall(loop) end end)()",
        "while true do coroutine.resume(coroutine.create(loop)) end",
        "local function f(n) for _ = 1, n do coroutine.wrap(f)(n - 1) end end f(50)",
        "local _ <close> = setmetatable({}, { __close = loop })",
        "pcall(closing)",
        "coroutine.wrap(closing)()",
        "local co = coroutine.create(closing) coroutine.resume(co) coroutine.close(co)",
        "table.sort({ 1, 2 }, loop)",
        "while true do xpcall(table.sort, loop, { 1, 2 }, loop) end",
        "while true do game:moves() end",
        "while true do load(loop) end",
        "while true do pcall(load('while true do end', '=text')) end",
        "debug.sethook() collectgarbage('stop') loop()",
        "while true do io.write('x') end",
        "pairs(setmetatable({}, { __pairs = loop }))",
    ] {
        let message = on_a_thread(body, move || {
            let (position, late) = (empty_3x3(), Watch { time_left: -1.0, ..Watch::default() });
            let mut bot = thinker(&bot_with(&format!("{SETUP} {body}")), position.game()).unwrap();
            bot.choose(&position, &late.search(1, None)).unwrap_err().to_string()
        });
        assert_has(&message, &["bot.lua:2: it ran out of time"]);
    }
}

#[test]
fn an_endless_loop_is_stopped_while_loading() {
    let load = || thinker("while true do end", empty_3x3().game()).err().unwrap().to_string();
    assert_has(&on_a_thread("loading", load), &["bot.lua:1: it ran out of time"]);
}

#[test]
fn a_bot_has_a_limit_on_memory_and_recursion() {
    let large_board = || after(&grid(&size(&[100, 100])), "");
    for (body, expected) in [
        ("local s = 'x' while true do s = s .. s end", "bot.lua:2: it used more than its 256 MB"),
        ("string.rep('x', 1 << 30)", "256 MB"),
        ("collectgarbage('stop') load('return (...):rep(1 << 30)')('x')", "256 MB"),
        ("coroutine.wrap(string.rep)('x', 1 << 30)", "256 MB"),
        ("assert(pcall(string.rep, 'x', 1 << 30))", "not enough memory"),
        ("local all = {} while true do all[#all + 1] = game:copy() end", "256 MB"),
        ("local all = {} while true do all[#all + 1] = game:moves() end", "256 MB"),
        ("local function f() return 1 + f() end f()", "bot.lua:2: stack overflow; a function"),
        (
            "local t = setmetatable({}, { __index = function(t, k) return t[k] end }) return t.x",
            "stack overflow",
        ),
    ] {
        let fail = move || choice(&bot_with(body), &large_board(), 1, 1).unwrap_err().to_string();
        assert_has(&on_a_thread(body, fail), &[expected]);
    }
    let garbage = "for _ = 1, 5000 do game:copy() end print('collected')";
    assert_eq!(printed(&large_board(), garbage), "collected");
}

#[test]
fn rules_have_the_stated_memory_in_each_thread() {
    assert_has(&file("docs/limits.md"), &["64 MB in each thread"]);
    // In each of four threads, the rules keep 40 MB and then take more in `moves`.
    let results_of_taking = |megabytes: u32| {
        let text = format!(
            "local function take(megabytes)
              local blocks = {{}}
              for index = 1, megabytes do blocks[index] = ('x'):rep(1 << 10):rep(1 << 10) end
              return blocks
            end
            KEPT = take(40)
            return {{ size = {{ 3 }}, play = print, outcome = print,
              moves = function() take({megabytes}) return {{ 1 }} end }}"
        );
        let (game, all_loaded) = (rules(&text, &Options::default()).unwrap(), Barrier::new(4));
        let list_moves = || {
            let position = Position::start(&game);
            all_loaded.wait();
            position?.moves()
        };
        std::thread::scope(|scope| {
            [(); 4].map(|()| scope.spawn(list_moves)).map(|thread| thread.join().unwrap())
        })
    };
    assert!(results_of_taking(20).iter().all(Result::is_ok));
    for result in results_of_taking(25) {
        assert_has(result.unwrap_err().message(), &["rules.lua:3: it used more than its 64 MB"]);
    }
}

/// The test runs itself again, in a process where no thread can get the stack that it asks for.
#[test]
fn it_is_an_error_if_the_watchdog_cannot_start() {
    let impossible = (1u64 << 60).to_string();
    if std::env::var("RUST_MIN_STACK").as_ref() == Ok(&impossible) {
        assert!(noughts_lua::start_watchdog().is_err());
        let fault = thinker(&bot_with(""), empty_3x3().game()).err().unwrap();
        return assert_has(fault.message(), &["cannot start the thread"]);
    }
    let run = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--test-threads=1", "if_the_watchdog_cannot_start"])
        .env("RUST_MIN_STACK", impossible)
        .output()
        .unwrap();
    assert_has(&String::from_utf8_lossy(&run.stdout), &["1 passed"]);
}

/// The test runs itself again, in a process that may have less memory than a bot may.
#[cfg(target_os = "linux")]
#[test]
fn the_process_ends_if_the_system_refuses_memory() {
    if std::env::var_os("LITTLE_MEMORY").is_some() {
        printed(&empty_3x3(), "pcall(string.rep, 'x', 200000000)");
        return;
    }
    let run = std::process::Command::new("sh")
        .args(["-c", "ulimit -c 0; ulimit -d 100000; exec \"$0\" if_the_system_refuses_memory"])
        .arg(std::env::current_exe().unwrap())
        .env("LITTLE_MEMORY", "1")
        .output()
        .unwrap();
    assert_eq!(run.status.code(), None);
    assert_has(&String::from_utf8_lossy(&run.stderr), &["memory allocation of 2000000", "failed"]);
}
