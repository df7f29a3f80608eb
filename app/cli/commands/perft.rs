use std::time::Instant;

use noughts::{Engine, Result};
use serde_json::json;

use crate::flags::PositionArgs;
use crate::output;

/// Count the move sequences of each length
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts perft 3x3 9\n  noughts perft connect4 6 --moves \"4 4\" --json"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// The longest sequences to count
    #[arg(value_parser = clap::value_parser!(u16).range(..=1000))]
    depth: u16,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let (_, mut position, _) = args.position.load(engine.catalogue())?;
    let started = Instant::now();
    let counts = noughts_lab::perft(&mut position, args.depth.into())?;
    let seconds = started.elapsed().as_secs_f64();
    if args.json {
        return output::print_json(&json!({"counts": counts, "seconds": seconds}));
    }
    let rows = (1..).zip(counts).map(|(length, count)| [length, count].map(|it| it.to_string()));
    let rows = [["moves", "sequences"].map(String::from)].into_iter().chain(rows);
    output::print(&format!("{}\nCounted in {seconds:.3} s.", output::table(rows, 0..2)))
}
