//! Each file is examined in a worker. Rules run inside whatever plays them, so a crash or a hang
//! there must cost only that file's verdict.

use std::ffi::OsString;

use clap::Parser;
use noughts::{Error, Result};
use noughts_host::Catalogue;

use super::subject;
use crate::Cli;
use crate::commands::Command;
use crate::output::BotOutput;

/// The command line, and which of its files to examine.
type Input = (Vec<OsString>, usize);

pub(super) fn examine(index: usize, catalogue: &Catalogue) -> Result<String> {
    let input: Input = (std::env::args_os().collect(), index);
    let output = catalogue.run_task(serde_json::json!(input).to_string(), &BotOutput)?;
    serde_json::from_str(&output).map_err(|error| Error::system(error.to_string()))?
}

/// The worker's side.
pub fn task(input: &str) -> String {
    let examine = || {
        let (arguments, index): Input = serde_json::from_str(input).ok()?;
        let cli = Cli::try_parse_from(arguments).ok()?;
        let Some(Command::check(args)) = &cli.command else { return None };
        let (file, engine) = (args.files.get(index)?, cli.engine(crate::builder()?));
        Some(engine.and_then(|engine| subject::examine(file, args, engine.catalogue())))
    };
    serde_json::json!(examine()).to_string()
}
