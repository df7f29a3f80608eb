//! Seats the players, plugs a front end into the bus, and runs the match.

pub mod screen;
mod seating;

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use noughts_core::{BotAdapter, Bus, Match, MatchSetup, Result};
use noughts_host::{Catalogue, Conditions, PlayerSpec, Settings};
use serde::Deserialize;

use crate::flags::{self, BotFlags, GameFlags, MovesFlag};
use crate::output;
use crate::reproduce::{Reproducible, same_conditions};

const EXAMPLES: &str = "\
Examples:
  noughts play                              3x3 against the computer
  noughts play connect4 -p hard -p human    the computer starts
  noughts play 4d                           asks who is playing
  noughts play gomoku -p human -p human     two people at one keyboard
  noughts play 3x3 --set size=5x5 --set line=4 -p mybot.lua";

/// Play a game
#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file [default: 3x3]
    variant: Option<String>,

    /// One for each seat, in turn order: `human`, `@NICKNAME`, a bot's name or its file
    #[arg(short, long = "player", value_name = "PLAYER")]
    players: Vec<String>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    moves: MovesFlag,

    #[command(flatten)]
    bots: BotFlags,

    /// The front end [default: auto]
    #[arg(long, ignore_case = true)]
    ui: Option<Ui>,

    /// The same as `--ui json`
    #[arg(long, conflicts_with = "ui")]
    json: bool,

    /// Play game after game for this long, then report how well the clock was kept
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    run_for: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Ui {
    Auto,
    Tui,
    Plain,
    Json,
}

/// `[play]` in the settings.
#[derive(Deserialize)]
struct Defaults {
    variant: String,
    opponent: String,
    hint: String,
    ui: Ui,
}

pub fn from_menu(catalogue: &Catalogue) -> Result<ExitCode> {
    run(Args::default(), catalogue)
}

/// The last thing done when rules have hung.
pub fn abandon() {
    screen::restore();
}

pub fn run(args: Args, catalogue: &Catalogue) -> Result<ExitCode> {
    let settings = Settings::load(catalogue)?;
    let defaults: Defaults = settings.section("play")?;
    let ui = if args.json { Ui::Json } else { args.ui.unwrap_or(defaults.ui) };
    let variant_text = args.variant.as_deref().unwrap_or(&defaults.variant);
    let spec = catalogue.variant(variant_text, &args.game.set).map_err(|error| {
        if args.variant.is_none() { settings.blame("play", "variant", error) } else { error }
    })?;
    let opponent = || {
        catalogue.bot(&defaults.opponent).map_err(|error| settings.blame("play", "opponent", error))
    };
    let Some(seating) = seating::arrange(&args, &spec, catalogue, ui != Ui::Json, opponent)? else {
        return Ok(ExitCode::SUCCESS);
    };
    let variant = Arc::new(spec.build(Some(seating.specs.len()))?);
    let opening = args.moves.play(&variant)?.0.history().to_vec();

    let mut bus = Bus::default();
    let endless = args.run_for.is_some();
    match ui {
        Ui::Json => noughts_ui::json::plug(&mut bus, endless).map_err(output::failure)?,
        Ui::Auto | Ui::Tui if screen::is_capable() => {
            crate::logging::divert(catalogue.home().map(|home| home.data.as_path()));
            screen::plug(&mut bus, &settings, endless)?;
        }
        Ui::Auto | Ui::Tui | Ui::Plain => {
            noughts_ui::plain::plug(&mut bus, endless).map_err(output::failure)?
        }
    }

    let players = seating.players();
    let attended = ui != Ui::Json && players.iter().any(|player| player.is_human);
    let conditions = Conditions { reloads: true, ..args.bots.conditions() };
    let flags = same_conditions(&args.game, &variant, &args.bots);
    for (player, spec) in players.iter().zip(&seating.specs) {
        if let PlayerSpec::Bot(bot) = spec {
            let entrant = Reproducible::new(
                catalogue.entrant(bot, &variant, &conditions)?,
                bot,
                &variant,
                variant_text,
                &flags,
            );
            bus.plug(BotAdapter::player(player.id, &player.name, Arc::new(entrant)));
        }
    }
    if attended {
        let adviser = catalogue
            .bot(&defaults.hint)
            .and_then(|bot| catalogue.entrant(&bot, &variant, &conditions));
        bus.plug(BotAdapter::adviser(
            adviser.map_err(|error| settings.blame("play", "hint", error))?,
        ));
    }

    let setup = MatchSetup {
        variant,
        players,
        seats_fixed: seating.fixed,
        seed: args.bots.seed_or_random(),
        opening,
        resumed: None,
        pauses: attended,
    };
    let timings = bus.run(Match::new(setup)?, args.run_for.map(Duration::from_secs_f64))?;
    if endless {
        output::note(&timings.to_string());
    }
    Ok(ExitCode::SUCCESS)
}
