//! Reading Lua's values. Nothing here runs a metamethod, so nothing can raise an error.

use std::borrow::Cow;
use std::ffi::{CStr, c_int};
use std::marker::PhantomData;

use mlua::ffi;
use noughts_core::text;
use noughts_sdk::Move;

use super::Ref;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Nil,
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(&'a [u8]),
    /// A light userdata: it costs no allocation, and no number can pass for it.
    Move(Move),
    Table(Table<'a>),
    Function(Slot<'a>),
    /// A coroutine, or an object of the host's.
    Other(Slot<'a>),
}

/// A place on Lua's stack that keeps its value for `'a`.
#[derive(Clone, Copy)]
pub struct Slot<'a> {
    pub(super) state: *mut ffi::lua_State,
    pub(super) index: c_int,
    held: PhantomData<&'a ()>,
}

#[derive(Clone, Copy)]
pub struct Table<'a>(pub Slot<'a>);

impl<'a> Value<'a> {
    /// # Safety
    /// `index` is a positive index on the stack of `state`, and its value stays there for `'a`.
    #[inline]
    pub(super) unsafe fn at(state: *mut ffi::lua_State, index: c_int) -> Self {
        let slot = Slot { state, index, held: PhantomData };
        // SAFETY: as the caller promises. Each value is read as the type that it has.
        unsafe {
            match ffi::lua_type(state, index) {
                ffi::LUA_TNIL => Self::Nil,
                ffi::LUA_TBOOLEAN => Self::Bool(ffi::lua_toboolean(state, index) != 0),
                ffi::LUA_TNUMBER if ffi::lua_isinteger(state, index) != 0 => {
                    Self::Integer(ffi::lua_tointeger(state, index))
                }
                ffi::LUA_TNUMBER => Self::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TSTRING => {
                    let mut length = 0;
                    let start = ffi::lua_tolstring(state, index, &mut length);
                    Self::Text(std::slice::from_raw_parts(start.cast(), length))
                }
                ffi::LUA_TLIGHTUSERDATA => {
                    Self::Move(ffi::lua_touserdata(state, index).addr() as Move)
                }
                ffi::LUA_TTABLE => Self::Table(Table(slot)),
                ffi::LUA_TFUNCTION => Self::Function(slot),
                _ => Self::Other(slot),
            }
        }
    }

    pub fn is_nil(self) -> bool {
        matches!(self, Self::Nil)
    }

    /// As in Lua, `2.0` will do for `2`.
    #[inline]
    pub fn integer(self) -> Option<i64> {
        match self {
            Self::Integer(integer) => Some(integer),
            Self::Number(number) if number.fract() == 0.0 && number.abs() < 9e18 => {
                Some(number as i64)
            }
            _ => None,
        }
    }

    pub fn number(self) -> Option<f64> {
        match self {
            Self::Integer(integer) => Some(integer as f64),
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        if let Self::Text(bytes) = self { Some(String::from_utf8_lossy(bytes)) } else { None }
    }

    /// A whole number from 1 to `count`, as an index from 0.
    #[inline]
    pub fn ordinal(self, what: &str, count: usize) -> Result<usize, String> {
        match self.integer() {
            Some(number) if (1..=count as i64).contains(&number) => Ok(number as usize - 1),
            _ => Err(format!("{what} is a number from 1 to {count}, not {self}")),
        }
    }
}

/// For a message: "not {value}".
impl std::fmt::Display for Value<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => flag.fmt(f),
            Self::Integer(integer) => integer.fmt(f),
            Self::Number(number) => write!(f, "{number:?}"),
            Self::Text(bytes) => {
                let start = String::from_utf8_lossy(&bytes[..bytes.len().min(400)]);
                write!(f, "the text {}", text::quoted(&start))
            }
            Self::Move(_) => f.write_str("a move"),
            Self::Table(_) => f.write_str("a table"),
            Self::Function(_) => f.write_str("a function"),
            Self::Other(slot) if slot.kind() == ffi::LUA_TTHREAD => f.write_str("a coroutine"),
            Self::Other(_) => f.write_str("a game"),
        }
    }
}

impl Slot<'_> {
    pub(super) fn kind(self) -> c_int {
        // SAFETY: the slot is live.
        unsafe { ffi::lua_type(self.state, self.index) }
    }

    /// Keeps the value for as long as its interpreter lives.
    pub fn keep(self) -> Ref {
        // SAFETY: the slot is live, and there is room for the copy.
        unsafe {
            super::reserve(self.state, 3);
            ffi::lua_pushvalue(self.state, self.index);
            Ref(ffi::luaL_ref(self.state, ffi::LUA_REGISTRYINDEX))
        }
    }

    /// The script and the line where a function begins, if it is a user's.
    pub fn origin(self) -> Option<(String, usize)> {
        if self.kind() != ffi::LUA_TFUNCTION {
            return None;
        }
        // SAFETY: `>` pops the function that was pushed, and `S` fills in the fields that are read.
        unsafe {
            super::reserve(self.state, 1);
            ffi::lua_pushvalue(self.state, self.index);
            let mut info: ffi::lua_Debug = std::mem::zeroed();
            ffi::lua_getinfo(self.state, c">S".as_ptr(), &mut info);
            let file = CStr::from_ptr(info.source).to_string_lossy();
            Some((file.strip_prefix('@')?.to_owned(), info.linedefined as usize))
        }
    }
}

impl Table<'_> {
    pub fn length(self) -> usize {
        // SAFETY: the slot is live.
        unsafe { ffi::lua_rawlen(self.0.state, self.0.index) }
    }

    /// Visits the items from 1 to the table's length.
    #[inline]
    pub fn each_item(
        self,
        mut visit: impl FnMut(Value) -> Result<(), String>,
    ) -> Result<(), String> {
        let Slot { state, index, .. } = self.0;
        // SAFETY: the slot holds a table, and each item stays on the stack while it is visited.
        unsafe {
            super::reserve(state, 1);
            let top = ffi::lua_gettop(state);
            (1..=self.length() as i64).try_for_each(|place| {
                ffi::lua_rawgeti(state, index, place);
                let visited = visit(Value::at(state, top + 1));
                ffi::lua_settop(state, top);
                visited
            })
        }
    }

    /// Visits every key and value, in an order that changes from run to run.
    #[inline]
    pub fn each_pair(
        self,
        mut visit: impl FnMut(Value, Value) -> Result<(), String>,
    ) -> Result<(), String> {
        let Slot { state, index, .. } = self.0;
        // SAFETY: the slot holds a table that no script can change meanwhile, and each pair stays
        // on the stack while it is visited.
        unsafe {
            super::reserve(state, 2);
            let (top, mut visited) = (ffi::lua_gettop(state), Ok(()));
            ffi::lua_pushnil(state);
            while visited.is_ok() && ffi::lua_next(state, index) != 0 {
                visited = visit(Value::at(state, top + 1), Value::at(state, top + 2));
                ffi::lua_settop(state, top + 1);
            }
            ffi::lua_settop(state, top);
            visited
        }
    }
}
