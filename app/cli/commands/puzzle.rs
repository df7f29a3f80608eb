use std::num::NonZeroUsize;

use noughts::{Engine, Error, Result};

use super::play::{self, UiFlags};
use crate::flags::{self, GameFlags};

const EXAMPLES: &str = "\
Examples:
  noughts puzzle connect4 --in 3
  noughts puzzle gomoku -p @Ada          counts towards Ada's tally
  noughts puzzle mine.toml --seed 1 --json";

/// Find the win in N of your moves
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file [default: 3x3]
    pub variant: Option<String>,

    /// The moves that you have, the winning one included
    #[arg(long = "in", value_name = "N", default_value = "2", value_parser = moves)]
    pub within: NonZeroUsize,

    /// Who solves it: `@NICKNAME` keeps a tally
    #[arg(short, long, value_name = "PLAYER")]
    pub player: Option<String>,

    #[command(flatten)]
    pub game: GameFlags,

    /// Gives the same puzzles again
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,

    /// How long to look for each [default: 30]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    pub time: Option<f64>,

    #[command(flatten)]
    pub ui: UiFlags,
}

fn moves(text: &str) -> Result<NonZeroUsize> {
    text.trim().parse().map_err(|_| Error::bad_input("give a whole number of moves, from 1"))
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    play::puzzle(args, engine)
}
