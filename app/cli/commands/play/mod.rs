//! Decides who plays what, from the command line, the menu or a game left unfinished.

mod browser;
mod current_game;
mod hosting;
mod menu;
mod plan;
mod seating;
mod session;
mod ui;

use std::cell::OnceCell;
use std::net::SocketAddr;
use std::path::PathBuf;

pub use current_game::with_game_so_far;
pub use hosting::HostFlags;
use noughts::{Engine, Error, Result};
use noughts_host::{Catalogue, Settings};
use noughts_profiles::Store;
use noughts_ui::menu::{Choice, Entry};
use noughts_ui::{FrontEnd, plain, tui};
use plan::Plan;
use serde::Deserialize;
use session::Network;
use ui::Ui;
pub use ui::UiFlags;

use crate::flags::{self, BotFlags, ClockFlag, GameFlags, MovesFlag};
use crate::{output, screen};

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

    fn run(&self, engine: &Engine, mut plan: Plan) -> Result<()> {
        match &self.host {
            Some(flags) => {
                let (server, links) = &hosting::open(self, flags, &mut plan)?;
                session::play(
                    engine,
                    self,
                    &plan,
                    Some(Network { server, links: Some(links), news: None }),
                )
            }
            None if self.is_in_browser() => browser::play(engine, self, plan),
            None => session::play(engine, self, &plan, None),
        }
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
    let context = &Context::new(args, host, engine.catalogue())?;
    let plan = if context.args.resume {
        Some(Plan::resumed(context)?)
    } else {
        Plan::from_flags(context)?
    };
    plan.map_or(Ok(()), |plan| context.run(engine, plan))
}

pub fn from_menu(engine: &Engine) -> Result<()> {
    let mut context = Context::new(Args::default(), None, engine.catalogue())?;
    let mut model = menu::Choices::new(&context)?;
    let choice = match context.front_end.name {
        "tui" => tui::menu(&mut model, &screen::config(&context.settings)?),
        _ => plain::menu(&mut model),
    };
    let plan = match choice.map_err(output::failure)? {
        None => return Ok(()),
        Some(Choice::Resume) => Plan::resumed(&context),
        Some(Choice::Join { link, name }) => {
            tui::restore();
            let Context { args, catalogue, settings, .. } = &context;
            let name = Some(name).filter(|name| !name.is_empty());
            return super::join::join(
                &link,
                name,
                args.ui.for_terminal(catalogue, settings)?,
                settings,
            );
        }
        Some(Choice::Play { variant, players }) => {
            if players.contains(&Entry::remote()) {
                tui::restore();
                context =
                    Context::new(Args::default(), Some(HostFlags::default()), engine.catalogue())?;
            }
            Plan::from_menu(&context, &variant, &players)
        }
    };
    // The menu leaves the full screen open for the game, so an error in between must close it.
    plan.and_then(|plan| context.run(engine, plan)).inspect_err(|_| tui::restore())
}
