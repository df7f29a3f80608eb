//! Running a rules script's top level and its `setup`.

use mlua::RegistryKey;
use noughts_sdk::Options;

use super::declared::Declared;
use super::host::RulesHost;
use super::state::{self, Call};
use crate::sandbox::{self, Sources};
use crate::vm::{Prelude, ScriptError, Value, Vm};
use crate::{board, declaration};

const MEMORY: usize = 64 << 20;
const EXAMPLE: &str = "`return { size = ..., moves = ..., play = ..., outcome = ... }`";

static API: Prelude = Prelude::new(include_str!("api.lua"));

pub(super) struct Loading {
    pub vm: Vm<RulesHost>,
    pub declared: Declared,
    pub state: RegistryKey,
    set_up: RegistryKey,
    pub finish_loading: RegistryKey,
    pub audit: RegistryKey,
    /// What the top level and `setup` returned.
    pub tables: Vec<RegistryKey>,
}

impl Loading {
    pub fn top_level(sources: &Sources) -> Result<Self, ScriptError> {
        let vm = Vm::new(RulesHost::new(sources.clone()), MEMORY)?;
        let methods = [board::methods(), state::METHODS];
        let [state, set_up, finish_loading, audit] =
            sandbox::install(&vm, &API, state::PRIVATE, methods, |api| {
                Ok([api.store(2)?, api.store(3)?, api.store(4)?, api.store(5)?])
            })?;
        let mut declared = Declared::default();
        let read = |returned: &Call| match returned.arg(1) {
            Value::Table(table) => declared.read_top_level(table).and_then(|()| returned.store(1)),
            Value::Nil => Err(format!("the script returns nothing; end it with {EXAMPLE}")),
            other => Err(format!("the script returns {other}; end it with {EXAMPLE}")),
        };
        let table = vm.call(|call| sources.push_script(call), read)?;
        Ok(Self { vm, declared, state, set_up, finish_loading, audit, tables: vec![table] })
    }

    /// Gives the script's reason, if it refuses these options or seats.
    pub fn set_up(
        &mut self,
        options: &Options,
        seats: usize,
    ) -> Result<Option<String>, ScriptError> {
        let Some(setup) = self.declared.setup.take() else { return Ok(None) };
        let prepare = |call: &Call| {
            call.push(&self.set_up);
            call.push(&setup.function);
            declaration::push_options(call, options)?;
            call.give(seats)
        };
        let read = |returned: &Call| match (returned.arg(1), returned.arg(2)) {
            (Value::Nil, Value::Nil) => Ok(None),
            (Value::Nil, reason) => declaration::string("the reason after nil", reason).map(Some),
            (settings, _) => {
                let table =
                    declaration::table("what `setup` returns", settings, "{ size = { 3, 3 } }")?;
                self.tables.push(returned.store(1)?);
                self.declared.read_setup(table).map(|()| None)
            }
        };
        self.vm.call(prepare, read).map_err(|error| error.or_at(setup.origin.as_ref()))
    }
}
