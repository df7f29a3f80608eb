//! Decides who plays what, from the command line, the menu or a game left unfinished.

mod browser;
mod current_game;
mod flow;
mod hosting;
mod menu;
mod plan;
mod puzzles;
mod ratings;
mod reviewing;
mod seating;
mod session;
mod ui;

use std::cell::OnceCell;
use std::net::SocketAddr;
use std::path::PathBuf;

pub use current_game::with_game_so_far;
use flow::Step;
pub use hosting::HostFlags;
use noughts::{Engine, Error, Result};
use noughts_host::{Catalogue, Settings};
use noughts_profiles::Store;
use noughts_ui::FrontEnd;
use plan::Plan;
pub use plan::names_in;
use serde::Deserialize;
use ui::Ui;
pub use ui::UiFlags;

use crate::flags::{self, BotFlags, ClockFlag, GameFlags, MovesFlag};
use crate::games::Found;

const EXAMPLES: &str = "\
Examples:
  noughts play                              3x3 against the computer
  noughts play connect4 -p hard -p human    the computer starts
  noughts play 4d                           asks who is playing
  noughts play gomoku -p human -p human     two people at one keyboard
  noughts play qubic --ui web --clock 5+3   in a browser, with clocks
  noughts play -p @Ada --record games.jsonl with a profile, keeping a record
  noughts play 3x3 --set size=5x5 --set line=4 -p mybot.lua";

/// Play a game
#[derive(clap::Args, Default)]
#[command(after_help = EXAMPLES)]
#[group(id = "PlayArgs")]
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

    #[command(flatten)]
    clock: ClockFlag,

    #[command(flatten)]
    ui: UiFlags,

    /// With `--ui web`: the loopback address to listen on; port 0 takes any free one [default: 127.0.0.1:0]
    #[arg(long, value_name = "ADDRESS:PORT", value_parser = flags::address)]
    listen: Option<SocketAddr>,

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
    #[arg(long, conflicts_with_all = ["variant", "set", "seats", "moves", "board", "clock"])]
    resume: bool,

    /// With --resume: this one from `noughts games`
    #[arg(long = "game", value_name = "N", requires = "resume")]
    number: Option<i64>,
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
    /// Only for a hosted game.
    host: Option<HostFlags>,
    catalogue: &'a Catalogue,
    settings: Settings,
    defaults: Defaults,
    front_end: &'static FrontEnd,
    /// Opened only if it is needed.
    store: OnceCell<Result<Store>>,
}

impl<'a> Context<'a> {
    fn new(args: Args, host: Option<HostFlags>, catalogue: &'a Catalogue) -> Result<Self> {
        let settings = Settings::load(catalogue)?;
        let front_end = match host {
            Some(_) => args.ui.for_terminal(catalogue, &settings)?,
            None => args.ui.for_play(catalogue, &settings)?,
        };
        if host.is_none() && args.listen.is_some() && front_end.name != browser::FRONT_END.name {
            return Err(Error::bad_input(
                "`--listen` is for `--ui web`; add that, or use `noughts host`",
            ));
        } else if host.is_some() && args.run_for.is_some() {
            return Err(Error::bad_input("`--run-for` is for `play`"));
        }
        let (defaults, store) = (settings.section("play")?, OnceCell::new());
        Ok(Self { args, host, catalogue, settings, defaults, front_end, store })
    }

    fn is_in_browser(&self) -> bool {
        self.front_end.name == browser::FRONT_END.name
    }

    /// For what the menu leads to: the same front end, and no other flag but `--no-save`.
    fn afresh(&self, host: Option<HostFlags>) -> Result<Self> {
        let args = Args { ui: self.args.ui.clone(), no_save: self.args.no_save, ..Args::default() };
        Self::new(args, host, self.catalogue)
    }

    /// Whether it can show a review that fills in as it goes.
    fn has_screen(&self) -> bool {
        self.is_in_browser() || self.front_end.name == "tui"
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
    start(args, None, engine)
}

pub fn start(args: Args, host: Option<HostFlags>, engine: &Engine) -> Result<()> {
    let context = Context::new(args, host, engine.catalogue())?;
    let plan = match context.args.resume {
        true => Some(Plan::resumed(&context, context.args.number)?),
        false => Plan::from_flags(&context)?,
    };
    plan.map_or(Ok(()), |plan| flow::run(engine, context, Step::Play(plan)))
}

pub fn from_menu(engine: &Engine) -> Result<()> {
    flow::run(engine, Context::new(Args::default(), None, engine.catalogue())?, Step::Menu)
}

pub fn review(found: Found, seconds: Option<f64>, ui: UiFlags, engine: &Engine) -> Result<()> {
    let context = Context::new(Args { ui, ..Args::default() }, None, engine.catalogue())?;
    let game = reviewing::Game { seconds, ..reviewing::Game::of(&found, &context)? };
    if !context.has_screen() {
        return reviewing::print(&context, &game);
    }
    flow::run(engine, context, Step::Review(game, None))
}

pub fn puzzle(args: super::puzzle::Args, engine: &Engine) -> Result<()> {
    let own = Args { ui: args.ui.clone(), game: args.game.clone(), ..Args::default() };
    let mut context = Context::new(own, None, engine.catalogue())?;
    context.front_end = args.ui.for_terminal(engine.catalogue(), &context.settings)?;
    let name = args.variant.as_ref().unwrap_or(&context.defaults.variant);
    let person = context.players(&[args.player.unwrap_or_else(|| "human".into())])?.remove(0);
    let mut series = puzzles::Series::new(&context, name, person, args.within)?;
    (series.seed, series.seconds) =
        (args.seed.unwrap_or(series.seed), args.time.unwrap_or(series.seconds));
    if !context.front_end.is_for_people {
        return series.print(&context);
    }
    flow::run(engine, context, Step::Puzzle(series))
}
