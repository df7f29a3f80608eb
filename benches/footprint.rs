//! Counts what each search allocates, and times how long it overruns a short budget.
//!
//! `cargo bench --bench footprint` fails if a search passes its memory cap, or allocates for its nodes.

use std::sync::Mutex;
use std::time::Instant;

use noughts_sdk::{Game, Options, Plugin, Position, Report, Search, Supervisor, Value};

struct Watch {
    start: Instant,
    seconds: f64,
    nodes: Mutex<u64>,
}

impl Supervisor for Watch {
    fn time_left(&self) -> f64 {
        self.seconds - self.start.elapsed().as_secs_f64()
    }

    fn report(&self, report: Report) {
        *self.nodes.lock().unwrap() = report.nodes;
    }
}

struct Footprint {
    nodes: u64,
    allocations: usize,
    peak: usize,
    seconds: f64,
}

fn measure(
    bot: &(&str, Plugin, Options),
    game: &Game,
    nodes: Option<u64>,
    seconds: f64,
    memory: usize,
) -> Footprint {
    let mut thinker = bot.1.create_thinker(game, &bot.2).unwrap();
    let mut position = Position::start(game).unwrap();
    // On a large empty board, `combined` takes the middle with no search.
    let moves = position.moves().unwrap();
    position.play(moves[moves.len() / 2]).unwrap();
    let watch = Watch { start: Instant::now(), seconds, nodes: Mutex::new(0) };
    // A search of one thread runs on the caller's, which is the one that is counted.
    let search = Search { seed: 1, nodes, threads: 1, memory, supervisor: &watch };
    let counts = allocation_counter::measure(|| _ = thinker.choose(&position, &search).unwrap());
    Footprint {
        seconds: watch.start.elapsed().as_secs_f64(),
        nodes: watch.nodes.into_inner().unwrap(),
        allocations: counts.count_total as usize,
        peak: counts.bytes_max as usize,
    }
}

fn grid(size: &[i64], line: i64, gravity: bool) -> (String, Game) {
    let options = Options::default()
        .with("size", Value::Integers(size.to_vec()))
        .with("line", Value::Integer(line))
        .with("gravity", Value::Bool(gravity));
    let game = noughts_grid::plugin().create_game(2, &options, None, &|_, _| Ok(0));
    (format!("{size:?}"), game.unwrap())
}

fn main() {
    const CAP: usize = 4 << 20;
    const AMPLE: usize = 1 << 30;
    let plain = Options::default;
    let bots = [
        ("minimax", noughts_minimax::plugin(), plain()),
        ("mcts", noughts_mcts::plugin(), plain()),
        ("mcts, threats", noughts_mcts::plugin(), plain().with("threats", Value::Bool(true))),
        ("combined", noughts_combined::plugin(), plain()),
    ];
    println!(
        "| board | bot | nodes | allocations | peak kB | peak kB under a cap of {} |",
        CAP >> 10
    );
    println!("|---|---|---|---|---|---|");
    for (name, game) in [
        grid(&[7, 6], 4, true),
        grid(&[4, 4, 4], 4, false),
        grid(&[15, 15], 5, false),
        grid(&[48, 47], 5, false),
    ] {
        for bot in &bots {
            let [free, capped] = [AMPLE, CAP]
                .map(|memory| measure(bot, &game, Some(100_000), f64::INFINITY, memory));
            let Footprint { nodes, allocations, peak, .. } = free;
            println!(
                "| {name} | {} | {nodes} | {allocations} | {} | {} |",
                bot.0,
                peak >> 10,
                capped.peak >> 10
            );
            // The solver's tables have 2,048 parts, and each grows by itself.
            let most = if bot.0 == "combined" { nodes / 20 } else { nodes / 100 };
            assert!(allocations as u64 <= most, "it allocates for its nodes");
            assert!(capped.peak <= CAP, "it passes its memory cap");
        }
    }
    println!("\n| board | bot | ms taken of 10 |\n|---|---|---|");
    for (name, game) in
        [grid(&[128, 128], 5, false), grid(&[5; 6], 4, false), grid(&[16384], 9000, false)]
    {
        for bot in &bots {
            println!(
                "| {name} | {} | {:.1} |",
                bot.0,
                1e3 * measure(bot, &game, None, 0.01, AMPLE).seconds
            );
        }
    }
}
