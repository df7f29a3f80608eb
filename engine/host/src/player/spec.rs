//! Finds the player that PLAYER text names.

use std::path::Path;

use noughts_core::text::quoted;
use noughts_core::{Error, Result, Script};
use noughts_sdk::{Manifest, Options, Plugin};

use super::Limits;
use super::text::{human, nonblank, split};
use crate::catalogue::{BOTS, File, unknown_name};
use crate::document::Field;
use crate::outside::Outside;
use crate::{Catalogue, Listing, Origin, files, options};

pub enum PlayerSpec {
    Human { name: Option<String>, profile: Option<String> },
    Bot(Box<BotSpec>),
}

#[derive(Clone)]
pub struct BotSpec {
    pub name: String,
    /// The PLAYER text that names it.
    pub source: String,
    pub about: String,
    pub origin: Origin,
    /// The user gave it its name, which is then not that of its file.
    pub named: bool,
    pub(crate) code: BotCode,
    pub(crate) options: Vec<Field>,
    pub(super) typed_limits: Limits,
    pub(super) file_limits: Limits,
}

#[derive(Clone)]
pub(crate) enum BotCode {
    Strategy { plugin: Plugin, origin: Origin },
    Script { script: Script, origin: Origin },
    Outside(Outside),
}

impl Catalogue {
    pub fn player(&self, text: &str) -> Result<PlayerSpec> {
        let _span = tracing::info_span!("load", player = text).entered();
        let (head, fields) = if is_bot_file(Path::new(text)) && Path::new(text).is_file() {
            (text, Vec::new())
        } else {
            split(text.trim())?
        };
        let nickname = head.strip_prefix('@').filter(|_| !is_bot_file(Path::new(head)));
        if nickname.is_some() || head.eq_ignore_ascii_case("human") {
            return human(nickname, &fields);
        }
        let bot = self.find_bot(head)?.configured(text.trim(), head, fields)?;
        if let BotCode::Outside(outside) = &bot.code {
            outside.check(&bot)?;
        }
        Ok(PlayerSpec::Bot(Box::new(bot)))
    }

    /// A bot that runs a built-in strategy. The text is a script's, so it can never name a file.
    pub(crate) fn built_in_bot(&self, text: &str) -> Result<(BotSpec, Plugin)> {
        let (head, fields) = split(text.trim())?;
        let find = |name: &str| {
            let bot = self.find_bot(name).ok()?;
            let BotCode::Strategy { plugin, origin: Origin::BuiltIn } = bot.code.clone() else {
                return None;
            };
            Some((bot, plugin))
        };
        let bot_files = self.files_of(&BOTS);
        let mut names = bot_files.keys().map(String::as_str).chain(self.plugin_names(false));
        match names.find(|name| name.eq_ignore_ascii_case(head)).and_then(find) {
            Some((bot, plugin)) => Ok((bot.configured(text.trim(), head, fields)?, plugin)),
            None => {
                let known = bot_files.keys().map(String::as_str).chain(self.plugin_names(false));
                Err(unknown_name("built-in bot", head, known.filter(|name| find(name).is_some())))
            }
        }
    }

    /// As [`Catalogue::player`], but a human is an error.
    pub fn bot(&self, text: &str) -> Result<BotSpec> {
        match self.player(text)? {
            PlayerSpec::Bot(bot) => Ok(*bot),
            PlayerSpec::Human { .. } => Err(Error::bad_input(format!(
                "{} is a human, and a bot is needed; `noughts list` shows them",
                quoted(text)
            ))),
        }
    }

    /// Bots' files, and then the strategies that no file hides.
    pub fn bots(&self) -> Vec<Listing> {
        let mut bot_files = self.files_of(&BOTS);
        bot_files.retain(|_, file| !self.is_displaced(file));
        let files = bot_files.values().map(|file| Listing {
            name: file.name(),
            about: self.read_bot(file).map(|bot| bot.about),
            origin: file.origin(),
        });
        let strategies = self.plugins().filter(|(plugin, _)| {
            !plugin.is_rules() && !bot_files.contains_key(&plugin.manifest().name.to_lowercase())
        });
        let listing = |(plugin, origin): (&Plugin, &Origin)| {
            let Manifest { name, about, .. } = plugin.manifest().clone();
            Listing { name, about: Ok(about), origin: origin.clone() }
        };
        files.chain(strategies.map(listing)).collect()
    }

    fn find_bot(&self, head: &str) -> Result<BotSpec> {
        let (path, bot_files) = (Path::new(head), self.files_of(&BOTS));
        if files::is_library(path) {
            return Ok(BotSpec::new(
                files::stem(path),
                Origin::File(path.into()),
                self.library_code(path)?,
            ));
        } else if is_bot_file(path) {
            return self.read_bot(&File::at(path));
        } else if let Some(protocol) = self.protocol(head) {
            let code = BotCode::Outside(Outside { protocol, folder: None });
            return Ok(BotSpec::new(protocol.name.to_owned(), Origin::BuiltIn, code));
        }
        let plugin = self.plugin(head).filter(|(plugin, _)| !plugin.is_rules());
        match (
            bot_files.get(&head.trim().to_lowercase()).filter(|file| !self.is_displaced(file)),
            plugin,
        ) {
            (Some(file), _) => self.read_bot(file),
            (None, Some((plugin, origin))) => Ok(BotSpec::new(
                plugin.manifest().name.clone(),
                origin.clone(),
                BotCode::Strategy { plugin: plugin.clone(), origin: origin.clone() },
            )),
            (None, None) => Err(self.unknown_bot(head, bot_files.keys().map(String::as_str))),
        }
    }

