//! What looks wrong in a Lua script, whether or not its games pass.

use std::path::Path;

use noughts_core::{RulesSource, Script};
use noughts_host::{Catalogue, with_hang_check};
use noughts_lua::{BotEnv, bot_warnings, rules_warnings};

use super::Args;
use super::subject::is_rules;

/// For a script, or for the script of a bot or a variant. Any error is left to the examination.
pub(super) fn find(file: &str, args: &Args, catalogue: &Catalogue) -> Option<Vec<String>> {
    let extension = Path::new(file).extension().unwrap_or_default().to_ascii_lowercase();
    if ["so", "dylib", "dll"].iter().any(|library| extension == *library) {
        return None;
    }
    let of_rules = |script: &Script| rules_warnings(script, catalogue.lua_library());
    with_hang_check(|_| {
        if let Ok(variant) = catalogue.variant(file, &[]) {
            let RulesSource::Script(script) = variant.rules() else { return None };
            return Some(of_rules(script));
        }
        let bot = catalogue.bot(file).ok()?;
        let script = bot.script()?;
        if bot.script_path() == Some(Path::new(file)) && is_rules(script, catalogue) {
            return Some(of_rules(script));
        }
        // The top level sees no game, so any notation will do.
        let any_variant = catalogue.variant("3x3", &[]).ok()?.build(None).ok()?;
        let helpers = (!args.bots.no_helpers).then(|| catalogue.lua_helpers());
        let env = BotEnv { helpers, ..BotEnv::new(any_variant.notation.clone(), args.seed()) };
        Some(bot_warnings(script, env))
    })
}
