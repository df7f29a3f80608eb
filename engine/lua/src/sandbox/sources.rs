//! A script's files, and compiling them.

use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};
use noughts_core::{Script, text};
use noughts_sdk::Fault;

use super::why_missing;
use crate::explain::explain;
use crate::vm::{Answer, ScriptError, message};

/// All the Lua that one script can reach.
#[derive(Clone)]
pub struct Sources {
    pub script: Arc<Script>,
    /// Stock modules, by the name that `require` takes. `None` under `--no-helpers`.
    pub library: Option<Arc<BTreeMap<String, String>>>,
}

impl Sources {
    /// The script's name without its folder and extension.
    pub fn stem(&self) -> &str {
        let file = self.folder().rsplit(['/', '\\']).next();
        file.filter(|file| !file.is_empty()).unwrap_or("script")
    }

    /// Where the script's own modules are.
    fn folder(&self) -> &str {
        let name = &self.script.name;
        name.rsplit_once('.')
            .filter(|(_, end)| end.eq_ignore_ascii_case("lua"))
            .map_or(name, |(stem, _)| stem)
    }

    /// The script's first comment, which says what it is.
    pub fn about(&self) -> &str {
        let comments = self.script.text.lines().filter_map(|line| line.trim().strip_prefix("--"));
        let mut comments = comments.map(|line| line.trim_start_matches(['-', '[']).trim());
        comments.find(|line| !line.is_empty() && !line.starts_with('@')).unwrap_or("")
    }

    fn module_file(&self, module: &str) -> String {
        format!("{}/{}.lua", self.folder(), module.replace('.', "/"))
    }

    /// The user's own files, each with its text.
    pub fn files(&self) -> impl Iterator<Item = (String, &str)> {
        let modules = self.script.modules.iter();
        std::iter::once((self.script.name.clone(), self.script.text.as_str()))
            .chain(modules.map(|(module, text)| (self.module_file(module), text.as_str())))
    }

    /// The file and the text of the script's own module that `require(name)` means.
    pub(super) fn find_module(&self, name: &str) -> Option<(String, &str)> {
        let (own, dotted) = (&self.script.modules, name.replace('/', "."));
        let within = dotted.strip_prefix(self.stem()).and_then(|rest| rest.strip_prefix('.'));
        let names = || [Some(dotted.as_str()), within].into_iter().flatten();
        let package = || names().find_map(|name| own.get_key_value(&format!("{name}.init")));
        let (module, text) = names().find_map(|name| own.get_key_value(name)).or_else(package)?;
        Some((self.module_file(module), text))
    }

    pub(super) fn compile_module(&self, lua: &Lua, name: &str) -> Answer<Function> {
        let dotted = name.replace('/', ".");
        if let Some((file, text)) = self.find_module(name) {
            compile_file(lua, &file, text)
        } else if let Some(text) = self.library.as_ref().and_then(|library| library.get(&dotted)) {
            compile(lua, &format!("={dotted}"), text)
        } else {
            Err(self.why_no_module(name, &dotted))
        }
    }

    fn why_no_module(&self, name: &str, dotted: &str) -> String {
        let stock = self.library.iter().flat_map(|library| library.keys());
        let known = self.script.modules.keys().chain(stock).map(String::as_str);
        let plain = dotted.trim_start_matches('.').trim_end_matches(".lua");
        let near = text::nearest(plain, known);
        let guess = near.first().map(|near| format!("; did you mean `{near}`?"));
        let advice = match why_missing(name) {
            _ if near.first() == Some(&plain) => String::new(),
            Some(why) => format!(": {why}"),
            None if plain.matches('.').count() > 4 => ": modules are at most 4 folders deep".into(),
            None => format!(
                ": a Lua file elsewhere, even beside the script, may be someone else's, so move it to `{}`",
                self.module_file(&text::printable(&plain.chars().take(100).collect::<String>()))
            ),
        };
        let library = match self.library {
            Some(_) => "or the stock library",
            None => "(and `--no-helpers` turns off the stock library)",
        };
        let (name, folder, guess) = (text::quoted(name), self.folder(), guess.unwrap_or_default());
        format!("there is no module {name} in the folder `{folder}/` {library}{advice}{guess}")
    }

    pub fn fault(&self, error: impl Into<ScriptError>) -> Fault {
        Fault::failed(explain(self, &error.into(), None))
    }

    /// For an error while `lua` ran. Its globals may explain it.
    pub fn fault_in(&self, lua: &Lua, error: ScriptError) -> Fault {
        Fault::failed(explain(self, &error, Some(&lua.globals())))
    }
}

/// Compiles source text. Bytecode is refused.
pub fn compile(lua: &Lua, name: &str, text: &str) -> Answer<Function> {
    let chunk = lua.load(text).set_name(name.replace('\0', "")).set_mode(ChunkMode::Text);
    chunk.into_function().map_err(message)
}

pub(super) fn compile_file(lua: &Lua, file: &str, text: &str) -> Answer<Function> {
    let text = text.trim_start_matches('\u{feff}');
    if text.starts_with('\x1b') {
        return Err(format!("{file}:1: this is compiled bytecode; a script must be Lua source"));
    }
    let comment = if text.starts_with("#!") { "--" } else { "" };
    compile(lua, &format!("@{file}"), &format!("{comment}{text}"))
}

/// Compiles a script and its own modules, and runs none of them.
pub fn check_syntax(script: &Script) -> noughts_sdk::Result<()> {
    let (sources, lua) = (Sources { script: Arc::new(script.clone()), library: None }, Lua::new());
    let compiled =
        sources.files().try_for_each(|(file, text)| compile_file(&lua, &file, text).map(drop));
    compiled.map_err(|message| sources.fault(message))
}
