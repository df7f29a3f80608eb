use std::process::ExitCode;
use std::sync::Arc;

use noughts::Engine;
use noughts_core::{
    Answer, BotFactory, Error, ErrorKind, Frame, Result, Seating, Variant, names_around,
};
use noughts_sdk::{Move, Position};
use serde_json::json;

use crate::flags::{BotFlags, GameFlags, MovesFlag};
use crate::output::{self, BotOutput};
use crate::reproduce::{Reproducible, same_conditions};

/// One move from a bot
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts think 3x3 minimax --moves \"1,1 0,0\"\n  noughts think connect4 mcts:nodes=5000 --seed 1 --json\n  noughts think gomoku best --time 0.5"
)]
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

    /// For a bot that keeps state: first ask it on each of its turns after this many of --moves
    #[arg(long, value_name = "N")]
    since: Option<usize>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let variant = args.game.variant(catalogue, &args.variant)?;
    let (position, played) = args.moves.play(&variant)?;
    let bot = catalogue.bot(&args.bot)?;
    if position.turn().is_none() {
        return Err(Error::bad_input(
            "the game is over after those moves, so there is nothing to think about",
        ));
    }
    let flags = same_conditions(catalogue, &args.game, &variant, &args.bots);
    let factory = Reproducible::new(
        catalogue.bot_factory(&bot, &variant, &args.bots.conditions())?,
        &bot,
        &variant,
        &args.variant,
        &flags,
    );
    factory.prepare(&BotOutput).map_err(|error| error.before_play(&bot.name))?;
    let answer = match ask(&factory, &bot.name, &variant, &position, &args) {
        Ok(answer) => answer,
        Err(failure) => {
            if matches!(failure, Error { kind: ErrorKind::Bot, .. }) {
                output::note(&super::show::picture(&variant, &Frame::of(&position)?, played));
            }
            return Err(failure.naming_bot(&bot.name));
        }
    };
    let (name, report, seconds) = (
        variant.notation.move_name(&position, answer.mv)?,
        answer.report,
        answer.time.as_secs_f64(),
    );
    if args.json {
        output::print_json(
            &json!({"move": name, "nodes": report.nodes, "seconds": seconds, "depth": report.depth, "score": report.score}),
        )?;
    } else {
        let depth = report.depth.map(|depth| format!(", depth {depth}")).unwrap_or_default();
        let score = report.score.map(|score| format!(", score {score:.2}")).unwrap_or_default();
        output::print(&format!(
            "{} plays {name} (nodes {}, {seconds:.3} s{depth}{score})",
            bot.name, report.nodes
        ))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn ask(
    factory: &dyn BotFactory,
    name: &str,
    variant: &Arc<Variant>,
    position: &Position,
    args: &Args,
) -> Result<Answer> {
    let seat = position.turn().unwrap_or_default();
    let names = names_around(name, seat, "human", variant);

    let mut bot = factory.begin(&Seating {
        seat,
        names: &names,
        seed: args.bots.seed_or_random(),
        observer: &BotOutput,
    })?;
    let earlier: &[Move] = if args.since.is_some() { position.history() } else { &[] };
    let mut replayed = Position::start(&variant.game)?;
    for (count, &mv) in earlier.iter().enumerate() {
        if Some(count) >= args.since && replayed.turn() == Some(seat) {
            bot.choose(&replayed, &BotOutput)?;
        }
        replayed.play(mv)?;
        replayed.commit();
    }
    bot.choose(position, &BotOutput)
}
