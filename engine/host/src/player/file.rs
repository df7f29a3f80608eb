//! Reads a bot's script or TOML file.

use std::path::Path;

use noughts_core::{Error, Result};

use super::spec::{BotCode, BotSpec};
use super::text::nonblank;
use crate::catalogue::{BOT_SCRIPTS, File, unknown_name};
use crate::document::{self, Field};
use crate::outside::Outside;
use crate::{Catalogue, files};

const FILE_KEYS: [&str; 7] = ["name", "about", "strategy", "time", "nodes", "threads", "options"];

impl Catalogue {
    pub(super) fn read_bot(&self, file: &File) -> Result<BotSpec> {
        if files::has_extension(&file.path, "lua") {
            return Ok(BotSpec::new(
                file.name(),
                file.origin(),
                BotCode::Script { script: file.script()?, origin: file.origin() },
            ));
        }
        let fields = document::parse(&file.path.display().to_string(), &file.text()?)?;
        if let Some(unknown) =
            fields.iter().find(|field| !FILE_KEYS.iter().any(|key| field.is(key)))
        {
            let advice = "\nAn option of the strategy goes below a line `[options]`.";
            return Err(Error::bad_input(unknown.unknown("key", FILE_KEYS).message + advice));
        }
        let missing = || {
            Error::bad_input("a bot needs its strategy; add a line such as `strategy = \"mcts\"`")
                .at(format!("{}:1", file.path.display()))
        };
        let strategy = fields.iter().find(|field| field.is("strategy")).ok_or_else(missing)?;
        let mut bot = BotSpec::new(file.name(), file.origin(), self.named_code(file, strategy)?);
        for field in &fields {
            match field.key.to_lowercase().as_str() {
                "name" => (bot.name, bot.named) = (nonblank(field)?, true),
                "about" => field.text()?.clone_into(&mut bot.about),
                "options" => {
                    for option in field.table()? {
                        if !bot.file_limits.take(option)? {
                            bot.options.push(option.clone());
                        }
                    }
                }
                _ => drop(bot.file_limits.take(field)?),
            }
        }
        Ok(bot)
    }

    fn named_code(&self, file: &File, strategy: &Field) -> Result<BotCode> {
        let name = strategy.text()?.trim();
        let code = if files::has_extension(Path::new(name), "lua") {
            self.script_named_by(file, name, &BOT_SCRIPTS).and_then(|found| {
                Ok(BotCode::Script { script: found.script()?, origin: found.origin() })
            })
        } else if files::is_library(Path::new(name)) {
            self.check_trusted(file, "a library")
                .and_then(|()| self.library_code(&file.path.with_file_name("").join(name)))
        } else if let Some(protocol) = self.protocol(name) {
            let folder = std::path::absolute(&file.path).ok().map(|path| path.with_file_name(""));
            self.check_trusted(file, "a command")
                .map(|()| BotCode::Outside(Outside { protocol, folder }))
        } else {
            let plugin = self.plugin(name).filter(|(plugin, _)| !plugin.is_rules());
            let code = plugin.map(|(plugin, origin)| BotCode::Strategy {
                plugin: plugin.clone(),
                origin: origin.clone(),
            });
            code.ok_or_else(|| unknown_name("strategy", name, self.plugin_names(false)))
        };
        code.map_err(|error| error.at(&strategy.place))
    }

    fn check_trusted(&self, file: &File, what: &str) -> Result<()> {
        match self.home().is_some_and(|home| home.trusts(&file.path)) {
            true => Ok(()),
            false => Err(Error::bad_input(format!(
                "only a file in your own `bots` folder may name {what}; if you trust it, name it on the command line"
            ))),
        }
    }
}
