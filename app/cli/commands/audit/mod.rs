mod account;

use std::process::ExitCode;
use std::time::{Duration, Instant};

use account::Account;
use clap::builder::RangedU64ValueParser;
use indicatif::ProgressBar;
use noughts::Engine;
use noughts_core::{Error, NoObserver, Result};
use noughts_host::{Conditions, Limits, Timing};
use noughts_lab::audit::{Audit, Coverage, Verdict};

use crate::flags::{self, BotFlags, GameFlags, MovesFlag};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  noughts audit 3x3 mybot.lua
  noughts audit 3x3 medium --seed 1 --json
  noughts audit torus best --only-seat 1
  noughts audit connect4 mybot.lua --budget 60";

/// Can this bot be beaten? Tries every line of play against it
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file
    variant: String,

    /// A name from `noughts list`, or a file, with any options: `mcts:nodes=1000`
    bot: String,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    moves: MovesFlag,

    #[command(flatten)]
    bots: BotFlags,

    /// The time for the whole audit, past which the answer is "not decided"
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds, allow_negative_numbers = true, default_value = "600")]
    budget: f64,

    /// How many seeds to try [default: several, if the bot's moves depend on the seed]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=100_000))]
    seeds: Option<usize>,

    /// Try the bot in this seat alone
    #[arg(long, value_name = "N")]
    only_seat: Option<usize>,

    /// Assume nothing of the bot: merge no lines, and load it afresh for each
    #[arg(long)]
    fresh: bool,

    /// Positions at once [default: the number of cores]
    #[arg(long, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=Limits::MAX_THREADS as u64))]
    jobs: Option<usize>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let started = Instant::now();
    let variant = args.game.variant(catalogue, &args.variant)?;
    let (position, _) = args.moves.play(&variant)?;
    let bot = catalogue.bot(&args.bot)?;
    if position.turn().is_none() {
        return Err(Error::bad_input(
            "the game is over after those moves, so there is nothing to try",
        ));
    }
    let seats: Vec<_> = (0..variant.game.seats())
        .filter(|seat| args.only_seat.is_none_or(|only| only == seat + 1))
        .collect();
    if seats.is_empty() {
        return Err(Error::bad_input(format!(
            "--only-seat must be from 1 to {}",
            variant.game.seats()
        )));
    }
    let factory = catalogue.bot_factory(
        &bot,
        &variant,
        &Conditions { timing: Timing::Cpu, ..args.bots.conditions() },
    )?;
    factory.prepare(&NoObserver).map_err(|error| error.before_play(&bot.name))?;
    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(200));
    let show = |seed, &Coverage { depth, positions, .. }: &Coverage| {
        if !spinner.is_hidden() {
            let seconds = started.elapsed().as_secs();
            spinner.set_message(format!(
                "seed {seed}: no loss within {depth} moves; {positions} positions, {seconds} s"
            ));
        }
    };
    let audit = Audit {
        variant: &variant,
        factory: &*factory,
        name: &bot.name,
        seats: &seats,
        opening: position.history(),
        seed: args.bots.seed_or_random(),
        seeds: args.seeds,
        fresh: args.fresh,
        jobs: args.jobs.unwrap_or_else(noughts_platform::thread::cores),
        deadline: started + Duration::from_secs_f64(args.budget),
        analyser: catalogue.plugin(crate::SOLVER).map(|(plugin, _)| plugin),
        progress: &show,
    };
    let findings = audit.run();
    spinner.finish_and_clear();
    let findings = findings?;
    let account = Account {
        args: &args,
        catalogue,
        variant: &variant,
        bot: &bot,
        opening: position.history().len(),
        findings: &findings,
    };
    if args.json {
        output::print_json(&account.json()?)?;
    } else {
        output::print(&account.text()?)?;
    }
    Ok(if matches!(findings.verdict, Verdict::Beaten(_)) {
        ExitCode::FAILURE
    } else {
        ExitCode::SUCCESS
    })
}
