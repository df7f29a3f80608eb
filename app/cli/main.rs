//! The `noughts` program: reads the command line, builds the engine, and runs one command.

mod commands;
mod flags;
mod games;
mod logging;
mod mistake;
mod output;
mod reproduce;
mod screen;
mod search;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Parser;
use noughts::{Engine, EngineBuilder, Error, ErrorKind, Result};

use crate::search::SOLVER;

const EXAMPLES: &str = "\
Examples:
  noughts                            choose a game from the menu
  noughts play connect4 -p hard      play against a bot
  noughts play 4d                    4x4x4x4, for up to 64 people
  noughts list                       every variant and bot
  noughts help play                  more about a command";

/// Tic-tac-toe and its relatives, in up to six dimensions.
#[derive(Parser)]
#[command(name = "noughts", version, after_help = EXAMPLES, max_term_width = 100)]
struct Cli {
    #[command(subcommand)]
    command: Option<commands::Command>,

    /// Load this shared library, in place of a built-in plugin of the same name
    #[arg(long, global = true, value_name = "PATH", help_heading = "General")]
    plugin: Vec<PathBuf>,

    /// Log loading, turns and searches with their times; -vv for more
    #[arg(short, long, global = true, action = clap::ArgAction::Count, help_heading = "General")]
    verbose: u8,
}

fn main() -> ExitCode {
    noughts_platform::signals::survive_file_size_limit();
    let Some(builder) = builder() else { return ExitCode::SUCCESS };
    let cli = Cli::parse_from(arguments());

    noughts_lua::on_stalled_rules(|message| {
        noughts_ui::tui::restore();
        std::process::exit(report(&commands::play::with_game_so_far(Error::rules(message))).into())
    });
    run(cli, builder).unwrap_or_else(|error| report(&error).into())
}

/// Piskvork gives an engine no arguments, and runs only programs whose names begin with `pbrain-`.
fn arguments() -> Vec<OsString> {
    let mut words: Vec<_> = std::env::args_os().collect();
    let name = words.first().and_then(|path| Path::new(path).file_name());
    if name.is_some_and(|name| name.as_encoded_bytes().starts_with(b"pbrain-")) {
        words.splice(..1, ["noughts", "brain", "best"].map(OsString::from));
    }
    words
}

/// `None` in a worker, once it has finished.
fn builder() -> Option<EngineBuilder> {
    let mut builder = Engine::builder();
    builder.stock_mut().protocols.extend_from_slice(noughts_formats::PROTOCOLS);
    builder.isolate(|input| {
        commands::train::task(input).unwrap_or_else(|| commands::check::task(input))
    })
}

impl Cli {
    fn engine(&self, builder: EngineBuilder) -> Result<Engine> {
        logging::init(self.verbose);
        noughts_lua::on_rules_warning(|message| {
            noughts_ui::tui::while_restored(|| output::note(&format!("warning: {message}")));
        });
        self.plugin.iter().fold(builder.user_files(), EngineBuilder::library).build()
    }
}

fn run(cli: Cli, builder: EngineBuilder) -> Result<ExitCode> {
    let engine = cli.engine(builder)?;
    let catalogue = engine.catalogue();
    catalogue.warnings().iter().for_each(|warning| output::warn(format!("skipped {warning}")));
    let rules = catalogue.plugins().filter(|(plugin, _)| plugin.is_rules());
    let libraries = rules.filter_map(|(_, origin)| Some(origin.path()?.display().to_string()));
    if let libraries @ [_, ..] = &libraries.collect::<Vec<_>>()[..] {
        let advice = format!("noughts check {}", reproduce::command_line(libraries));
        let advice = noughts_core::text::printable(&advice);
        noughts_platform::crash::announce_with(format!(
            "noughts crashed, with rules loaded from a library. To examine them: {advice}"
        ));
    }
    commands::run(cli.command, &engine)
}

/// Prints an error, and gives the exit status that goes with it.
fn report(error: &Error) -> u8 {
    output::note(&format!("error: {error}"));
    if error.kind == ErrorKind::BadInput { 2 } else { 1 }
}
