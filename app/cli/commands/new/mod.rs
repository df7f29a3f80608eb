mod editor;
mod starter;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use noughts::Engine;
use noughts_core::text::quoted;
use noughts_core::{Error, Result};
use starter::Starter;

use crate::output;

const LONGEST_NAME: usize = 64;
const EXAMPLES: &str = "\
Examples:
  noughts new bot mybot
  noughts new bot student --learn
  noughts new variant five
  noughts new rules mygame
  noughts new plugin mine --rules --c";

/// A working starting point for a bot, rules, a variant or a plugin
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to write, in the current folder
    #[arg(ignore_case = true)]
    kind: Kind,

    /// Letters, digits, `-` and `_`
    name: String,

    /// For a bot: one that learns, for `noughts train`
    #[arg(long)]
    learn: bool,

    /// For a plugin: rules, not a strategy
    #[arg(long)]
    rules: bool,

    /// For a plugin: in C, not Rust
    #[arg(long)]
    c: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Kind {
    /// NAME.lua, an opponent
    Bot,
    /// NAME.lua and NAME.toml, a game with rules of its own
    Rules,
    /// NAME.toml, a game of so many in a line
    Variant,
    /// NAME/, a project for a shared library
    Plugin,
}

/// A path, and the text that goes there.
type NewFile = (String, String);

pub fn run(args: Args, engine: &Engine) -> Result<ExitCode> {
    let catalogue = engine.catalogue();
    if (args.rules || args.c) && args.kind != Kind::Plugin {
        return Err(Error::bad_input("`--rules` and `--c` are for `noughts new plugin`"));
    } else if args.learn && args.kind != Kind::Bot {
        return Err(Error::bad_input("`--learn` is for `noughts new bot`"));
    }
    let name = checked_name(&args)?;
    if args.kind == Kind::Plugin
        && catalogue.plugin(name).is_some_and(|(_, origin)| origin.path().is_none())
    {
        output::note(&format!(
            "warning: once loaded, it will take the place of the built-in `{name}`"
        ));
    }
    let starter = match args.kind {
        Kind::Bot if args.learn => Starter::learner(name),
        Kind::Bot => Starter::bot(name),
        Kind::Rules => Starter::rules(name),
        Kind::Variant => Starter::variant(name),
        Kind::Plugin if args.c => Starter::c_plugin(name, args.rules),
        Kind::Plugin => Starter::rust_plugin(name, args.rules),
    };
    let made = starter.entries();
    if let Some(taken) = made.iter().find(|path| Path::new(path).symlink_metadata().is_ok()) {
        return Err(Error::bad_input(format!(
            "{taken} exists already, and nothing was written; choose another name"
        )));
    }
    for (index, (path, text)) in starter.files.iter().enumerate() {
        if let Err(error) = create(path, text) {
            starter.files[..index].iter().for_each(|(path, _)| drop(fs::remove_file(path)));
            // The deepest first. Only a folder that is empty goes.
            let folders = starter.files.iter().flat_map(|(path, _)| Path::new(path).ancestors());
            let folders: BTreeSet<_> = folders.collect();
            folders.into_iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
            return Err(Error::bad_input(format!("{path} cannot be written: {error}")));
        }
    }
    output::print(&format!("Wrote {}.", made.join(" and ")))?;
    editor::support(&starter.files, catalogue)?;
    let steps: Vec<_> = starter
        .next
        .iter()
        .map(|(command, why)| vec![command.clone(), format!("# {why}")])
        .collect();
    output::print(&format!("\nNext:\n{}", output::columns(&steps)))?;
    Ok(ExitCode::SUCCESS)
}

/// It becomes a file's name, and goes into source code and commands as it is.
fn checked_name(args: &Args) -> Result<&str> {
    let typed = args.name.trim();
    let is_ending =
        |ending: &str| ["lua", "toml"].iter().any(|known| ending.eq_ignore_ascii_case(known));
    let name = typed
        .rsplit_once('.')
        .filter(|(_, ending)| is_ending(ending))
        .map_or(typed, |(stem, _)| stem);
    let (fits, rule) = if args.kind == Kind::Plugin {
        let plain = name.chars().all(|c| c.is_ascii_alphanumeric() || c == '-' || c == '_');
        (
            plain && name.starts_with(char::is_alphabetic),
            "begin with a letter, and use a to z, digits, `-` and `_`",
        )
    } else {
        let plain = name.chars().all(|c| c.is_alphanumeric() || c == '-' || c == '_');
        (
            plain && !name.is_empty() && !name.starts_with('-'),
            "use letters, digits, `-` and `_`, with no folder",
        )
    };
    match fits {
        true if name.chars().count() <= LONGEST_NAME => Ok(name),
        true => Err(Error::bad_input(format!("a name has at most {LONGEST_NAME} characters"))),
        false => Err(Error::bad_input(format!("{} will not do as a name; {rule}", quoted(typed)))),
    }
}

/// Never replaces a file, and leaves no part of one behind.
fn create(path: &str, text: &str) -> io::Result<()> {
    Path::new(path).parent().map_or(Ok(()), fs::create_dir_all)?;
    let written = File::create_new(path)?.write_all(text.as_bytes());
    written.inspect_err(|_| drop(fs::remove_file(path)))
}

/// Says whether it was missing.
fn create_if_missing(path: &str, text: &str) -> io::Result<bool> {
    match create(path, text) {
        Err(error)
            if error.kind() == ErrorKind::AlreadyExists
                && Path::new(path).symlink_metadata().is_ok() =>
        {
            Ok(false)
        }
        result => result.map(|()| true),
    }
}
