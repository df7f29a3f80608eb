//! An order for a table's keys that is the same in every run. Lua's own depends on addresses.

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::ffi;

use super::{Call, Host, List, Slot, Table, Value, heap, reserve};

/// Numbers come first, so that a list is walked in its own order.
#[derive(PartialEq, PartialOrd)]
enum Rank<'a> {
    Integer(i64),
    Number(f64),
    Text(&'a [u8]),
    Bool(bool),
    Move(u32),
    /// By its distance from a function of Lua's library, which is fixed in one build.
    Builtin(isize),
    /// By age.
    Object(u64),
}

impl<'a> Rank<'a> {
    fn of(value: Value<'a>) -> Option<Self> {
        Some(match value {
            Value::Nil => return None,
            Value::Integer(integer) => Self::Integer(integer),
            Value::Number(number) => Self::Number(number),
            Value::Text(text) => Self::Text(text),
            Value::Bool(flag) => Self::Bool(flag),
            Value::Move(mv) => Self::Move(mv),
            Value::Table(Table(slot)) | Value::Function(slot) | Value::Other(slot) => slot.rank(),
        })
    }
}

impl Slot<'_> {
    /// Stands in for an object's address.
    pub fn identity(self) -> u64 {
        match self.rank() {
            Rank::Object(serial) => serial,
            Rank::Builtin(distance) => u64::from(distance as u32),
            _ => 0,
        }
    }

    fn rank(self) -> Rank<'static> {
        /// What Lua 5.4 puts before the bytes of a userdata that has no user values.
        const USERDATA_HEADER: usize = if size_of::<usize>() == 8 { 32 } else { 16 };
        let Self { state, index, .. } = self;
        // SAFETY: the slot is live. Every object but a C function with no upvalues is a block from
        // our allocator, which begins this far before the pointer that Lua gives.
        unsafe {
            let pointer = ffi::lua_topointer(state, index);
            let offset = match self.kind() {
                ffi::LUA_TTHREAD => size_of::<usize>(),
                ffi::LUA_TUSERDATA => USERDATA_HEADER,
                ffi::LUA_TFUNCTION => match ffi::lua_tocfunction(state, index) {
                    Some(function) if function as usize == pointer.addr() => {
                        let anchor = ffi::luaopen_base as *const ();
                        return Rank::Builtin(pointer.addr().wrapping_sub(anchor.addr()) as isize);
                    }
                    _ => 0,
                },
                _ => 0,
            };
            Rank::Object(heap::serial(pointer.byte_sub(offset)))
        }
    }
}

impl<H: Host> Call<'_, H> {
    /// Pushes a list of the keys that come after `after`, in order. Nil comes before them all.
    pub fn push_keys_after(&self, table: Table, after: Value) {
        let (state, after, mut keys) = (self.state, Rank::of(after), Vec::new());
        self.push(List::<[bool; 0]>([]));
        // SAFETY: the slot holds a table. Each key is put in a list on the stack, which keeps its
        // text alive, and that list is replaced by the sorted one.
        unsafe {
            reserve(state, 4);
            let unsorted = ffi::lua_gettop(state);
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, table.0.index) != 0 {
                let rank = Rank::of(Value::at(state, unsorted + 1));
                if rank > after {
                    let place = keys.len() as i64 + 1;
                    ffi::lua_pushvalue(state, unsorted + 1);
                    ffi::lua_rawseti(state, unsorted, place);
                    keys.push((rank, place));
                }
                ffi::lua_pop(state, 1);
            }
            keys.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
            ffi::lua_createtable(state, keys.len() as c_int, 0);
            for (to, (_, from)) in (1..).zip(keys) {
                ffi::lua_rawgeti(state, unsorted, from);
                ffi::lua_rawseti(state, -2, to);
            }
            ffi::lua_replace(state, unsorted);
        }
    }

    /// Pushes the first key, or nil.
    pub fn push_first_key(&self, table: Table) {
        let (state, mut least) = (self.state, None);
        self.push(super::Nil);
        // SAFETY: the slot holds a table, which keeps its keys' text alive.
        unsafe {
            reserve(state, 2);
            let result = ffi::lua_gettop(state);
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, table.0.index) != 0 {
                let rank = Rank::of(Value::at(state, result + 1));
                if least.is_none() || rank < least {
                    least = rank;
                    ffi::lua_copy(state, result + 1, result);
                }
                ffi::lua_pop(state, 1);
            }
        }
    }
}
