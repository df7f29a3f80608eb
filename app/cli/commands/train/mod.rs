mod summary;
mod worker;

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use indicatif::ProgressBar;
use noughts::{Engine, Result};
use noughts_core::BotObserver;
use noughts_platform::signals::watch_for_interrupt;
use noughts_sdk::Report;
pub use worker::task;

use crate::flags::{BotFlags, GameFlags};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  noughts train 3x3 temporal-difference                 it plays itself
  noughts train 3x3 matchboxes --against random --games 5000
  noughts train connect4 mybot.lua --against easy --against medium --seed 1

The memory of NAME.lua is NAME.memory, beside it. Ctrl-C stops, and keeps what was learnt.
The same command goes on from there.";

/// As shells report a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;
const MAX_GAMES: u64 = 1_000_000_000;

/// Let a Lua bot learn
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file
    variant: String,

    /// The learner: a script, or the name of a bot in Lua
    bot: String,

    /// An opponent, which does not learn; repeat it for more [default: the learner plays itself]
    #[arg(long, value_name = "BOT")]
    against: Vec<String>,

    /// Games to play, on top of those of earlier runs
    #[arg(long, value_name = "N", default_value_t = 20_000, value_parser = clap::value_parser!(u64).range(1..=MAX_GAMES))]
    games: u64,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    bots: BotFlags,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let (seed, interrupted) = (args.bots.seed_or_random(), watch_for_interrupt());
    let bar = output::progress_bar(seed, args.games);
    let progress = Progress { bar, is_self_play: args.against.is_empty(), interrupted };
    let trained = worker::train(engine.catalogue(), seed, &progress);
    progress.bar.iter().for_each(ProgressBar::finish_and_clear);
    let (summary, ended) = match trained {
        // The signal may have come before the worker could take it.
        Err(error) if error.signal.is_some() && progress.cancelled() => {
            return Ok(INTERRUPTED.into());
        }
        trained => trained?,
    };
    if ended.is_ok() || summary.games > 0 {
        summary.print(args.json)?;
    }
    ended?;
    if summary.games < args.games {
        output::note(&format!("Stopped. `--games {}` plays the rest.", args.games - summary.games));
        return Ok(INTERRUPTED.into());
    }
    Ok(ExitCode::SUCCESS)
}

struct Progress {
    bar: Option<ProgressBar>,
    is_self_play: bool,
    interrupted: Arc<AtomicBool>,
}

impl BotObserver for Progress {
    fn cancelled(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    /// Its nodes are the games so far, and its score is the latest point of the curve.
    fn report(&self, Report { nodes, score, .. }: Report) {
        let (Some(bar), Some(share)) = (&self.bar, score) else { return };
        let what = if self.is_self_play { "draws" } else { "score" };
        bar.set_position(nodes);
        bar.set_message(format!("{what} {:.0}% lately", 100.0 * share));
    }

    fn print(&self, text: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| output::note(text)),
            None => output::note(text),
        }
    }
}
