//! A Lua 5.4 interpreter with limits on time and memory. It uses mlua's safe API, except in [`raw`].

mod error;
mod output;
#[allow(unsafe_code)]
mod raw;
mod read;

use std::sync::Arc;

pub use error::{Frame, ScriptError, message};
use mlua::{Lua, RegistryKey, Value};
use noughts_sdk::Search;
pub use raw::{Call, List, LuaMove, Ordinal, Push, Record, Reservation, Slot, Vm};
pub use raw::{on_stalled_rules, start_watchdog};
pub use read::{Read, names_in};

/// An `Err` is a message for the script's author.
pub type Answer<T = ()> = Result<T, String>;

/// A Rust function that Lua can call, and its name. It returns the values that it has pushed, and
/// its `Err` is raised as text. With mlua's `create_function`, `pcall` would catch a userdata.
pub struct Native<H: Host>(pub &'static str, pub fn(&Call<H>) -> Answer);

/// The data that the Rust functions of one interpreter share.
pub trait Host: Sized + 'static {
    /// What scripts hold as userdata.
    type Object;

    /// Called every few milliseconds while a script runs. The script cannot catch the error.
    /// `spent` is the seconds of CPU time in this call, and `nested` means that a script made it.
    fn reason_to_stop(&self, spent: f64, nested: bool, search: Option<&Search>) -> Option<String>;

    /// The message for the handler of [`on_stalled_rules`], if it applies to this script.
    fn stall_message(&self) -> Option<Arc<str>> {
        None
    }

    fn print(call: &Call<Self>, line: &str);
}

/// A Lua function that Rust calls.
pub struct Callback {
    pub name: &'static str,
    function: RegistryKey,
    /// The place to report when it returns a wrong value.
    origin: Option<Frame>,
}

impl Callback {
    pub fn new(lua: &Lua, name: &'static str, value: Value) -> Answer<Self> {
        let function = value.as_function();
        let function =
            function.ok_or_else(|| value.wrong(format!("`{name}` must be a function")))?;
        let origin = Frame::start_of(function);
        Ok(Self { name, function: lua.create_registry_value(function).map_err(message)?, origin })
    }
}

impl<H: Host> Vm<H> {
    /// Like [`Vm::try_call`], with the error explained.
    #[inline]
    pub fn call<T>(
        &self,
        callback: &Callback,
        arguments: impl FnOnce(&Call<H>) -> Answer,
        read: impl FnOnce(&Call<H>) -> Answer<T>,
    ) -> noughts_sdk::Result<T> {
        self.try_call(callback, arguments, read).map_err(|mut error| {
            if error.frames.is_empty() {
                error.frames.extend(callback.origin.clone());
            }
            self.sources.fault_in(&self.lua, error)
        })
    }
}
