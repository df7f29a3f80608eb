//! Games and bots from text, with no worker between the test and the script.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use noughts_core::{Notation, Script, Style};
use noughts_lua::{BotEnv, Helper, Helpers};
use noughts_sdk::{Game, Options, Position, Report, Result, Search, Supervisor, Thinker, Value};

pub fn script(name: &str, text: &str) -> Script {
    Script { name: name.into(), text: text.into(), ..Script::default() }
}

/// A file of the repository.
pub fn file(path: &str) -> String {
    let mut folders = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let root = folders.find(|folder| folder.join("scripts").is_dir()).unwrap();
    std::fs::read_to_string(root.join(path)).unwrap()
}

pub fn library() -> BTreeMap<String, String> {
    ["lists", "search"]
        .map(|name| (name.to_owned(), file(&format!("scripts/lib/{name}.lua"))))
        .into()
}

pub fn size(size: &[i64]) -> Options {
    Options::default().with("size", Value::Integers(size.into()))
}

pub fn grid(options: &Options) -> Game {
    noughts_grid::plugin().create_game(2, options, None, &|_, _| Err(String::new())).unwrap()
}

pub fn rules(text: &str, options: &Options) -> Result<Game> {
    let plugin = noughts_lua::rules(&script("rules.lua", text), &library())?;
    plugin.create_game(*plugin.manifest().seats.start(), options, None, &|_, _| Err(String::new()))
}

pub fn notation(game: &Game) -> Notation {
    Notation::new(Style::Numbers, game)
}

pub fn after(game: &Game, moves: &str) -> Position {
    let mut position = Position::start(game).unwrap();
    for name in moves.split_whitespace() {
        position.play(notation(game).parse(&position, name).unwrap()).unwrap();
    }
    position
}

/// Every built-in bot is `random` here.
pub fn env(game: &Game) -> BotEnv {
    let bot = Arc::new(|_: &str, game: &Game| {
        let thinker = noughts_random::plugin().create_thinker(game, &Options::default())?;
        Ok(Helper { thinker, nodes: None, seconds: None })
    });
    let helpers = Some(Helpers { library: Arc::new(library()), bot });
    let (notation, print) = (notation(game), Arc::new(|_: &str| {}));
    let (seat, memory, learning, stall_message) = Default::default();
    BotEnv {
        notation,
        wraps: false,
        time_left: Arc::default(),
        seed: 1,
        helpers,
        print,
        seat,
        memory,
        learning,
        stall_message,
    }
}

pub fn thinker(text: &str, game: &Game) -> Result<Thinker> {
    noughts_lua::bot(&script("bot.lua", text), env(game))?.create_thinker(game, &Options::default())
}

/// A clock that never moves, so that a loaded machine changes nothing.
#[derive(Default)]
pub struct Watch {
    pub time_left: f64,
    pub printed: Mutex<Vec<String>>,
    pub report: Mutex<Report>,
}

impl Watch {
    pub fn ample() -> Self {
        Self { time_left: 100.0, ..Self::default() }
    }

    pub fn search(&self, seed: u64, nodes: Option<u64>) -> Search<'_> {
        Search { seed, nodes, threads: 1, memory: 1 << 24, supervisor: self }
    }
}

impl Supervisor for Watch {
    fn time_left(&self) -> f64 {
        self.time_left
    }

    fn report(&self, report: Report) {
        *self.report.lock().unwrap() = report;
    }

    fn print(&self, text: &str) {
        self.printed.lock().unwrap().push(text.to_owned());
    }
}

/// The name of a bot's move.
pub fn choice(text: &str, position: &Position, seed: u64, nodes: u64) -> Result<String> {
    let watch = Watch::ample();
    let mv = thinker(text, position.game())?.choose(position, &watch.search(seed, Some(nodes)))?;
    notation(position.game()).move_name(position, mv)
}

/// A bot whose `choose` begins with `body`, on line 2.
pub fn bot_with(body: &str) -> String {
    format!("return {{ choose = function(game, options)\n{body}\nend }}")
}

/// What `body` prints, inside a bot's `choose`.
pub fn printed(position: &Position, body: &str) -> String {
    let (watch, text) = (Watch::ample(), bot_with(&format!("{body}\nreturn game:moves()[1]")));
    let chosen = thinker(&text, position.game())
        .and_then(|mut bot| bot.choose(position, &watch.search(7, Some(50))));
    chosen.unwrap_or_else(|fault| panic!("{fault}"));
    watch.printed.into_inner().unwrap().join("\n")
}

pub fn empty_3x3() -> Position {
    after(&grid(&size(&[3, 3])), "")
}

#[track_caller]
pub fn assert_has(message: &str, parts: &[&str]) {
    for part in parts {
        assert!(message.contains(part), "{part:?} is not in:\n{message}");
    }
}
