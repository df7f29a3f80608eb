use noughts::{Engine, Error, Result};
use noughts_host::{Catalogue, Timer};
use noughts_platform::thread::cpu_seconds;
use noughts_sdk::{Game, Options, Position, Rng, Search, Seats, Thinker, Value};
use serde::Serialize;
use serde_json::json;

use crate::flags::{self, GameFlags};
use crate::output;
use crate::search::{Stopwatch, thinker};

const VARIANTS: [&str; 6] = ["3x3", "connect4", "ultimate", "qubic", "gomoku", "4d"];
const ROUNDS: usize = 3;
const SIMULATIONS: u64 = 10_000;
/// Slow rules get no longer than this for their simulations.
const SECONDS_PER_SEARCH: f64 = 1.0;
const MEMORY: usize = 256 << 20;

/// Measure the speed of this build
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts bench\n  noughts bench gomoku --set size=19x19 --json"
)]
pub struct Args {
    /// Names from `noughts list`, or TOML files
    #[arg(default_values = VARIANTS)]
    variants: Vec<String>,

    #[command(flatten)]
    game: GameFlags,

    /// The length of a round; each figure is the best of three
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds, default_value = "0.2")]
    round: f64,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Figures<'a> {
    variant: &'a str,
    playouts_per_s: f64,
    mcts_sims_per_s: f64,
    /// Simulations with two threads over those with one, by the wall clock.
    two_thread_gain: f64,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let catalogue = engine.catalogue();
    let load = |name: &String| args.game.variant(catalogue, name);
    let variants = args.variants.iter().map(load).collect::<Result<Vec<_>>>()?;
    let mut results = Vec::new();
    for (name, variant) in args.variants.iter().zip(variants) {
        results.push(measure(catalogue, name, &variant.game, args.round)?);
    }
    let signature = signature(catalogue)?;
    if args.json {
        return output::print_json(&json!({"results": results, "signature": signature}));
    }
    output::print(&format!("{}\nSignature: {signature} nodes.", table(&results)))
}

fn table(results: &[Figures]) -> String {
    let rate = |rate: f64| match rate {
        ..1e3 => format!("{rate:.0}"),
        ..1e6 => format!("{:.1} k", rate / 1e3),
        _ => format!("{:.2} M", rate / 1e6),
    };
    let heading = ["variant", "playouts/s", "MCTS simulations/s", "two threads"].map(String::from);
    let rows = results.iter().map(|figures| {
        let Figures { variant, playouts_per_s, mcts_sims_per_s, two_thread_gain } = *figures;
        let gain = format!("{two_thread_gain:.2}x");
        [variant.into(), rate(playouts_per_s), rate(mcts_sims_per_s), gain]
    });
    output::columns([heading].into_iter().chain(rows))
}

fn measure<'a>(
    catalogue: &Catalogue,
    variant: &'a str,
    game: &Game,
    round: f64,
) -> Result<Figures<'a>> {
    let (mut position, mut rng) = (Position::start(game)?, Rng(1));
    if position.turn().is_none() {
        return Err(Error::bad_input(format!("{variant} is over before its first move")));
    }
    let playouts_per_s = best_rate(round, || playouts(&mut position, &mut rng))?;
    let mut mcts = thinker(catalogue, "mcts", game, &Options::default())?;
    let mcts_sims_per_s = best_rate(round, || {
        Ok(search(&mut mcts, &position, rng.next_u64(), SIMULATIONS, 1, SECONDS_PER_SEARCH)?.0)
    })?;
    let two_thread_gain = two_thread_gain(&mut mcts, &position, round)?;
    Ok(Figures { variant, playouts_per_s, mcts_sims_per_s, two_thread_gain })
}

/// By the wall clock, in timed searches, as a game has them. One thread and two take turns.
fn two_thread_gain(mcts: &mut Thinker, position: &Position, round: f64) -> Result<f64> {
    let mut totals = [(0.0, 0.0); 2];
    for (seed, threads) in (0..).zip([1, 2].repeat(2 * ROUNDS)) {
        let (nodes, seconds) = search(mcts, position, seed, u64::MAX, threads, round / 2.0)?;
        totals[threads - 1].0 += nodes.max(1) as f64;
        totals[threads - 1].1 += seconds;
    }
    let [one, two] = totals.map(|(nodes, seconds)| nodes / seconds);
    Ok(two / one)
}

/// Plays some random games, and counts them.
fn playouts(position: &mut Position, rng: &mut Rng) -> Result<u64> {
    let mut winners = [Seats::NOBODY; 256];
    // Few enough to be quick on any board, and enough to hide the reading of the clock.
    let batch = (4096 / position.game().shape().cells()).clamp(1, winners.len());
    let (rules, state) = (position.context(), position.state());
    if rules.playouts(state, position.moves_left(), rng, &mut winners[..batch])? {
        return Ok(batch as u64);
    }
    position.playout(rng, || true)?;
    Ok(1)
}

/// For each second of CPU time. `work` says how many things it did.
fn best_rate(round: f64, mut work: impl FnMut() -> Result<u64>) -> Result<f64> {
    let mut best = 0.0;
    for _ in 0..ROUNDS {
        let (cpu_before, timer, mut done) = (cpu_seconds(), Timer::wall(round), work()?);
        while timer.used().as_secs_f64() < round {
            done += work()?;
        }
        best = f64::max(best, done as f64 / (cpu_seconds() - cpu_before));
    }
    Ok(best)
}

/// The nodes of some seeded searches that end by themselves. Only a change to a search changes it.
fn signature(catalogue: &Catalogue) -> Result<u64> {
    let plain = Options::default;
    let enable = |option| plain().with(option, Value::Bool(true));
    let searches = [
        ("connect4", &[][..], "minimax", plain().with("depth", Value::Integer(8))),
        ("torus", &[], "mcts", plain()),
        ("4x4", &["size=4x3", "line=3", "gravity=true"], "mcts", enable("guided")),
        ("4x4", &["size=4x3", "line=3"], "mcts", enable("threats")),
        ("4x4", &[], "solver", plain()),
    ];
    let mut nodes = 0;
    for (variant, set, strategy, options) in searches {
        let flags = GameFlags { set: set.iter().map(|&text| text.into()).collect(), seats: None };
        let game = &flags.variant(catalogue, variant)?.game;
        let mut thinker = thinker(catalogue, strategy, game, &options)?;
        nodes += search(&mut thinker, &Position::start(game)?, 1, 10_000_000, 1, f64::INFINITY)?.0;
    }
    Ok(nodes)
}

/// Returns the nodes that the search reports, and its seconds.
fn search(
    thinker: &mut Thinker,
    position: &Position,
    seed: u64,
    nodes: u64,
    threads: usize,
    seconds: f64,
) -> Result<(u64, f64)> {
    let supervisor = &Stopwatch::start(seconds, |_, _| ());
    let nodes = (nodes < u64::MAX).then_some(nodes);
    thinker.choose(position, &Search { seed, nodes, threads, memory: MEMORY, supervisor })?;
    Ok(supervisor.reading())
}
