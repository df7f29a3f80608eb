use std::process::ExitCode;
use std::time::Instant;

use noughts::Engine;
use noughts_core::Result;
use serde_json::json;

use crate::flags::{GameFlags, MovesFlag};
use crate::output;

/// Count the move sequences of each length
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts perft 3x3 9\n  noughts perft connect4 6 --moves \"4 4\" --json"
)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file
    variant: String,

    /// The longest sequences to count
    #[arg(value_parser = clap::value_parser!(u16).range(..=1000))]
    depth: u16,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    moves: MovesFlag,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let variant = args.game.variant(catalogue, &args.variant)?;
    let (mut position, _) = args.moves.play(&variant)?;
    let started = Instant::now();
    let counts = noughts_lab::perft(&mut position, args.depth.into())?;
    let seconds = started.elapsed().as_secs_f64();
    if args.json {
        output::print_json(&json!({"counts": counts, "seconds": seconds}))?;
    } else {
        let mut rows = vec![vec!["moves".to_owned(), "sequences".to_owned()]];
        rows.extend(
            (1..).zip(&counts).map(|(length, count)| vec![format!("{length}"), count.to_string()]),
        );
        output::print(&format!("{}\nCounted in {seconds:.3} s.", output::table(&rows, 0..2)))?;
    }
    Ok(ExitCode::SUCCESS)
}
