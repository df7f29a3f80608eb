//! A Lua bot as a strategy plugin.

mod budget;
mod copy;
mod game;
mod helpers;
mod host;
mod learner;
mod library;
mod memory;
mod moves;
mod player;
mod repl;
mod variable;

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::{Arc, Mutex};

pub use learner::Learner;
pub use memory::{Memory, SharedMemory};
use noughts_core::{Notation, Script, TimeLeft};
use noughts_sdk::{Game, Manifest, Plugin, Result, Seat, Thinker};
use player::Player;
pub use repl::{Repl, Reply};

use crate::sandbox::Sources;

/// What a bot's script gets from the program around it.
#[derive(Clone)]
pub struct BotEnv {
    /// How moves are named.
    pub notation: Notation,
    /// Steps go off one edge and on at the opposite one, even if the rules do not say so.
    pub wraps: bool,
    /// The clocks of the move that it is asked for, if the game has them.
    pub time_left: Arc<Mutex<Option<TimeLeft>>>,
    /// For `math.random` while the script loads. Each move has a seed of its own.
    pub seed: u64,
    /// `None` under `--no-helpers`.
    pub helpers: Option<Helpers>,
    /// For output while the script loads.
    pub print: Arc<dyn Fn(&str) + Send + Sync>,
    /// The bot's own.
    pub seat: Seat,
    /// What `game:memory()` holds at first. Only a [`Learner`] changes it.
    pub memory: SharedMemory,
    /// Whether a [`Learner`] is to keep the script's changes.
    pub learning: bool,
    /// For the handler of [`crate::on_stalled_rules`], where no other process times the script.
    pub stall_message: Option<Arc<str>>,
}

impl BotEnv {
    /// For seat 1, with no helpers, no memory and no output.
    pub fn new(notation: Notation, seed: u64) -> Self {
        let (helpers, seat, memory, learning, stall_message) = Default::default();
        Self {
            notation,
            wraps: false,
            time_left: Arc::default(),
            seed,
            helpers,
            print: Arc::new(|_| {}),
            seat,
            memory,
            learning,
            stall_message,
        }
    }
}

/// Ready-made code that a script may use.
#[derive(Clone)]
pub struct Helpers {
    /// The stock modules, by the name that `require` takes.
    pub library: Arc<BTreeMap<String, String>>,
    /// For `game:ask`.
    pub bot: HelperFactory,
}

/// Makes a built-in bot from its PLAYER text, such as `mcts:nodes=500`.
pub type HelperFactory = Arc<dyn Fn(&str, &Game) -> Result<Helper> + Send + Sync>;

/// A built-in bot, with the budget that its text asks for. It never gets more than the script has left.
pub struct Helper {
    /// The bot itself.
    pub thinker: Thinker,
    /// Its limit on nodes for a move.
    pub nodes: Option<u64>,
    /// Its limit on time for a move.
    pub seconds: Option<f64>,
}

thread_local! {
    /// A plugin can move between threads, and an interpreter cannot. So the interpreter that ran
    /// the script to read its manifest is kept here for the plugin's first thinker.
    static FIRST_LOADED: RefCell<Option<Rc<Player>>> = const { RefCell::new(None) };
}

/// Runs a bot's top level. The first thinker that this thread creates uses that interpreter, and any
/// other loads the script again.
pub fn bot(script: &Script, env: BotEnv) -> Result<Plugin> {
    learner(script, env).map(|(plugin, _)| plugin)
}

/// As [`bot`], with the further calls of its first thinker.
pub fn learner(script: &Script, env: BotEnv) -> Result<(Plugin, Learner)> {
    let sources = sources(script.clone(), &env);
    let loaded = Player::load(&sources, &env)?;
    let options = loaded.declared_options.clone();
    let manifest = Manifest { options, ..Manifest::new(sources.stem(), sources.about()) };
    FIRST_LOADED.set(Some(Rc::clone(&loaded)));
    let plugin = Plugin::strategy(manifest, move |setup| {
        let first =
            FIRST_LOADED.with_borrow_mut(|slot| slot.take_if(|loaded| loaded.is_from(&sources)));
        first.map_or_else(|| Player::load(&sources, &env), Ok)?.start(setup)
    });
    Ok((plugin, Learner(loaded)))
}

/// What looks wrong in a bot, even if it runs. This runs its top level.
pub fn bot_warnings(script: &Script, env: BotEnv) -> Vec<String> {
    const FIELDS: [&str; 5] = ["choose", "options", "refuse", "start", "finish"];
    let sources = sources(script.clone(), &env);
    let sandbox = library::open(host::BotHost::new(env), &sources);
    sandbox.map(|sandbox| sandbox.warnings(&library::API, &FIELDS)).unwrap_or_default()
}

fn sources(script: Script, env: &BotEnv) -> Sources {
    let library = env.helpers.as_ref().map(|helpers| helpers.library.clone());
    Sources { script: Arc::new(script), library }
}
