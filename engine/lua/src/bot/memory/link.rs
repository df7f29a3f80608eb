//! Joins one interpreter to a memory: the Rust side of `link.lua`.

use std::cell::{Cell, OnceCell};

use mlua::chunk::ChunkMode;
use mlua::{RegistryKey, Table};
use noughts_sdk::Result;

use super::entry::{TableId, Value};
use super::{Memory, SharedMemory};
use crate::bot::copy::GameCopy;
use crate::bot::host::{BotHost, Call};
use crate::sandbox::{Prelude, Sandbox, precompile};
use crate::vm::{Answer, Callback, LuaMove, Native, Read, Record, Slot, Vm, message};

static PRELUDE: Prelude = Prelude::new(|| precompile(include_str!("link.lua")));

const NATIVES: &[Native<BotHost>] = &[
    Native("get", get),
    Native("key_after", key_after),
    Native("new_table", new_table),
    Native("next_change", next_change),
    Native("set", set),
];

#[derive(Default)]
pub(in crate::bot) struct Link {
    /// It is missing if there is nothing to read and nothing is to be kept.
    functions: OnceCell<Functions>,
    /// What `game:memory()` gives.
    root: OnceCell<RegistryKey>,
    /// How many of the memory's changes this interpreter has made or seen.
    known_changes: Cell<usize>,
    /// The time for copying changes is not the script's, and has no limit.
    pub is_copying: Cell<bool>,
}

struct Functions {
    refresh: Callback,
    store: Callback,
}

impl Link {
    /// It comes before the script is compiled, since it replaces some globals.
    pub fn open(Sandbox { vm, exports }: &Sandbox<BotHost>) -> Result<()> {
        let (env, link) = (&vm.host.env, &vm.host.memory);
        if !env.learning && env.memory.lock().is_empty() {
            return Ok(());
        }
        link.known_changes.set(env.memory.lock().change_count());
        let load = || {
            let chunk = vm.lua.load(PRELUDE.as_deref().map_err(Clone::clone)?);
            let chunk = chunk.set_mode(ChunkMode::Binary).into_function().map_err(message)?;
            Callback::new(&vm.lua, "", mlua::Value::Function(chunk))
        };
        let arguments = |call: &Call| {
            call.give_lua((exports.get::<Table>("builtins").map_err(message)?, vm.lua.globals()))?;
            call.give(Record(|fields| NATIVES.iter().for_each(|it| fields.set(it.0, it))))
        };
        let read = |results: &Call| {
            let callback = |place| Callback::new(&vm.lua, "", results.arg(place).value());
            let root = vm.lua.create_registry_value(results.arg(1).value()).map_err(message)?;
            link.root.get_or_init(|| root);
            Ok(Functions { refresh: callback(2)?, store: callback(3)? })
        };
        let functions = vm.call(&load().map_err(|why| vm.sources.fault(why))?, arguments, read)?;
        link.functions.get_or_init(|| functions);
        Ok(())
    }

    /// Shows the script what other seats have changed.
    pub fn refresh(vm: &Vm<BotHost>) -> Result<()> {
        let is_current =
            vm.host.memory.known_changes.get() == vm.host.env.memory.lock().change_count();
        if is_current { Ok(()) } else { Self::copy(vm, |functions| &functions.refresh) }
    }

    /// Copies what the script has changed to the memory.
    pub fn store(vm: &Vm<BotHost>) -> Result<()> {
        Self::copy(vm, |functions| &functions.store)?;
        vm.host.memory.known_changes.set(vm.host.env.memory.lock().change_count());
        Ok(())
    }

    fn copy(vm: &Vm<BotHost>, pick: fn(&Functions) -> &Callback) -> Result<()> {
        let link = &vm.host.memory;
        let Some(functions) = link.functions.get() else { return Ok(()) };
        link.is_copying.set(true);
        let result = vm.call(pick(functions), |_| Ok(()), |_| Ok(()));
        link.is_copying.set(false);
        result
    }
}

