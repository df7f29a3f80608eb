//! A script's files, and compiling them.

use std::collections::BTreeMap;
use std::sync::Arc;

use mlua::chunk::ChunkMode;
use mlua::{Function, Lua};
use noughts_core::{Script, text};
use noughts_sdk::Fault;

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

    pub(super) fn compile_module(&self, lua: &Lua, name: &str) -> Answer<Function> {
        let (own, dotted) = (&self.script.modules, name.replace('/', "."));
        let within = dotted.strip_prefix(self.stem()).and_then(|rest| rest.strip_prefix('.'));
        let found = own.get_key_value(&dotted).or_else(|| own.get_key_value(within?));
        if let Some((module, text)) = found {
            return compile_file(lua, &self.module_file(module), text);
        }
        let (name, folder) = (text::quoted(name), self.folder());
        let Some(library) = &self.library else {
            return Err(format!(
                "there is no module {name} in the folder `{folder}/`, and `--no-helpers` turns off the stock library"
            ));
        };
        if let Some(text) = library.get(&dotted) {
            return compile(lua, &format!("={dotted}"), text);
        }
        let near = text::nearest(&dotted, own.keys().chain(library.keys()).map(String::as_str));
        let hint = near.first().map(|near| format!("; did you mean `{near}`?"));
        let is_deep = dotted.matches('.').count() > 4;
        let deep = || is_deep.then(|| "; modules are at most 4 folders deep".to_owned());
        let hint = hint.or_else(deep).unwrap_or_default();
        Err(format!(
            "there is no module {name} in the folder `{folder}/` or the stock library{hint}"
        ))
    }

    pub fn fault(&self, error: impl Into<ScriptError>) -> Fault {
        Fault::failed(explain(self, &error.into()))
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
