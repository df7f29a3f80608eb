use std::io::{self, IsTerminal, StdinLock};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use noughts::Engine;
use noughts_core::encoding::{self, LineReader, MAX_TYPED_BYTES};
use noughts_core::{Error, Result};
use noughts_host::{Home, Timer};
use noughts_lua::{BotEnv, Repl, Reply};
use noughts_sdk::{FaultKind, Rng, Search, Supervisor};
use rustyline::DefaultEditor;
use rustyline::error::ReadlineError;

use crate::flags::{BotFlags, GameFlags, MovesFlag};
use crate::output;

const WELCOME: &str = "\
`game` is the position, with all that a bot can call. Try `game:moves()`,
`game:play(game:moves()[1])` or just `game`. Ctrl-D or `quit` leaves.";

/// A Lua prompt with a `game` in it
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts repl 3x3\n  noughts repl connect4 --moves \"4 4 3\"\n  echo '#game:lines()' | noughts repl 4d\n  noughts repl 3x3 --memory mybot.lua"
)]
pub struct Args {
    /// A name from `noughts list`, or a TOML file
    variant: String,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    moves: MovesFlag,

    #[command(flatten)]
    bots: BotFlags,

    /// Give `game:memory()` what this Lua bot has learnt. Changes to it are not kept
    #[arg(long, value_name = "BOT")]
    memory: Option<String>,
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    let variant = args.game.variant(catalogue, &args.variant)?;
    let (position, _) = args.moves.play(&variant)?;
    // Each line gets what a bot with no limits of its own would get for a move.
    let budget = catalogue.bot("random")?.budget(&args.bots.conditions());
    let mut seeds = Rng(args.bots.seed_or_random());
    let memory = args.memory.map(|bot| catalogue.read_memory(&catalogue.bot(&bot)?, &variant));
    let env = BotEnv {
        notation: variant.notation.clone(),
        wraps: variant.recipe.has_wrap_option(),
        time_left: Arc::default(),
        seed: seeds.next_u64(),
        helpers: (!args.bots.no_helpers).then(|| catalogue.lua_helpers()),
        print: Arc::new(output::note),
        seat: position.turn().unwrap_or_default(),
        memory: memory.transpose()?.unwrap_or_default(),
        learning: false,
        stall_message: None,
    };
    let (mut repl, mut input, mut typed) =
        (Repl::new(position, env)?, Input::open()?, String::new());
    loop {
        match input.read(if typed.is_empty() { "> " } else { ">> " })? {
            Line::Text(line) if typed.is_empty() && ["quit", "exit"].contains(&line.trim()) => {
                break;
            }
            Line::Text(line) if typed.len() + line.len() > MAX_TYPED_BYTES => {
                return Err(too_long());
            }
            Line::Text(line) => typed += &line,
            Line::Cancelled => typed.clear(),
            Line::End if typed.is_empty() => break,
            Line::End => {
                output::note("error: the input ends in the middle of a statement");
                break;
            }
        }
        let search = Search {
            seed: seeds.next_u64(),
            nodes: budget.nodes,
            threads: budget.threads,
            memory: budget.memory,
            supervisor: &Prompt(Timer::wall(budget.seconds)),
        };
        match repl.run(&typed, &search) {
            Ok(Reply::Unfinished) => {
                typed.push('\n');
                continue;
            }
            Ok(Reply::Done(values)) => {
                values.iter().try_for_each(|values| output::print(values))?
            }
            Err(fault) if fault.kind() == FaultKind::Rules => return Err(fault.into()),
            Err(fault) => output::note(&format!("error: {fault}")),
        }
        typed.clear();
    }
    Ok(ExitCode::SUCCESS)
}

struct Prompt(Timer);

impl Supervisor for Prompt {
    fn time_left(&self) -> f64 {
        self.0.left()
    }

    fn print(&self, text: &str) {
        let _ = output::print(text);
    }
}

enum Line {
    Text(String),
    Cancelled,
    End,
}

enum Input {
    Terminal { editor: Box<DefaultEditor>, history: Option<PathBuf> },
    Piped(LineReader<StdinLock<'static>>),
}

impl Input {
    fn open() -> Result<Self> {
        if !io::stdin().is_terminal() {
            return Ok(Self::Piped(LineReader::new(io::stdin().lock(), MAX_TYPED_BYTES)));
        }
        let mut editor = Box::new(DefaultEditor::new().map_err(unreadable)?);
        let home = Home::find().filter(|home| std::fs::create_dir_all(&home.data).is_ok());
        let history = home.map(|home| home.data.join("repl-history.txt"));
        // The prompt works just as well with no history, as on its first use.
        let _ = history.as_ref().map(|file| editor.load_history(file));
        output::print(WELCOME)?;
        Ok(Self::Terminal { editor, history })
    }

    fn read(&mut self, prompt: &str) -> Result<Line> {
        let (editor, history) = match self {
            Self::Terminal { editor, history } => (editor, history),
            Self::Piped(lines) => return read_piped(lines),
        };
        match editor.readline(prompt) {
            Ok(line) => {
                let _ = editor.add_history_entry(&line);
                let _ = history.as_ref().map(|file| editor.append_history(file));
                Ok(Line::Text(line))
            }
            Err(ReadlineError::Interrupted) => Ok(Line::Cancelled),
            Err(ReadlineError::Eof) => Ok(Line::End),
            Err(error) => Err(unreadable(error)),
        }
    }
}

fn read_piped(lines: &mut LineReader<StdinLock>) -> Result<Line> {
    match lines.read().map_err(unreadable)? {
        encoding::Line::Text(text) if lines.is_invalid(&text) || text.contains('\0') => {
            Err(unreadable("it is not UTF-8 text"))
        }
        encoding::Line::Text(text) => Ok(Line::Text(text.trim_end().to_owned())),
        encoding::Line::TooLong(_) => Err(too_long()),
        encoding::Line::End => Ok(Line::End),
    }
}

fn too_long() -> Error {
    unreadable(format!("a statement is past the limit of {} KiB", MAX_TYPED_BYTES >> 10))
}

fn unreadable(error: impl std::fmt::Display) -> Error {
    Error::bad_input(format!("the input cannot be read: {error}"))
}
