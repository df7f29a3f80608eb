use noughts::Engine;
use noughts_core::{Answer, BotFactory, Error, ErrorKind, Frame, Result, Seating, names_around};
use noughts_sdk::{Position, Report};
use serde_json::json;

use crate::flags::{BotFlags, PositionArgs};
use crate::output::{self, BotOutput};
use crate::reproduce::{Reproducible, same_conditions};

/// Ask a bot for one move
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts think 3x3 minimax --moves \"1,1 0,0\"\n  noughts think connect4 mcts:nodes=5000 --seed 1 --json\n  noughts think gomoku best --time 0.5"
)]
pub struct Args {
    #[command(flatten)]
    position: PositionArgs,

    /// A name from `noughts list`, or a file, with any options: `mcts:nodes=1000`
    bot: String,

    #[command(flatten)]
    bots: BotFlags,

    /// For a bot that keeps state: first ask it on each of its turns after this many of --moves
    #[arg(long, value_name = "N")]
    since: Option<usize>,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let catalogue = engine.catalogue();
    let (variant, position, played) = args.position.load(catalogue)?;
    let bot = catalogue.bot(&args.bot)?;
    let Some(seat) = position.turn() else {
        return Err(Error::bad_input(
            "the game is over after those moves, so there is nothing to think about",
        ));
    };
    let flags = same_conditions(catalogue, &args.position.game, &variant, &args.bots);
    let factory = catalogue.bot_factory(&bot, &variant, &args.bots.conditions())?;
    let factory = Reproducible::new(factory, &bot, &variant, &args.position.variant, &flags);
    factory.prepare(&BotOutput).map_err(|error| error.before_play(&bot.name))?;
    let (names, seed) =
        (&names_around(&bot.name, seat, "human", &variant), args.bots.seed_or_random());
    let seating = Seating { seat, names, seed, observer: &BotOutput };
    let answer = ask(&factory, &seating, &position, args.since);
    if let Err(Error { kind: ErrorKind::Bot, .. }) = answer {
        output::note(&super::show::picture(&variant, &Frame::of(&position)?, played));
    }
    let Answer { mv, report, time, .. } = answer.map_err(|error| error.naming_bot(&bot.name))?;
    let (name, seconds) = (variant.notation.move_name(&position, mv)?, time.as_secs_f64());
    let Report { nodes, depth, score, .. } = report;
    if args.json {
        return output::print_json(
            &json!({"move": name, "nodes": nodes, "seconds": seconds, "depth": depth, "score": score}),
        );
    }
    let depth = depth.map(|depth| format!(", depth {depth}")).unwrap_or_default();
    let score = score.map(|score| format!(", score {score:.2}")).unwrap_or_default();
    output::print(&format!(
        "{} plays {name} (nodes {nodes}, {seconds:.3} s{depth}{score})",
        bot.name
    ))
}

fn ask(
    factory: &dyn BotFactory,
    seating: &Seating,
    position: &Position,
    since: Option<usize>,
) -> Result<Answer> {
    let mut bot = factory.begin(seating)?;
    let mut replayed = Position::start(position.game())?;
    for (count, &mv) in position.history().iter().enumerate().filter(|_| since.is_some()) {
        if Some(count) >= since && replayed.turn() == Some(seating.seat) {
            bot.choose(&replayed, &BotOutput)?;
        }
        replayed.play(mv)?;
        replayed.commit();
    }
    bot.choose(position, &BotOutput)
}