    /// A library that the user loaded takes the place of a stock file too.
    fn is_displaced(&self, file: &File) -> bool {
        let plugin = self.plugin(&file.name());
        file.origin() == Origin::BuiltIn
            && plugin
                .is_some_and(|(plugin, origin)| !plugin.is_rules() && *origin != Origin::BuiltIn)
    }

    fn unknown_bot<'a>(&'a self, head: &str, installed: impl Iterator<Item = &'a str>) -> Error {
        let beside = ["lua", "toml"]
            .map(|extension| format!("{head}.{extension}"))
            .into_iter()
            .find(|file| Path::new(file).is_file());
        Error::bad_input(match beside {
            Some(file) => format!(
                "there is no player named {}; did you mean the file `{file}`?",
                quoted(head)
            ),
            None if Path::new(head).is_dir() => {
                format!(
                    "{head} is a folder; name the bots in it, as with {}/*.lua",
                    head.trim_end_matches('/')
                )
            }
            None if files::has_extension(Path::new(head), "memory") => {
                format!("{head} is what a bot has learnt; name the bot itself")
            }
            None if Path::new(head).exists() => {
                format!(
                    "{head}: a bot's file is a .lua script, a .toml file or a shared library; any other program plays as \"exec:command=...\""
                )
            }
            None if let Some((kind, command)) = head.split_once(':')
                && self.protocol(kind).is_some() =>
            {
                format!("a program is written as \"{kind}:command={command}\"")
            }
            None if head.contains('/') => format!("{head}: there is no such file; check the path"),
            None if head.contains(':') => format!(
                "{} is no player; options are written as in `mcts:nodes=1000,name=small`",
                quoted(head)
            ),
            None => {
                let protocols = self.protocols().map(|protocol| protocol.name);
                return unknown_name(
                    "player",
                    head,
                    installed.chain(self.plugin_names(false)).chain(["human"]).chain(protocols),
                );
            }
        })
    }

    pub(super) fn library_code(&self, path: &Path) -> Result<BotCode> {
        let plugin = self.load_library(path)?;
        if plugin.is_rules() {
            return Err(Error::bad_input("it has rules, not a strategy; load it with `--plugin`")
                .at(path.display()));
        }
        Ok(BotCode::Strategy { plugin, origin: Origin::File(path.into()) })
    }
}

impl BotSpec {
    pub(super) fn new(name: String, origin: Origin, code: BotCode) -> Self {
        let about = match &code {
            BotCode::Strategy { plugin, .. } => plugin.manifest().about.clone(),
            BotCode::Outside(outside) => outside.protocol.about.to_owned(),
            BotCode::Script { script, .. } => {
                let comment = script.text.lines().next().filter(|line| line.starts_with("--"));
                comment.unwrap_or_default().trim_start_matches('-').trim().to_owned()
            }
        };
        let (typed_limits, file_limits) = Default::default();
        Self {
            source: name.clone(),
            name,
            about,
            origin,
            named: false,
            code,
            options: Vec::new(),
            typed_limits,
            file_limits,
        }
    }

    /// A bot whose script has no file.
    pub fn of_script(name: &str, script: Script) -> Self {
        Self::new(
            name.to_owned(),
            Origin::BuiltIn,
            BotCode::Script { script, origin: Origin::BuiltIn },
        )
    }

    /// Applies PLAYER text, which is `head` and then `fields`.
    fn configured(mut self, text: &str, head: &str, fields: Vec<Field>) -> Result<Self> {
        text.clone_into(&mut self.source);
        if !self.named && !is_bot_file(Path::new(head)) {
            self.name.push_str(&text[head.len()..]);
        }
        for field in fields {
            if field.is("name") {
                (self.name, self.named) = (nonblank(&field)?, true);
            } else if !self.typed_limits.take(&field)? {
                self.options.push(field);
            }
        }
        Ok(self)
    }

    pub fn script(&self) -> Option<&Script> {
        if let BotCode::Script { script, .. } = &self.code { Some(script) } else { None }
    }

    /// The file of its script, if it has one that can be edited.
    pub fn script_path(&self) -> Option<&Path> {
        if let BotCode::Script { origin, .. } = &self.code { origin.path() } else { None }
    }

    pub(crate) fn checked_options(&self, manifest: &Manifest) -> Result<Options> {
        Self::check_options(manifest, &self.options)
    }

    pub(crate) fn check_options(manifest: &Manifest, fields: &[Field]) -> Result<Options> {
        options::check(manifest, fields, &[&Limits::KEYS[..], &["name"]].concat())
    }
}

pub fn is_bot_file(path: &Path) -> bool {
    files::has_extension(path, "lua")
        || files::has_extension(path, "toml")
        || files::is_library(path)
}
