use noughts::{Engine, Result};

use super::play::{self, UiFlags};
use crate::flags;
use crate::games::GameArgs;

const EXAMPLES: &str = "\
Examples:
  noughts review                         your last game
  noughts review --game 12 --ui web      one from `noughts games`, in a browser
  noughts review games.jsonl --json";

/// Every move of a game, judged
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    games: GameArgs,

    /// The time for the whole game [default: 8, or 120 on a screen that fills in as it goes]
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    time: Option<f64>,

    #[command(flatten)]
    ui: UiFlags,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    play::review(args.games.one(engine.catalogue())?.0, args.time, args.ui, engine)
}
