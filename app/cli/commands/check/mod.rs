mod bot;
mod rules;
mod subject;
mod warnings;
mod worker;

use std::process::ExitCode;

use noughts::Engine;
use noughts_core::{Error, ErrorKind, Result};
use serde::Serialize;
use serde_json::json;

pub use self::worker::task;
use crate::flags::{BotFlags, GameFlags};
use crate::output;

const EXAMPLES: &str = "\
Examples:
  noughts check mybot.lua
  noughts check class/*.lua --variant connect4
  noughts check mygame.toml libmine.so

The exit status is 1 if a file is at fault, and 2 if one could not be checked.
A warning, as of a Lua script's undeclared global, does not change it.";

/// Find what is wrong with a variant, a bot, a rules script or a plugin
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A .toml file, a .lua script, a shared library, or a name from `noughts list`
    #[arg(required = true, value_name = "FILE")]
    files: Vec<String>,

    /// The game that bots play, and that rules are tried with if it uses them
    #[arg(long)]
    variant: Option<String>,

    /// The most games for each file [default: 200 for rules, 20 for a bot]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    games: Option<u32>,

    #[command(flatten)]
    game: GameFlags,

    #[command(flatten)]
    bots: BotFlags,

    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    /// Fixed unless it is given, so that a file passes or fails the same way each time.
    fn seed(&self) -> u64 {
        self.bots.seed.unwrap_or(1)
    }
}

/// Its number is the exit status.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Verdict {
    Sound = 0,
    Faulty = 1,
    Unchecked = 2,
}

struct Finding {
    verdict: Verdict,
    detail: String,
    warnings: Vec<String>,
}

impl Finding {
    fn of(result: Result<String>, warnings: Vec<String>) -> Self {
        let (verdict, detail) = match result {
            Ok(detail) => (Verdict::Sound, detail),
            Err(Error { kind: ErrorKind::Bot | ErrorKind::Rules, message, .. }) => {
                (Verdict::Faulty, message)
            }
            Err(Error { message, .. }) => (Verdict::Unchecked, message),
        };
        Self { verdict, detail, warnings }
    }
}

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();

    let mut findings = Vec::new();
    for (index, file) in args.files.iter().enumerate() {
        let finding =
            Finding::of(worker::examine(index, catalogue), worker::warnings(index, catalogue));
        finding.warnings.iter().for_each(|warning| output::note(&format!("warning: {warning}")));
        match finding.verdict {
            Verdict::Sound if args.json => {}
            Verdict::Sound => output::print(&format!("{file}: ok. {}", finding.detail))?,
            _ if finding.detail.starts_with(&format!("{file}:")) => {
                output::note(&format!("error: {}", finding.detail))
            }
            _ => output::note(&format!("error: {file}: {}", finding.detail)),
        }
        findings.push(finding);
    }
    if args.json {
        let entry = |(file, Finding { verdict, detail, warnings }): (&String, &Finding)| json!({"file": file, "verdict": verdict, "detail": detail, "warnings": warnings});
        output::print_json(
            &json!({"files": args.files.iter().zip(&findings).map(entry).collect::<Vec<_>>()}),
        )?;
    } else if findings.len() > 1 {
        let sound = findings.iter().filter(|finding| finding.verdict == Verdict::Sound).count();
        output::print(&format!("{sound} of {} files are ok.", findings.len()))?;
    }
    Ok(findings.iter().map(|finding| finding.verdict as u8).max().unwrap_or(0).into())
}

/// What would be bad input to another command is here the fault of the file under examination.
fn at_fault(error: Error) -> Error {
    if error.kind == ErrorKind::BadInput { Error::rules(error.message) } else { error }
}
