//! `cargo bench --bench lua`. Each figure is the quickest of many short runs.

#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../engine/lua/tests/api/support.rs"]
mod support;

use noughts_platform::thread::cpu_seconds;
use noughts_sdk::{Game, Options, Report, Rng};
use support::*;

/// Seconds of CPU time for one run.
fn quickest(mut run: impl FnMut()) -> f64 {
    let time = |_| {
        let began = cpu_seconds();
        run();
        cpu_seconds() - began
    };
    (0..30).map(time).fold(f64::INFINITY, f64::min)
}

/// The two take turns, so that both meet the same conditions.
fn searches(paths: [&str; 2]) -> [(f64, Report); 2] {
    let (position, watch) = (empty_3x3(), Watch::ample());
    let mut bots = paths.map(|path| thinker(&file(path), position.game()).unwrap());
    let mut best = [(f64::INFINITY, Report::default()); 2];
    for side in (0..2).cycle().take(200) {
        let began = cpu_seconds();
        bots[side].choose(&position, &watch.search(1, None)).unwrap();
        best[side] = (best[side].0.min(cpu_seconds() - began), *watch.report.lock().unwrap());
    }
    best
}

fn playouts(name: &str, game: &Game, count: u32) {
    let mut position = after(game, "");
    let seconds = quickest(|| {
        let mut rng = Rng(1);
        (0..count).for_each(|_| assert!(position.playout(&mut rng, || true).unwrap().is_some()));
    });
    println!("playouts a second, {name}: {:.0}", f64::from(count) / seconds);
}

fn main() {
    let [(ours, report), (plain, plain_report)] =
        searches(["scripts/bots/alpha-beta.lua", "benches/lua/plain_table.lua"]);
    assert_eq!(Some(report.nodes as f64), plain_report.score, "the searches differ");
    println!(
        "alpha-beta at 3x3, {} nodes: {:.2} ms on the API, {:.2} ms on a plain table, ratio {:.2} (target 1.5)",
        report.nodes,
        ours * 1e3,
        plain * 1e3,
        ours / plain
    );

    let (native, trivial) = (grid(&size(&[3, 3])), bot_with("return game:moves()[1]"));
    let env = env(&native);
    let load = || {
        let plugin = noughts_lua::bot(&script("bot.lua", &trivial), env.clone()).unwrap();
        plugin.create_thinker(&native, &Options::default()).unwrap();
    };
    println!("loading a bot for a new game: {:.0} us", quickest(load) * 1e6);

    let scripted = |path: &str| rules(&file(path), &Options::default()).unwrap();
    playouts("3x3 native", &native, 20_000);
    playouts("3x3 in Lua", &scripted("benches/lua/plain_rules.lua"), 300);
    for name in ["wild", "notakto", "order-chaos", "numerical", "morris"] {
        playouts(name, &scripted(&format!("scripts/rules/{name}.lua")), 50);
    }
}
