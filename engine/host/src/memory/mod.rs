//! Finds and reads what a Lua bot has learnt.

mod file;
mod learning;
mod lock;

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use file::{MemoryFile, RulesId};
pub use learning::Learning;
pub(crate) use learning::{LearningFactory, Saving};
use noughts_core::{Error, OptionValue, Recipe, Result, RulesSource, Script, Variant};
use noughts_lua::{Memory, SharedMemory};
use noughts_sdk::Position;

use crate::player::BotCode;
use crate::{BotSpec, Catalogue, Origin, files};

/// What a script's bots start each game with.
#[derive(Clone, Default)]
pub(crate) enum BotMemory {
    #[default]
    Empty,
    /// Nothing that they change is kept.
    Fixed(Snapshot),
    Learning(Arc<Learning>),
}

/// A memory as text, which is how a worker gets it.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(crate) struct Snapshot {
    pub(crate) digest: String,
    pub(crate) entries: Arc<str>,
}

impl Snapshot {
    fn new(entries: &str) -> Self {
        Self { digest: file::checksum([entries]), entries: entries.into() }
    }

    pub(crate) fn open(&self) -> Result<SharedMemory> {
        let damaged = |_| Error::system("a memory was damaged after it was read");
        Memory::parse(&self.entries).map(SharedMemory::new).map_err(damaged)
    }
}

impl BotMemory {
    pub(crate) fn digest(&self) -> Option<&str> {
        if let Self::Fixed(snapshot) = self { Some(&snapshot.digest) } else { None }
    }
}

impl Catalogue {
    /// With `saving`, nothing else can write the file for as long as the result lives.
    pub(crate) fn bot_memory(
        &self,
        bot: &BotSpec,
        variant: &Variant,
        saving: Option<Saving>,
    ) -> Result<BotMemory> {
        let (recipe, Some(path)) = (&variant.recipe, self.memory_path(bot)) else {
            return match (&bot.code, saving) {
                (BotCode::Script { .. }, Some(_)) => Err(Error::bad_input(format!(
                    "{} has no folder for its memory; set NOUGHTS_HOME",
                    bot.name
                ))),
                _ => Ok(BotMemory::Empty),
            };
        };
        if let Some(saving) = saving {
            return Learning::open(path, self.rules_id(recipe)?, variant, saving)
                .map(BotMemory::Learning);
        }
        let Some(file) = MemoryFile::read(&path)? else { return Ok(BotMemory::Empty) };
        match file.section(&self.rules_id(recipe)?) {
            Some(section) if !section.entries.is_empty() => {
                file.parse(section, variant)?;
                Ok(BotMemory::Fixed(Snapshot::new(&section.entries)))
            }
            _ => Ok(BotMemory::Empty),
        }
    }

    /// What a script would start a game with. Other bots have an empty memory.
    pub fn read_memory(&self, bot: &BotSpec, variant: &Variant) -> Result<SharedMemory> {
        match self.bot_memory(bot, variant, None)? {
            BotMemory::Fixed(snapshot) => snapshot.open(),
            _ => Ok(SharedMemory::default()),
        }
    }

    pub fn memory_path(&self, bot: &BotSpec) -> Option<PathBuf> {
        let script = match &bot.code {
            BotCode::Script { origin: Origin::File(path), .. } => path.clone(),
            BotCode::Script { script, .. } if self.is_stock(script) => {
                self.home()?.data.join(script.name.rsplit('/').next()?)
            }
            _ => return None,
        };
        Some(script.with_extension("memory"))
    }

    fn is_stock(&self, script: &Script) -> bool {
        self.stock_file(&script.name) == Some(&script.text)
    }

    /// A later release may edit a stock script, or give rules a new option. So stock rules are known
    /// by their name, and an option that has its default is left out.
    fn rules_id(&self, recipe: &Recipe) -> Result<RulesId> {
        let rules = match &recipe.rules {
            RulesSource::Plugin(name) => name.clone(),
            RulesSource::Script(script) if self.is_stock(script) => {
                format!("{}.lua", files::stem(script.name.as_ref()))
            }
            RulesSource::Script(script) => {
                let modules = script.modules.iter().flat_map(|(name, text)| [name, text]);
                file::checksum([&script.text].into_iter().chain(modules).map(String::as_str))
            }
        };
        let plugin = self.rules_plugin(&recipe.rules)?;
        let options = plugin.manifest().options.iter().filter_map(|spec| {
            let default = spec.default.as_ref().map(OptionValue::from);
            let value =
                recipe.options.get(&spec.name).filter(|&it| Some(it) != default.as_ref())?;
            Some((spec.name.clone(), value.to_string()))
        });
        let (seats, max_moves) = (recipe.seats, recipe.max_moves);
        Ok(RulesId { rules, options: options.collect(), seats, max_moves })
    }
}

/// A script cannot make a move of its own, and the rules would be blamed for one that a file made up.
fn unknown_move(memory: &Memory, variant: &Variant) -> Result<Option<noughts_sdk::Move>> {
    let (start, mut seen) = (Position::start(&variant.game)?, HashSet::new());
    Ok(memory.moves().find(|&mv| seen.insert(mv) && start.describe(mv).is_err()))
}
