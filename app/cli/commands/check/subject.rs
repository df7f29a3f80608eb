//! Tells what kind of thing a file holds.

use std::collections::HashSet;
use std::path::Path;

use noughts_core::text::{nearest, quoted};
use noughts_core::{Error, Result, Script};
use noughts_host::Catalogue;

use super::{Args, at_fault, bot, rules};

/// What was found in a sound file. An error's kind says whether the file is at fault.
pub(super) fn examine(file: &str, args: &Args, catalogue: &Catalogue) -> Result<String> {
    let path = Path::new(file);
    if !path.is_file() {
        return by_name(file, args, catalogue);
    }
    std::fs::File::open(path)
        .map_err(|error| Error::bad_input(format!("it cannot be read: {error}")))?;
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "toml" => toml(file, args, catalogue),
        "lua" => match catalogue.read_script(path).map_err(at_fault)? {
            script if is_rules(&script, catalogue) => rules::script(path, script, args, catalogue),
            _ => bot::check(file, args, catalogue),
        },
        "so" | "dylib" | "dll" => match catalogue.load_library(path).map_err(at_fault)? {
            plugin if plugin.is_rules() => {
                rules::library(path, &plugin, args, &catalogue.with_library(path)?)
            }
            _ => bot::check(file, args, catalogue),
        },
        _ => Err(Error::bad_input(
            "only a .toml file, a .lua script or a shared library can be checked",
        )),
    }
}

fn by_name(name: &str, args: &Args, catalogue: &Catalogue) -> Result<String> {
    let variants = catalogue.variant_names();
    if variants.iter().any(|known| known.eq_ignore_ascii_case(name.trim())) {
        return rules::variant(name, args, catalogue);
    }
    if let Some((plugin, origin)) = catalogue.plugin(name).filter(|(plugin, _)| plugin.is_rules()) {
        let built_in =
            || Error::bad_input("these rules are built in; check a variant that uses them");
        return rules::library(origin.path().ok_or_else(built_in)?, plugin, args, catalogue);
    }
    match catalogue.bot(name) {
        Ok(_) => bot::check(name, args, catalogue),
        Err(_) if Path::new(name).is_dir() => Err(Error::bad_input(
            "it is a folder; name the files in it, or the library built from it",
        )),
        Err(error) => Err(match nearest(name, variants.iter().map(String::as_str)).first() {
            Some(near) if !name.contains(['.', '/']) => Error::bad_input(format!(
                "there is no such file or name; did you mean {}?",
                quoted(near)
            )),
            _ => error,
        }),
    }
}

fn toml(file: &str, args: &Args, catalogue: &Catalogue) -> Result<String> {
    let path = Path::new(file);
    let keys = catalogue.toml_keys(path).map_err(at_fault)?;
    // A slip in the key that tells them apart should still get the right kind of advice.
    let has =
        |wanted: &[&str]| keys.iter().any(|key| !nearest(key, wanted.iter().copied()).is_empty());
    let is = |wanted: &str| keys.iter().any(|key| key == wanted);
    if is("rules") {
        rules::variant(file, args, catalogue)
    } else if has(&["strategy"]) || ["about", "time", "nodes", "threads"].into_iter().any(is) {
        bot::check(file, args, catalogue)
    } else if path.file_name().is_some_and(|name| name == "noughts.toml") {
        catalogue.settings_in(&path.with_file_name("")).map_err(at_fault)?;
        Ok("Settings, whose keys and types are right.".to_owned())
    } else {
        rules::variant(file, args, catalogue)
    }
}

/// Goes by the words in the script where it can, since one that is broken cannot be asked. Its
/// modules count only if it has no telling word itself, because a library may have any word.
pub(super) fn is_rules(script: &Script, catalogue: &Catalogue) -> bool {
    let mut words = words_in(&script.text);
    if !["choose", "outcome", "size"].iter().any(|word| words.contains(word)) {
        words.extend(script.modules.values().flat_map(|text| words_in(text)));
    }
    let has = |word| words.contains(word);
    let loads = || noughts_lua::rules(script, catalogue.lua_library()).is_ok();
    match (has("choose"), has("outcome") || has("size")) {
        (_, false) => false,
        (true, true) => loads(),
        (false, true) => has("outcome") || has("state") || !has("game") || loads(),
    }
}

fn words_in(text: &str) -> HashSet<&str> {
    let code = text.lines().map(|line| line.split_once("--").map_or(line, |(code, _comment)| code));
    code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect()
}
