//! Reading Lua's stack.

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::{FromLua, Lua, ffi};
use noughts_sdk::Move;

use super::{Call, reserve};
use crate::vm::{Answer, Host, Value, message};

/// A place on the stack of one of `lua`'s threads, which keeps its value for `'a`.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub lua: &'a Lua,
    pub(super) state: *mut ffi::lua_State,
    /// From the bottom of the frame.
    pub(super) index: c_int,
}

#[derive(Clone, Copy)]
pub struct Table<'a>(pub(in crate::vm) Slot<'a>);

impl<'a> Slot<'a> {
    #[inline(always)]
    pub(super) fn value(self) -> Value<'a> {
        let Self { state, index, .. } = self;
        // SAFETY: the slot keeps its value, which is read as the type that it has.
        unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TNIL => Value::Nil,
                ffi::LUA_TBOOLEAN => Value::Bool(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, index) != 0 => {
                    Value::Integer(ffi::lua_tointeger(state, index))
                }
                ffi::LUA_TNUMBER => Value::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(state, index, &mut length);
                    Value::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TLIGHTUSERDATA => {
                    Value::Move(ffi::lua_touserdata(state, index).addr() as Move)
                }
                ffi::LUA_TTABLE => Value::Table(Table(self)),
                ffi::LUA_TFUNCTION => Value::Function(self),
                ffi::LUA_TTHREAD => Value::Coroutine(self),
                _ => Value::Object(self),
            }
        }
    }

    /// The same value, for mlua's API.
    pub fn get<T: FromLua>(self) -> Result<T, String> {
        // SAFETY: both threads belong to `lua`, and each has room for the copy.
        let copy = unsafe {
            reserve(self.state, 1);
            self.lua.exec_raw((), |main| {
                ffi::lua_pushvalue(self.state, self.index);
                ffi::lua_xmove(self.state, main, 1);
            })
        };
        copy.map_err(message)
    }
}

impl<'a> Table<'a> {
    pub fn length(self) -> usize {
        // SAFETY: the slot keeps its value.
        unsafe { ffi::lua_rawlen(self.0.state, self.0.index) }
    }

    /// Visits the items from 1 to the table's length.
    #[inline]
    pub fn each_item(self, mut visit: impl FnMut(Value) -> Answer) -> Answer {
        let Slot { state, index, .. } = self.0;
        // SAFETY: the slot holds a table, and each item stays on the stack while it is visited.
        unsafe {
            reserve(state, 1);
            let top = ffi::lua_gettop(state);
            (1..=self.length() as i64).try_for_each(|place| {
                ffi::lua_rawgeti(state, index, place);
                let visited = visit(Slot { index: top + 1, ..self.0 }.value());
                ffi::lua_settop(state, top);
                visited
            })
        }
    }

    /// Visits every key and value, in an order that changes from run to run.
    #[inline]
    pub fn each_pair(self, mut visit: impl FnMut(Value, Value) -> Answer) -> Answer {
        self.each_key(
            #[inline(always)]
            |key| visit(key.value(), Slot { index: key.index + 1, ..key }.value()),
        )
    }

    /// Each key's slot holds it only during its visit, and has the value above it.
    #[inline]
    fn each_key(self, mut visit: impl FnMut(Slot<'a>) -> Answer) -> Answer {
        let Slot { state, index, .. } = self.0;
        // SAFETY: the slot holds a table, and no script runs that could change it.
        unsafe {
            reserve(state, 3);
            let (top, mut visited) = (ffi::lua_gettop(state), Ok(()));
            ffi::lua_pushnil(state);
            while visited.is_ok() && ffi::lua_next(state, index) != 0 {
                visited = visit(Slot { index: top + 1, ..self.0 });
                ffi::lua_settop(state, top + 1);
            }
            ffi::lua_settop(state, top);
            visited
        }
    }
}

impl<H: Host> Call<'_, H> {
    /// Pushes a sorted list of the keys that come after `after`. Nil comes before all keys.
    pub fn push_keys_after(&self, table: Table, after: Value) -> Answer {
        let (state, after, mut keys) = (self.state, self.rank(after), Vec::new());
        // SAFETY: each key goes into a list on the stack, which keeps its text alive until the
        // sorted list replaces that one.
        unsafe {
            reserve(state, 3);
            ffi::lua_newtable(state);
            let unsorted = ffi::lua_gettop(state);
            table.each_key(|key| {
                let (rank, place) = (self.rank(key.value()), keys.len() as i64 + 1);
                if rank > after {
                    ffi::lua_pushvalue(state, key.index);
                    ffi::lua_rawseti(state, unsorted, place);
                    keys.push((rank, place));
                }
                Ok(())
            })?;
            keys.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
            ffi::lua_createtable(state, keys.len() as c_int, 0);
            for (to, (_, from)) in (1..).zip(keys) {
                ffi::lua_rawgeti(state, unsorted, from);
                ffi::lua_rawseti(state, -2, to);
            }
            ffi::lua_replace(state, unsorted);
        }
        Ok(())
    }

    /// Pushes the first key, or nil.
    pub fn push_first_key(&self, table: Table) -> Answer {
        let mut least = None;
        self.push(super::Nil);
        table.each_key(|key| {
            let rank = Some(self.rank(key.value()));
            if least.is_none() || rank < least {
                least = rank;
                // SAFETY: the result's slot is under the key's, and keeps the key's text alive.
                unsafe { ffi::lua_copy(self.state, key.index, key.index - 1) };
            }
            Ok(())
        })
    }
}
