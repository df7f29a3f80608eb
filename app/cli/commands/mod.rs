//! A module for each command, with its `Args` and its `run`, which returns `()` or an exit code.

use std::process::{ExitCode, Termination};

use noughts::{Engine, Result};

macro_rules! commands {
    ($($name:ident,)*) => {
        $(pub mod $name;)*

        #[derive(clap::Subcommand)]
        #[allow(non_camel_case_types, reason = "each is named after its module")]
        pub enum Command {
            $($name($name::Args),)*
        }

        pub fn run(command: Option<Command>, engine: &Engine) -> Result<ExitCode> {
            match command {
                $(Some(Command::$name(args)) => $name::run(args, engine).map(Termination::report),)*
                None => play::from_menu(engine).map(Termination::report),
            }
        }
    };
}

// In the order of the help.
commands! {
    play,
    host,
    join,
    puzzle,
    games,
    review,
    list,
    show,
    think,
    perft,
    solve,
    verify,
    audit,
    arena,
    report,
    train,
    replay,
    export,
    profiles,
    new,
    check,
    repl,
    brain,
    bench,
    completions,
    manual,
}
