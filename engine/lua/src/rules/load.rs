//! Running a rules script's top level and its `setup`.

use noughts_sdk::Options;

use super::declared::Declared;
use super::host::RulesHost;
use super::state::{self, Call};
use crate::sandbox::{self, Sources};
use crate::vm::{Crash, Prelude, Ref, Value, Vm};
use crate::{board, declaration};

const MEMORY: usize = 64 << 20;
const SHAPE: &str = "`return { size = ..., moves = ..., play = ..., outcome = ... }`";

static API: Prelude = Prelude::new(include_str!("api.lua"));

pub(super) struct Loading {
    pub vm: Vm<RulesHost>,
    pub declared: Declared,
    pub state: Ref,
    set_up: Ref,
    pub seal: Ref,
    pub audit: Ref,
    /// What the top level and `setup` returned.
    pub tables: Vec<Ref>,
}

impl Loading {
    pub fn top_level(sources: &Sources) -> Result<Self, Crash> {
        let vm = Vm::new(RulesHost::new(sources.clone()), MEMORY);
        let methods = [board::methods(), state::METHODS];
        let [state, set_up, seal, audit] =
            sandbox::install(&vm, &API, state::PRIVATE, methods, |_| {})?;
        let mut declared = Declared::default();
        let read = |returned: &Call| match returned.arg(1) {
            Value::Table(table) => declared.read_top_level(table).map(|()| table.0.keep()),
            Value::Nil => Err(format!("the script returns nothing; end it with {SHAPE}")),
            other => Err(format!("the script returns {other}; end it with {SHAPE}")),
        };
        let table = vm.call(|call| sources.push_script(call), read)?;
        Ok(Self { vm, declared, state, set_up, seal, audit, tables: vec![table] })
    }

    /// Gives the script's reason, if it refuses these options or seats.
    pub fn set_up(&mut self, options: &Options, seats: usize) -> Result<Option<String>, Crash> {
        let Some(setup) = self.declared.setup.take() else { return Ok(None) };
        let prepare = |call: &Call| {
            call.push(self.set_up);
            call.push(setup.function);
            call.push(options);
            call.give(seats)
        };
        let read = |returned: &Call| match (returned.arg(1), returned.arg(2)) {
            (Value::Nil, Value::Nil) => Ok(None),
            (Value::Nil, reason) => declaration::string("the reason after nil", reason).map(Some),
            (facts, _) => {
                let table =
                    declaration::table("what `setup` returns", facts, "{ size = { 3, 3 } }")?;
                self.tables.push(table.0.keep());
                self.declared.read_setup(table).map(|()| None)
            }
        };
        self.vm.call(prepare, read).map_err(|crash| crash.or_at(setup.origin.as_ref()))
    }
}
