//! The reads that a search needs. They copy nothing. All others go through [`Read::value`].

use std::ffi::c_int;

use mlua::{Lua, Value, ffi};
use noughts_sdk::Move;

use super::reserve;
use crate::vm::{Answer, Read};

/// A place on the stack of one of `lua`'s threads, which keeps its value for `'a`.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub(super) lua: &'a Lua,
    pub(super) state: *mut ffi::lua_State,
    /// From the bottom of the frame. It is not used if the value is nil.
    pub(super) index: c_int,
    /// The value's type.
    pub(super) kind: c_int,
}

impl Read for Slot<'_> {
    fn value(&self) -> Value {
        if self.is_nil() {
            return Value::Nil;
        }
        // SAFETY: both threads belong to `lua`, and each has room for the copy.
        self.lua.exec_raw_lua(|lua| unsafe {
            reserve(self.state, 1);
            reserve(lua.state(), 3);
            ffi::lua_xpush(self.state, lua.state(), self.index);
            lua.pop_value()
        })
    }

    #[inline]
    fn integer(&self) -> Option<i64> {
        let mut is_whole = 0;
        // SAFETY: the slot holds a number.
        let read = || unsafe { ffi::lua_tointegerx(self.state, self.index, &mut is_whole) };
        (self.kind == ffi::LUA_TNUMBER).then(read).filter(|_| is_whole != 0)
    }
}

impl<'a> Slot<'a> {
    pub fn is_nil(self) -> bool {
        self.kind == ffi::LUA_TNIL
    }

    pub fn is_table(self) -> bool {
        self.kind == ffi::LUA_TTABLE
    }

    /// Anything but nil and false.
    #[inline]
    pub fn is_true(self) -> bool {
        // SAFETY: the slot holds a value.
        !self.is_nil() && unsafe { ffi::lua_toboolean(self.state, self.index) } != 0
    }

    /// A move is a light userdata. It needs no allocation, and a script cannot make one.
    #[inline]
    pub fn as_move(self) -> Option<Move> {
        // SAFETY: the slot holds a value.
        let read = || unsafe { ffi::lua_touserdata(self.state, self.index) }.addr() as Move;
        (self.kind == ffi::LUA_TLIGHTUSERDATA).then(read)
    }

    #[inline]
    pub fn bytes(self) -> Option<&'a [u8]> {
        // SAFETY: the slot holds a string, and keeps it.
        (self.kind == ffi::LUA_TSTRING).then(|| unsafe {
            let mut length = 0;
            let start = ffi::lua_tolstring(self.state, self.index, &mut length);
            std::slice::from_raw_parts(start.cast(), length)
        })
    }

    /// The length of what must be a table.
    #[inline]
    pub fn length(self, what: &str, example: &str) -> Answer<usize> {
        match self.is_table() {
            // SAFETY: the slot holds a table.
            true => Ok(unsafe { ffi::lua_rawlen(self.state, self.index) }),
            false => self.table(what, example).map(|table| table.raw_len()),
        }
    }

    /// Visits the first `count` items of a table.
    #[inline]
    pub fn each_item(self, count: usize, mut visit: impl FnMut(Slot) -> Answer) -> Answer {
        assert!(self.is_table());
        // SAFETY: each item stays on the stack while it is visited.
        unsafe {
            reserve(self.state, 1);
            let top = ffi::lua_gettop(self.state);
            (1..=count as i64).try_for_each(|place| {
                let kind = ffi::lua_rawgeti(self.state, self.index, place);
                let visited = visit(Slot { index: top + 1, kind, ..self });
                ffi::lua_settop(self.state, top);
                visited
            })
        }
    }

    /// Visits a table's keys and values, in an order that changes from run to run.
    #[inline]
    pub fn each_pair(self, mut visit: impl FnMut(Slot, Slot) -> Answer) -> Answer {
        if !self.is_table() {
            return Err(self.wrong("a table is needed"));
        }
        // SAFETY: each pair stays on the stack while it is visited, and no script runs.
        unsafe {
            reserve(self.state, 3);
            let (top, mut visited) = (ffi::lua_gettop(self.state), Ok(()));
            let slot = |index| Slot { index, kind: ffi::lua_type(self.state, index), ..self };
            ffi::lua_pushnil(self.state);
            while visited.is_ok() && ffi::lua_next(self.state, self.index) != 0 {
                visited = visit(slot(top + 1), slot(top + 2));
                ffi::lua_settop(self.state, top + 1);
            }
            ffi::lua_settop(self.state, top);
            visited
        }
    }
}
