//! Decides who plays what, from the command line, the menu or a game left unfinished.

mod current_game;
mod menu;
mod plan;
mod seating;
mod session;

use std::cell::OnceCell;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
pub use current_game::with_game_so_far;
use noughts::{Engine, Result};
use noughts_core::text::{listed, quoted};
use noughts_host::{Catalogue, Settings};
use noughts_profiles::Store;
use noughts_ui::menu::Choice;
use noughts_ui::{FRONT_ENDS, FrontEnd, plain, tui};
use plan::Plan;
use serde::Deserialize;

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

    /// Play game after game for this long, then report how many timer ticks were missed
    #[arg(long, value_name = "SECONDS", value_parser = flags::seconds)]
    run_for: Option<f64>,

    /// Append each finished game to this record file
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,

    /// Do not save these games, and do not change any level
    #[arg(long)]
    no_save: bool,

    /// Lua bots learn from these games, and keep it in their memory
    #[arg(long)]
    learn: bool,

    /// Continue the last unfinished game; a -p for every seat changes its players
    #[arg(long, conflicts_with_all = ["variant", "set", "seats", "moves", "board"])]
    resume: bool,
}

/// One of [`Ui::names`].
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
struct Ui(String);

impl Ui {
    fn names() -> impl Iterator<Item = &'static str> {
        std::iter::once("auto").chain(FRONT_ENDS.iter().map(|front_end| front_end.name))
    }
}

impl TryFrom<String> for Ui {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Self, String> {
        let known = Self::names().find(|known| known.eq_ignore_ascii_case(name.trim()));
        let advice = || format!("use {}", listed(Self::names().map(quoted), "or"));
        known.map(|name| Self(name.to_owned())).ok_or_else(advice)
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
    front_end: &'static FrontEnd,
    /// Opened only if it is needed.
    store: OnceCell<Result<Store>>,
}

impl<'a> Context<'a> {
    fn new(args: Args, catalogue: &'a Catalogue) -> Result<Self> {
        let settings = Settings::load(catalogue)?;
        let defaults: Defaults = settings.section("play")?;
        let name = if args.json { "json" } else { &args.ui.as_ref().unwrap_or(&defaults.ui).0 };
        let front_end = match FRONT_ENDS.iter().find(|known| known.name == name) {
            Some(chosen) if name != "tui" => chosen,
            _ if tui::is_capable() => &tui::FRONT_END,
            _ => &plain::FRONT_END,
        };
        if args.ui.is_some() && name == "tui" && front_end.name != name {
            output::warn(
                "the full screen does not work on this terminal, so this is the plain game",
            );
        } else if front_end.name == "tui"
            && let Some(path) = crate::logging::redirect(catalogue)
        {
            output::note(&format!("The log goes to {}", path.display()));
        }
        Ok(Self { args, catalogue, settings, defaults, front_end, store: OnceCell::new() })
    }

    fn store(&self) -> Result<&Store> {
        let store = self.store.get_or_init(|| super::profiles::open_store(self.catalogue));
        store.as_ref().map_err(Clone::clone)
    }

    /// Turns an error into one that points to this key of `[play]`.
    fn blame(&self, key: &str) -> impl Fn(noughts::Error) -> noughts::Error {
        move |error| self.settings.blame("play", key, error)
    }
}

pub fn run(args: Args, engine: &Engine) -> Result<()> {
    let context = &Context::new(args, engine.catalogue())?;
    let plan = if context.args.resume {
        Some(Plan::resumed(context)?)
    } else {
        Plan::from_flags(context)?
    };
    plan.map_or(Ok(()), |plan| session::play(engine, context, &plan))
}

pub fn from_menu(engine: &Engine) -> Result<()> {
    let context = &Context::new(Args::default(), engine.catalogue())?;
    let mut model = menu::Choices::new(context)?;
    let choice = match context.front_end.name {
        "tui" => tui::menu(&mut model, &screen::config(&context.settings)?),
        _ => plain::menu(&mut model),
    };
    let plan = match choice.map_err(output::failure)? {
        None => return Ok(()),
        Some(Choice::Resume) => Plan::resumed(context),
        Some(Choice::Play { variant, players }) => Plan::from_menu(context, &variant, &players),
    };
    // The menu leaves the full screen open for the game, so an error in between must close it.
    plan.and_then(|plan| session::play(engine, context, &plan)).inspect_err(|_| tui::restore())
}