/// `game:memory()`
pub(in crate::bot) fn give_memory(call: &Call) -> Answer {
    GameCopy::of(call)?;
    let root = &call.host.memory.root;
    if root.get().is_none() {
        let empty = call.lua.create_table().and_then(|it| call.lua.create_registry_value(it));
        let _ = root.set(empty.map_err(message)?);
    }
    call.give(root.get())
}

fn shared<'a>(call: &'a Call) -> &'a SharedMemory {
    &call.host.env.memory
}

fn table(slot: Slot) -> Answer<TableId> {
    slot.whole("a table's number is needed")
}

/// `None` for nil, and for what cannot be stored.
fn read(slot: Slot) -> Option<Value> {
    if let Some(bytes) = slot.bytes() {
        return Some(Value::Text(bytes.into()));
    }
    slot.as_move().map(Value::Move).or_else(|| match slot.value() {
        mlua::Value::Integer(integer) => Some(Value::Integer(integer)),
        mlua::Value::Number(number) => Some(Value::Float(number.to_bits())),
        other => other.as_boolean().map(Value::Bool),
    })
}

fn read_key(slot: Slot) -> Option<Value> {
    slot.integer().map(Value::Integer).or_else(|| read(slot))
}

/// A table is two values: `true` and its number.
fn push(call: &Call, value: &Value) {
    match *value {
        Value::Integer(integer) => call.push(integer),
        Value::Float(bits) => call.push(f64::from_bits(bits)),
        Value::Text(ref bytes) => call.push(&**bytes),
        Value::Bool(flag) => call.push(flag),
        Value::Move(mv) => call.push(LuaMove(mv)),
        Value::Table(table) => {
            call.push(true);
            call.push(table as i64);
        }
    }
}

fn get(call: &Call) -> Answer {
    let Some(key) = read_key(call.arg(2)) else { return Ok(()) };
    shared(call).lock().entries.get(&(table(call.arg(1))?, key)).inspect(|it| push(call, it));
    Ok(())
}

/// Like Lua's `next`.
fn key_after(call: &Call) -> Answer {
    let (table, last, memory) = (table(call.arg(1))?, read_key(call.arg(2)), shared(call).lock());
    let from = (table, last.clone().unwrap_or(Value::LEAST));
    let mut later = memory.entries.range(from..(table + 1, Value::LEAST));
    if let Some(((_, key), value)) = later.find(|((_, key), _)| Some(key) != last.as_ref()) {
        push(call, key);
        push(call, value);
    }
    Ok(())
}

fn new_table(call: &Call) -> Answer {
    let mut memory = shared(call).lock();
    memory.last_table += 1;
    call.give(memory.last_table as i64)
}

/// The table and the key of a change that this interpreter has not seen.
fn next_change(call: &Call) -> Answer {
    let known = &call.host.memory.known_changes;
    if let Some(((table, key), _)) = shared(call).lock().journal.get(known.get()) {
        known.update(|count| count + 1);
        call.push(*table as i64);
        push(call, key);
    }
    Ok(())
}

/// Takes a table's number, a key, a value, and the value's number if it is a table. If it cannot
/// store them, it gives the reason.
fn set(call: &Call) -> Answer {
    let (key, given, inner) = (call.arg(2), call.arg(3), call.arg(4));
    let Some(key) = read_key(key) else {
        let shown = key.shown();
        return call.give(&*format!(
            "has {shown} as its key; a key is a boolean, a number, text, a move or `game:key()`"
        ));
    };
    let value = if inner.is_nil() { read(given) } else { Some(Value::Table(table(inner)?)) };
    if value.is_none() && !given.is_nil() {
        let shown = given.shown();
        return call.give(&*format!(
            "is {shown}; a memory holds booleans, numbers, text, moves, `game:key()` and tables of these"
        ));
    }
    let mut memory = shared(call).lock();
    memory.set((table(call.arg(1))?, key), value);
    // Only a commit finds the exact size. This bounds what one game can add before that.
    match memory.size > 2 * Memory::MAX_BYTES {
        true => Err(format!("its memory is past the limit of {} MiB", Memory::MAX_BYTES >> 20)),
        false => Ok(()),
    }
}
