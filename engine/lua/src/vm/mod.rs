//! A Lua 5.4 interpreter with limits on time and memory. It uses mlua's safe API, except in [`raw`].

mod error;
mod keys;
#[allow(unsafe_code)]
mod raw;
mod value;

use std::sync::{Arc, OnceLock};

pub use error::{Frame, ScriptError, message};
use mlua::chunk::ChunkMode;
use mlua::{Function, IntoLua, Lua, LuaOptions, RegistryKey, StdLib};
use noughts_sdk::Search;
pub use raw::{
    Call, List, LuaMove, Nil, Ordinal, Push, Record, Reservation, Table, Vm, on_stalled_rules,
    start_watchdog,
};
pub use value::Value;

/// The result of a Rust function that Lua calls. It returns the values that it has pushed, and an
/// `Err` becomes a Lua error.
pub type Answer = Result<(), String>;

/// A Rust function that Lua can call, and its name.
pub struct Native<H: Host>(pub &'static str, pub fn(&Call<H>) -> Answer);

/// The data that the Rust functions of one interpreter share.
pub trait Host: Sized + 'static {
    /// What scripts hold as userdata.
    type Object;

    /// Called every few milliseconds while a script runs. The script cannot catch the error.
    fn reason_to_stop(&self, progress: &Progress) -> Option<String>;

    /// The message for the handler of [`on_stalled_rules`], if it applies to this script.
    fn stall_message(&self) -> Option<Arc<str>> {
        None
    }
}

pub struct Progress<'a> {
    /// Seconds of CPU time in this call, to within a few milliseconds.
    pub spent: f64,
    /// Another script made this call.
    pub nested: bool,
    pub search: Option<&'a Search<'a>>,
}

/// Our own Lua source. It is compiled once in a process, because each game has a new interpreter.
/// Its debug information is removed, so that it never appears in a traceback.
pub struct Prelude {
    source: &'static str,
    bytecode: OnceLock<Result<Vec<u8>, String>>,
}

impl Prelude {
    pub const fn new(source: &'static str) -> Self {
        Self { source, bytecode: OnceLock::new() }
    }

    pub fn load(&self, lua: &Lua) -> Result<Function, String> {
        let dump = || Ok(compile(&compiler()?, "=prelude", self.source)?.dump(true));
        let bytecode = self.bytecode.get_or_init(dump).as_deref().map_err(Clone::clone)?;
        lua.load(bytecode).set_mode(ChunkMode::Binary).into_function().map_err(message)
    }
}

/// An interpreter with no libraries, for code that is compiled and not run.
pub fn compiler() -> Result<Lua, String> {
    Lua::new_with(StdLib::NONE, LuaOptions::new()).map_err(message)
}

/// Compiles source text. Bytecode is refused.
pub fn compile(lua: &Lua, name: &str, text: &str) -> Result<Function, String> {
    let chunk = lua.load(text).set_name(name.replace('\0', "")).set_mode(ChunkMode::Text);
    chunk.into_function().map_err(message)
}

/// Stores a value where [`Call::push`] can get it quickly.
pub fn store(lua: &Lua, value: impl IntoLua) -> Result<RegistryKey, String> {
    lua.create_registry_value(value).map_err(message)
}

impl<H: Host> Call<'_, H> {
    /// Pushes one result.
    #[inline]
    pub fn give(&self, value: impl Push) -> Answer {
        self.push(value);
        Ok(())
    }

    /// Stores an argument for later calls.
    pub fn store(&self, place: usize) -> Result<RegistryKey, String> {
        store(self.lua(), self.get::<mlua::Value>(place)?)
    }

    /// Pushes a value from mlua's API.
    pub fn push_value(&self, value: impl IntoLua) -> Answer {
        self.give(&store(self.lua(), value)?)
    }
}
