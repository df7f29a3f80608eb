//! What every script gets: the safe part of Lua's library, `print` and `require`.

mod globals;
mod missing;
mod names;
mod natives;
mod sources;
mod warnings;

use std::rc::Rc;
use std::sync::LazyLock;

pub use globals::{misspelt_assignment, nil_global};
pub use missing::{why_missing, why_refused};
use mlua::chunk::ChunkMode;
use mlua::{Lua, Table, Value};
use noughts_sdk::{self as sdk, Options, Result};
pub use sources::{Sources, check_syntax, compile};

use crate::board::{self, HasBoard};
use crate::vm::{self, Answer, Call, Callback, Native, Read, Record, Slot, Vm, message};

/// Our own Lua, as bytecode. It is compiled once in a process, because each game has a new interpreter.
pub type Prelude = LazyLock<Answer<Vec<u8>>>;

static SANDBOX: Prelude = Prelude::new(|| precompile(include_str!("sandbox.lua")));
static STANDARD: Prelude = Prelude::new(|| precompile(include_str!("standard.lua")));

/// Removes the debug information, so that the code never appears in a traceback.
pub fn precompile(source: &str) -> Answer<Vec<u8>> {
    Ok(compile(&Lua::new(), "=prelude", source)?.dump(true))
}

/// What differs between the interpreters of bots and of rules.
pub struct Api<H: HasBoard> {
    pub memory_limit: usize,
    /// A pure script does not get `standard.lua`.
    pub is_pure: bool,
    /// Its arguments are `sandbox.lua`, `private`, `methods` and `standard.lua`. It returns
    /// [`Sandbox::exports`].
    pub prelude: Prelude,
    /// For our own Lua.
    pub private: &'static [Native<H>],
    /// For scripts.
    pub methods: &'static [Native<H>],
}

/// An interpreter with a script's globals.
pub struct Sandbox<H: HasBoard> {
    pub vm: Rc<Vm<H>>,
    /// What our own Lua gives to Rust, by name.
    pub exports: Table,
}

impl<H: HasBoard> Sandbox<H> {
    pub fn new(host: H, sources: &Sources, api: &Api<H>) -> Result<Self> {
        let open = || {
            vm::start_watchdog().map_err(|error| {
                format!("cannot start the thread that times Lua scripts: {error}")
            })?;
            let vm = Vm::new(host, sources.clone(), api.memory_limit).map_err(message)?;
            let load = |prelude: &Prelude| {
                let chunk = vm.lua.load(prelude.as_deref().map_err(Clone::clone)?);
                chunk
                    .set_mode(ChunkMode::Binary)
                    .into_function()
                    .map(Value::Function)
                    .map_err(message)
            };
            let arguments = |call: &Call<H>| {
                call.give_lua(load(&SANDBOX)?)?;
                for lists in [[natives::all(), api.private], [board::methods(), api.methods]] {
                    let natives = lists.into_iter().flatten();
                    call.push(Record(|fields| {
                        natives.for_each(|native| fields.set(native.0, native))
                    }));
                }
                if api.is_pure { Ok(()) } else { call.give_lua(load(&STANDARD)?) }
            };
            let prelude = Callback::new(&vm.lua, "", load(&api.prelude)?)?;
            let exports =
                vm.try_call(&prelude, arguments, |results| results.arg(1).table("", ""))?;
            exports.get("env").and_then(|env| vm.lua.set_globals(env)).map_err(message)?;
            Ok(Self { vm, exports })
        };
        open().map_err(|error: vm::ScriptError| sources.fault(error))
    }

    /// One of the exported functions.
    pub fn callback(&self, name: &'static str) -> Result<Callback> {
        let function = self.exports.get(name).map_err(message);
        let callback = function.and_then(|function| Callback::new(&self.vm.lua, name, function));
        callback.map_err(|why| self.vm.sources.fault(why))
    }

    /// Runs the script's top level, and reads the table that it returns.
    pub fn run_script<T>(&self, example: &str, read: impl FnOnce(Slot) -> Answer<T>) -> Result<T> {
        let Vm { lua, sources, .. } = &*self.vm;
        let top_level = sources::compile_file(lua, &sources.script.name, &sources.script.text)
            .and_then(|chunk| Callback::new(lua, "", Value::Function(chunk)));
        let read = |results: &Call<H>| match results.arg(1) {
            table if table.is_table() => read(table),
            other => {
                let shown = if other.is_nil() { "nothing".to_owned() } else { other.shown() };
                Err(format!("the script returns {shown}; end it with {example}"))
            }
        };
        self.vm.call(&top_level.map_err(|why| sources.fault(why))?, |_| Ok(()), read)
    }

    /// The options' values, in a table where a missing key is an error.
    pub fn options(&self, options: &Options) -> Answer<Table> {
        let fill = |table: Table| {
            options.iter().try_for_each(|(name, value)| match value {
                sdk::Value::Bool(flag) => table.set(name, *flag),
                sdk::Value::Integer(integer) => table.set(name, *integer),
                sdk::Value::Number(number) => table.set(name, *number),
                sdk::Value::Text(text) => table.set(name, text.as_str()),
                sdk::Value::Integers(list) => table.set(name, list.clone()),
                sdk::Value::Cells(list) => table.set(name, list.clone()),
            })?;
            table.set_metatable(self.exports.get("options")?).map(|()| table)
        };
        self.vm.lua.create_table().and_then(fill).map_err(message)
    }
}
