//! Short names for contents, so that a record can tell when a bot or a variant has changed.

use std::collections::BTreeMap;

use noughts_core::record::RELEASE;
use noughts_core::{Recipe, Result, RulesSource};
use serde::Serialize;
use serde_json::json;
use sha2::{Digest, Sha256};

use crate::files::unreadable;
use crate::player::BotCode;
use crate::{BotSpec, Catalogue, Conditions, Origin};

/// Twelve hexadecimal digits that stand for the value's JSON.
pub fn fingerprint(value: &impl Serialize) -> String {
    digest(&serde_json::to_vec(value).unwrap_or_default())
}

fn digest(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().take(6).map(|byte| format!("{byte:02x}")).collect()
}

/// A plugin's code: its library's bytes, or the release that it is built into.
fn code_of(origin: &Origin) -> Result<String> {
    match origin.path() {
        Some(path) => Ok(digest(&std::fs::read(path).map_err(|error| unreadable(path, &error))?)),
        None => Ok(RELEASE.to_owned()),
    }
}

/// Declaring the symmetries changes no game, so a tournament that began before that still resumes.
fn without_symmetries(script: &str) -> String {
    script.split_inclusive('\n').filter(|line| line.trim() != r#"symmetries = "all","#).collect()
}

impl BotSpec {
    /// Covers all that decides how it plays: code, modules, options and budget. No path is part of it.
    pub fn fingerprint(&self, conditions: &Conditions) -> Result<String> {
        let code = match &self.code {
            BotCode::Strategy { plugin, origin } => {
                json!([plugin.manifest().name, code_of(origin)?])
            }
            BotCode::Script { script, .. } => json!([script.text, script.modules]),
            BotCode::Outside(outside) => outside.code(self)?,
        };
        let options: BTreeMap<_, _> =
            self.options.iter().map(|field| (field.key.to_lowercase(), &field.item)).collect();
        Ok(fingerprint(&(code, options, self.budget(conditions))))
    }
}

impl Catalogue {
    /// Covers all that decides how a game goes and is written, but not what its files are called.
    pub fn rules_fingerprint(&self, recipe: &Recipe) -> Result<String> {
        let code = match &recipe.rules {
            RulesSource::Script(script) => {
                json!([without_symmetries(&script.text), script.modules])
            }
            RulesSource::Plugin(name) => {
                let library = self
                    .plugin(name)
                    .map(|(_, origin)| origin)
                    .filter(|origin| origin.path().is_some());
                json!([name, library.map(code_of).transpose()?])
            }
        };
        Ok(fingerprint(&(code, recipe.seats, recipe.notation, recipe.max_moves, &recipe.options)))
    }
}
