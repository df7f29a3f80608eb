//! Works out who plays what, from the command line, the menu or a game left unfinished.

mod menu;
mod plan;
mod recorder;
mod seating;
mod session;
mod so_far;

use std::path::PathBuf;
use std::process::ExitCode;

use noughts_core::Result;
use noughts_host::{Catalogue, Settings};
use noughts_ui::menu::Choice;
use noughts_ui::{plain, tui};
use plan::Plan;
use serde::Deserialize;
pub use so_far::with_game_so_far;

use crate::flags::{self, BotFlags, GameFlags, MovesFlag};
use crate::{output, screen};

const EXAMPLES: &str = "\
Examples:
  noughts play                              3x3 against the computer
  noughts play connect4 -p hard -p human    the computer starts
  noughts play 4d                           asks who is playing
  noughts play gomoku -p human -p human     two people at one keyboard
  noughts play -p @Ada --record games.jsonl with a profile, keeping a record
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

    /// Append each finished game to this record file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Go on with the last unfinished game; a -p for every seat changes its players
    #[arg(long, conflicts_with_all = ["variant", "set", "seats", "moves"])]
    resume: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum, Deserialize)]
#[serde(try_from = "String")]
enum Ui {
    Auto,
    Tui,
    Plain,
    Json,
}

impl TryFrom<String> for Ui {
    type Error = &'static str;

    fn try_from(name: String) -> std::result::Result<Self, Self::Error> {
        clap::ValueEnum::from_str(name.trim(), true).or(Err("use `auto`, `tui`, `plain` or `json`"))
    }
}

/// `[play]` in the settings.
#[derive(Deserialize)]
struct Defaults {
    variant: String,
    opponent: String,
    menu: Vec<String>,
    hint: String,
    ui: Ui,
}

/// What every step of the command works from.
struct Context<'a> {
    args: Args,
    catalogue: &'a Catalogue,
    settings: Settings,
    defaults: Defaults,
}

impl<'a> Context<'a> {
    fn new(args: Args, catalogue: &'a Catalogue) -> Result<Self> {
        let settings = Settings::load(catalogue)?;
        Ok(Self { args, catalogue, defaults: settings.section("play")?, settings })
    }

    /// Never `Auto`.
    fn ui(&self) -> Ui {
        match self.args.ui.unwrap_or(self.defaults.ui) {
            _ if self.args.json => Ui::Json,
            Ui::Auto | Ui::Tui if tui::is_capable() => Ui::Tui,
            Ui::Auto | Ui::Tui | Ui::Plain => Ui::Plain,
            Ui::Json => Ui::Json,
        }
    }

    fn keep_log_off_screen(&self) {
        if self.ui() == Ui::Tui
            && let Some(path) =
                crate::logging::divert(self.catalogue.home().map(|home| home.data.as_path()))
        {
            output::note(&format!("The log goes to {}", path.display()));
        }
    }

    fn play(&self, plan: Option<Plan>) -> Result<ExitCode> {
        plan.map_or(Ok(()), |plan| session::play(self, plan)).map(|()| ExitCode::SUCCESS)
    }
}

pub fn run(args: Args, catalogue: &Catalogue) -> Result<ExitCode> {
    let context = Context::new(args, catalogue)?;
    if context.args.ui == Some(Ui::Tui) && context.ui() != Ui::Tui {
        output::note(
            "warning: the full screen needs a capable terminal, so this is the plain game",
        );
    }
    context.keep_log_off_screen();
    context.play(if context.args.resume {
        Some(Plan::resumed(&context)?)
    } else {
        Plan::from_flags(&context)?
    })
}

pub fn from_menu(catalogue: &Catalogue) -> Result<ExitCode> {
    let context = Context::new(Args::default(), catalogue)?;
    context.keep_log_off_screen();
    let mut model = menu::Offer::new(&context)?;
    let choice = match context.ui() {
        Ui::Tui => tui::menu(&mut model, &screen::config(&context.settings)?),
        _ => plain::menu(&mut model),
    };
    let plan = choice.map_err(output::failure)?.map(|choice| match choice {
        Choice::Resume => Plan::resumed(&context),
        Choice::Play { variant, players } => Plan::from_menu(&context, &variant, &players),
    });
    // The menu hands its screen to the game, so an error in between must give it back.
    plan.transpose().and_then(|plan| context.play(plan)).inspect_err(|_| tui::restore())
}
