//! A command: split into words, found on disk, and never given to a shell.

use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;

use noughts_core::text::quoted;
use noughts_core::{Budget, Error, Result};
use sha2::{Digest, Sha256};

use super::Outside;
use crate::process::Process;
use crate::{BotSpec, Limits};

const KEYS: [&str; 2] = ["command", "loading"];

pub(super) struct Program {
    executable: PathBuf,
    /// As written, the executable first.
    words: Vec<String>,
    folder: Option<PathBuf>,
    /// The seconds that it has to start.
    pub(super) loading: f64,
}

impl Program {
    pub(super) fn read(outside: &Outside, bot: &BotSpec) -> Result<Self> {
        if let Some(unknown) =
            bot.options.iter().find(|field| !KEYS.iter().any(|key| field.is(key)))
        {
            return Err(
                unknown.unknown("option", KEYS.into_iter().chain(Limits::KEYS).chain(["name"]))
            );
        }
        let option = |key| bot.options.iter().rfind(|field| field.is(key));
        let command = option("command").ok_or_else(|| missing_command(outside, bot))?;
        let words = shlex::split(command.text()?).ok_or_else(|| {
            command.error("the command has a quote that is never closed, or ends in a backslash")
        })?;
        let name =
            words.first().ok_or_else(|| command.error("the command is empty; name a program"))?;
        let folder = outside.folder.clone().filter(|_| command.typed.is_none());
        let executable = find(name, folder.as_deref()).map_err(|why| command.error(why))?;
        let files = words.iter().map(|word| folder.clone().unwrap_or_default().join(word));
        files.chain([executable.clone()]).for_each(|file| crate::note_input(&file));
        let loading =
            option("loading").map_or(Ok(Budget::LOADING.as_secs_f64()), Limits::seconds_in)?;
        Ok(Self { executable, words, folder, loading })
    }

    pub(super) fn start(&self) -> io::Result<Process> {
        let mut command = Command::new(&self.executable);
        command.args(&self.words[1..]);
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        Process::spawn(command)
    }

    /// Of the words that are files, such as `bot.py` in `python3 bot.py`.
    pub(super) fn digests(&self) -> Vec<Vec<u8>> {
        let folder = self.folder.as_deref().unwrap_or(Path::new(""));
        let files = self.words.iter().map(|word| folder.join(word)).filter(|path| path.is_file());
        files
            .filter_map(|path| std::fs::read(path).ok())
            .map(|bytes| Sha256::digest(bytes).to_vec())
            .collect()
    }
}

fn missing_command(outside: &Outside, bot: &BotSpec) -> Error {
    let (name, example) = (outside.protocol.name, outside.protocol.example_command);
    match bot.origin.path() {
        Some(file) => Error::bad_input(format!(
            "`{name}` needs a command; add `command = \"{example}\"` under `[options]`"
        ))
        .at(file.display()),
        None => Error::bad_input(format!(
            "`{name}` needs a command, as in \"{name}:command={example}\""
        )),
    }
}

/// As a shell finds it: a name with a slash is a path, and any other is looked for along `PATH`.
fn find(name: &str, folder: Option<&Path>) -> std::result::Result<PathBuf, String> {
    let beside = folder.unwrap_or(Path::new("")).join(name);
    let path = if name.contains('/') { &beside } else { Path::new(name) };
    match which::which(path).ok() {
        Some(path) => Ok(path),
        None if which::which(Path::new(".").join(&beside)).is_ok() => Err(format!(
            "there is no program {} on the PATH; did you mean `./{name}`?",
            quoted(name)
        )),
        None if beside.is_file() => Err(format!(
            "{name} is not executable; put its interpreter before it, or run `chmod +x` on it"
        )),
        None if beside.is_dir() => Err(format!("{name} is a folder, not a program")),
        None if name.contains('/') => {
            Err(format!("there is no program {}; check the path", beside.display()))
        }
        None => Err(format!(
            "there is no program {} on the PATH; install it, or give its path",
            quoted(name)
        )),
    }
}
