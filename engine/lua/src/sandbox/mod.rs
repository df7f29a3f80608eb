//! What every script gets: the safe part of Lua's library, `print` and `require`.

mod globals;
mod natives;

use std::collections::BTreeMap;
use std::sync::Arc;

pub use globals::{misspelt_assignment, why_missing};
use mlua::{Function, Lua};
use noughts_core::{Script, text};
use noughts_sdk::Fault;

use crate::explain::explain;
use crate::vm::{self, Answer, Call, Host, Native, Prelude, Record, ScriptError, Vm};

static SANDBOX: Prelude = Prelude::new(include_str!("sandbox.lua"));

/// Stock modules, by the name that `require` takes.
pub type Library = Arc<BTreeMap<String, String>>;

pub trait Sandboxed: Host {
    fn sources(&self) -> &Sources;

    fn print(call: &Call<Self>, line: &str);
}

/// All the Lua that one script can reach.
#[derive(Clone)]
pub struct Sources {
    pub script: Arc<Script>,
    /// `None` under `--no-helpers`.
    pub library: Option<Library>,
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

    /// Pushes the script's top level, as a function.
    pub fn push_script<H: Host>(&self, call: &Call<H>) -> Answer {
        call.push_value(compile_file(call.lua(), &self.script.name, &self.script.text)?)
    }

    fn push_module<H: Host>(&self, call: &Call<H>, name: &str) -> Answer {
        let (own, dotted) = (&self.script.modules, name.replace('/', "."));
        let within = dotted.strip_prefix(self.stem()).and_then(|rest| rest.strip_prefix('.'));
        let found = own.get_key_value(&dotted).or_else(|| own.get_key_value(within?));
        if let Some((module, text)) = found {
            return call.push_value(compile_file(call.lua(), &self.module_file(module), text)?);
        }
        let (name, folder) = (text::quoted(name), self.folder());
        let Some(library) = &self.library else {
            return Err(format!(
                "there is no module {name} in the folder `{folder}/`, and `--no-helpers` turns off the stock library"
            ));
        };
        if let Some(text) = library.get(&dotted) {
            return call.push_value(vm::compile(call.lua(), &format!("={dotted}"), text)?);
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

    pub fn fault(&self, error: &ScriptError) -> Fault {
        Fault::failed(explain(self, error))
    }
}

fn compile_file(lua: &Lua, file: &str, text: &str) -> Result<Function, String> {
    let text = noughts_core::encoding::without_mark(text);
    if text.starts_with('\x1b') {
        return Err(format!("{file}:1: this is compiled bytecode; a script must be Lua source"));
    }
    match text.starts_with("#!") {
        true => vm::compile(lua, &format!("@{file}"), &format!("--{text}")),
        false => vm::compile(lua, &format!("@{file}"), text),
    }
}

/// Runs `api`. Its arguments are `sandbox.lua`, the functions for our own Lua, and the methods for
/// scripts. Its first result becomes the script's globals, and `read` gets all of its results.
pub fn install<H: Sandboxed, T>(
    vm: &Vm<H>,
    api: &Prelude,
    private: &'static [Native<H>],
    methods: [&'static [Native<H>]; 2],
    read: impl FnOnce(&Call<H>) -> Result<T, String>,
) -> Result<T, ScriptError> {
    let prepare = |call: &Call<H>| {
        call.push_value(api.load(call.lua())?)?;
        call.push_value(SANDBOX.load(call.lua())?)?;
        [[natives::all(), private], methods].into_iter().try_for_each(|lists| {
            let natives = lists.into_iter().flatten();
            call.give(Record(|fields| natives.for_each(|native| fields.set(native.0, native))))
        })
    };
    vm.call(prepare, |results| {
        results.lua().set_globals(results.get(1)?).map_err(vm::message)?;
        read(results)
    })
}

/// Compiles a script and its own modules, and runs none of them.
pub fn check_syntax(script: &Script) -> noughts_sdk::Result<()> {
    let sources = Sources { script: Arc::new(script.clone()), library: None };
    let compiled = vm::compiler().and_then(|lua| {
        sources.files().try_for_each(|(file, text)| compile_file(&lua, &file, text).map(drop))
    });
    compiled.map_err(|message| sources.fault(&message.into()))
}
