//! `cargo bench --bench lua`. Each figure is the fastest of many short runs.

mod safe_api;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../engine/lua/tests/api/support.rs"]
mod support;

use noughts_platform::thread::cpu_seconds;
use noughts_sdk::{Game, Options, Rng};
use support::*;

/// Seconds of CPU time for one run of each. They take turns, so that all have the same conditions.
fn fastest<const N: usize>(runs: [&mut dyn FnMut(); N]) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for index in (0..N).cycle().take(50 * N) {
        let began = cpu_seconds();
        runs[index]();
        best[index] = best[index].min(cpu_seconds() - began);
    }
    best
}

fn searches() {
    let (position, watches) = (&empty_3x3(), [Watch::ample(), Watch::ample()]);
    let [on_api, on_table] =
        ["scripts/bots/alpha-beta.lua", "benches/lua/plain_table.lua"].map(file);
    let search = |text, watch| {
        let mut bot = thinker(text, position.game()).unwrap();
        move || _ = bot.choose(position, &Watch::search(watch, 1, None)).unwrap()
    };
    let [ours, plain, safe, no_hook, hook] = fastest([
        &mut search(&on_api, &watches[0]),
        &mut search(&on_table, &watches[1]),
        &mut safe_api::search(&on_api, position, false),
        &mut safe_api::search(&on_table, position, false),
        &mut safe_api::search(&on_table, position, true),
    ]);
    let [report, plain_report] = watches.map(|watch| watch.report.into_inner().unwrap());
    assert_eq!(Some(report.nodes as f64), plain_report.score, "the searches differ");
    println!(
        "alpha-beta at 3x3, {} nodes: {:.2} ms on the API, {:.2} ms on a plain table, ratio {:.2} (target 1.5)",
        report.nodes,
        ours * 1e3,
        plain * 1e3,
        ours / plain
    );
    println!("with mlua's safe API in place of ours: {:.2} times as long", safe / ours);
    println!("on a plain table, with a permanent hook: {:.2} times as long", hook / no_hook);
}

/// Against an interpreter with Lua's own `pairs`.
fn loops() {
    let position = empty_3x3();
    for (name, key, size) in
        [("list", "n", 3), ("list", "n", 9), ("list", "n", 225), ("table", "'k' .. n", 9)]
    {
        let text = format!(
            "local t = {{}} for n = 1, {size} do t[{key}] = n end
            return {{ choose = function(game)
              local sum = 0
              for _ = 1, 50000 // {size} do for _, n in pairs(t) do sum = sum + n end end
              return game:moves()[1]
            end }}"
        );
        let (mut bot, watch) = (thinker(&text, position.game()).unwrap(), Watch::ample());
        let [ours, stock] = fastest([
            &mut || _ = bot.choose(&position, &watch.search(1, None)).unwrap(),
            &mut safe_api::search(&text, &position, false),
        ]);
        println!("pairs over a {name} of {size}: {:.2} times as long as Lua's own", ours / stock);
    }
}

fn playouts(name: &str, game: &Game, count: u32) {
    let mut position = after(game, "");
    let [seconds] = fastest([&mut || {
        let mut rng = Rng(1);
        (0..count).for_each(|_| assert!(position.playout(&mut rng, || true).unwrap().is_some()));
    }]);
    println!("playouts a second, {name}: {:.0}", f64::from(count) / seconds);
}

fn main() {
    searches();
    loops();

    let (native, trivial) = (grid(&size(&[3, 3])), bot_with("return game:moves()[1]"));
    let env = env(&native);
    let mut load = || {
        let plugin = noughts_lua::bot(&script("bot.lua", &trivial), env.clone()).unwrap();
        plugin.create_thinker(&native, &Options::default()).unwrap();
    };
    println!("loading a bot for a new game: {:.0} us", fastest([&mut load])[0] * 1e6);

    let scripted = |path: &str| rules(&file(path), &Options::default()).unwrap();
    playouts("3x3 native", &native, 20_000);
    playouts("3x3 in Lua", &scripted("benches/lua/plain_rules.lua"), 300);
    for name in ["wild", "notakto", "order-chaos", "numerical", "morris"] {
        playouts(name, &scripted(&format!("scripts/rules/{name}.lua")), 50);
    }
}
