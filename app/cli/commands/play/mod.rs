//! Works out who plays what, from the command line, the menu or a game left unfinished.

mod menu;
mod plan;

mod seating;
mod session;
mod so_far;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use noughts::{Engine, Result};
use noughts_core::text::{listed, quoted};
use noughts_host::{Catalogue, Settings};
use noughts_ui::menu::Choice;
use noughts_ui::{FRONT_ENDS, FrontEnd, json, plain, tui};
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
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Ui::names()).try_map(Ui::try_from))]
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

    /// Keep these games out of your saved games and levels
    #[arg(long)]
    no_save: bool,

    /// Go on with the last unfinished game; a -p for every seat changes its players
    #[arg(long, conflicts_with_all = ["variant", "set", "seats", "moves"])]
    resume: bool,
}

/// A front end, or none for `auto`.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Ui(Option<&'static FrontEnd>);

impl Ui {
    fn names() -> impl Iterator<Item = &'static str> {
        std::iter::once("auto").chain(FRONT_ENDS.iter().map(|front_end| front_end.name))
    }

    fn is_tui(self) -> bool {
        self.0.is_some_and(|front_end| front_end.name == tui::FRONT_END.name)
    }
}

impl TryFrom<String> for Ui {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Self, String> {
        match Self::names().position(|known| known.eq_ignore_ascii_case(name.trim())) {
            Some(index) => Ok(Self(index.checked_sub(1).map(|index| &FRONT_ENDS[index]))),
            None => Err(format!("use {}", listed(Self::names().map(quoted), "or"))),
        }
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
    engine: &'a Engine,
    catalogue: &'a Catalogue,
    settings: Settings,
    defaults: Defaults,
}

impl<'a> Context<'a> {
    fn new(args: Args, engine: &'a Engine) -> Result<Self> {
        let catalogue = engine.catalogue();
        let settings = Settings::load(catalogue)?;
        Ok(Self { args, engine, catalogue, defaults: settings.section("play")?, settings })
    }

    fn front_end(&self) -> &'static FrontEnd {
        match self.args.ui.unwrap_or(self.defaults.ui) {
            _ if self.args.json => &json::FRONT_END,
            ui @ Ui(Some(chosen)) if !ui.is_tui() => chosen,
            _ if tui::is_capable() => &tui::FRONT_END,
            _ => &plain::FRONT_END,
        }
    }

    fn is_full_screen(&self) -> bool {
        Ui(Some(self.front_end())).is_tui()
    }

    fn keep_log_off_screen(&self) {
        if self.is_full_screen()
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

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let context = Context::new(args, engine)?;
    if context.args.ui.is_some_and(Ui::is_tui) && !context.is_full_screen() {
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

pub fn from_menu(engine: &Engine) -> Result<ExitCode> {
    let context = Context::new(Args::default(), engine)?;
    context.keep_log_off_screen();
    let mut model = menu::Offer::new(&context)?;
    let choice = match context.is_full_screen() {
        true => tui::menu(&mut model, &screen::config(&context.settings)?),
        false => plain::menu(&mut model),
    };
    let plan = choice.map_err(output::failure)?.map(|choice| match choice {
        Choice::Resume => Plan::resumed(&context),
        Choice::Play { variant, players } => Plan::from_menu(&context, &variant, &players),
    });
    // The menu hands its screen to the game, so an error in between must give it back.
    plan.transpose().and_then(|plan| context.play(plan)).inspect_err(|_| tui::restore())
}
