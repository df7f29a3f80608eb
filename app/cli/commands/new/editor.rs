//! The files that give an editor completion: LuaLS stubs for scripts, and schemas for TOML.

use noughts_core::Result;
use noughts_host::Catalogue;
use serde_json::json;

use super::{NewFile, create_if_missing};
use crate::output;

const FOLDER: &str = ".noughts";
const LUA_SETTINGS: &str = ".luarc.json";

/// Adds what goes with these new files in the current folder, and is not there yet.
pub(super) fn support(made: &[NewFile], catalogue: &Catalogue) -> Result<()> {
    let has =
        |ending: &str| made.iter().any(|(path, _)| path.ends_with(ending) && !path.contains('/'));
    let mut files = if has(".lua") { for_lua(catalogue) } else { Vec::new() };
    if has(".toml") {
        files.extend(
            catalogue
                .schemas()?
                .map(|(name, schema)| (format!("{FOLDER}/{name}"), format!("{schema:#}\n"))),
        );
    }
    let mut added = Vec::new();
    for (path, text) in &files {
        match create_if_missing(path, text) {
            Ok(true) => {
                added.push(if path == LUA_SETTINGS { path.clone() } else { format!("{FOLDER}/") })
            }
            Ok(false) => {}
            Err(error) => {
                output::note(&format!(
                    "warning: your editor will have no completion; {path} cannot be written: {error}"
                ));
                return Ok(());
            }
        }
    }
    added.dedup();
    if !added.is_empty() {
        output::print(&format!("Wrote {} for completion in your editor.", added.join(" and ")))?;
    }
    if has(".lua")
        && std::fs::read_to_string(LUA_SETTINGS).is_ok_and(|settings| !settings.contains(FOLDER))
    {
        output::print(&format!(
            "For completion, add \"{FOLDER}/types\" to `workspace.library` in your {LUA_SETTINGS}."
        ))?;
    }
    Ok(())
}

fn for_lua(catalogue: &Catalogue) -> Vec<NewFile> {
    let settings = json!({
        "runtime.version": "Lua 5.4",
        "workspace.library": [format!("{FOLDER}/types"), format!("{FOLDER}/lib")],
    });
    let stock = catalogue.stock().files.iter().filter_map(|(path, text)| {
        let path = path.strip_prefix("scripts/")?;
        let is_wanted = path.starts_with("types/") || path.starts_with("lib/");
        is_wanted.then(|| (format!("{FOLDER}/{path}"), text.to_string()))
    });
    std::iter::once((LUA_SETTINGS.to_owned(), format!("{settings:#}\n"))).chain(stock).collect()
}
