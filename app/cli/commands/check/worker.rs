//! Each file is examined in a worker. Rules run inside whatever plays them, so a crash or a hang
//! there must cost only that file's verdict.

use std::ffi::OsString;

use clap::Parser;
use noughts::{Error, Result};
use noughts_host::Catalogue;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{subject, warnings};
use crate::Cli;
use crate::commands::Command;
use crate::output::BotOutput;

#[derive(Serialize, Deserialize)]
enum Job {
    Examine,
    FindWarnings,
}

/// The command line, which of its files to take, and what to do.
type Input = (Vec<OsString>, usize, Job);

pub(super) fn examine(index: usize, catalogue: &Catalogue) -> Result<String> {
    ask(index, Job::Examine, catalogue)?
}

/// This has a worker of its own, so that a script that hangs in it keeps its verdict.
pub(super) fn warnings(index: usize, catalogue: &Catalogue) -> Vec<String> {
    ask(index, Job::FindWarnings, catalogue).unwrap_or_default()
}

fn ask<T: DeserializeOwned>(index: usize, job: Job, catalogue: &Catalogue) -> Result<T> {
    let input: Input = (std::env::args_os().collect(), index, job);
    let output = catalogue.run_task(json!(input).to_string(), &BotOutput)?;
    serde_json::from_str(&output).map_err(|error| Error::system(error.to_string()))
}

/// The worker's side.
pub fn task(input: &str) -> String {
    let work = || {
        let (arguments, index, job): Input = serde_json::from_str(input).ok()?;
        let cli = Cli::try_parse_from(arguments).ok()?;
        let Some(Command::check(args)) = &cli.command else { return None };
        let (file, engine) = (args.files.get(index)?, cli.engine(crate::builder()?));
        Some(match job {
            Job::Examine => {
                json!(engine.and_then(|engine| subject::examine(file, args, engine.catalogue())))
            }
            Job::FindWarnings => json!(warnings::find(file, args, engine.ok()?.catalogue())?),
        })
    };
    json!(work()).to_string()
}
