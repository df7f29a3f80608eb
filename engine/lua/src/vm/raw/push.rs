//! The writes that a search needs. All others go through [`super::Call::give_lua`].

use std::ffi::c_int;

use mlua::{RegistryKey, ffi};
use noughts_sdk::Move;

use super::reserve;

/// The top of a Lua stack that has room for one more value.
#[derive(Clone, Copy)]
pub struct Top(pub(super) *mut ffi::lua_State);

/// Becomes exactly one Lua value.
pub trait Push {
    fn push(self, top: Top);
}

pub struct LuaMove(pub Move);
/// An index from 0, which Lua counts from 1.
pub struct Ordinal(pub usize);
pub struct List<I>(pub I);
/// A table whose fields a closure sets.
pub struct Record<F: FnOnce(&Fields)>(pub F);
pub struct Fields(Top);

macro_rules! push_with {
    ($($kind:ty => |$state:ident, $value:pat_param| $push:expr;)*) => {$(
        impl Push for $kind {
            #[inline]
            fn push(self, Top($state): Top) {
                let $value = self;
                // SAFETY: there is room for a value, and no allocation fails while Rust runs.
                unsafe { $push };
            }
        }
    )*};
}

push_with! {
    bool => |state, flag| ffi::lua_pushboolean(state, flag.into());
    i64 => |state, integer| ffi::lua_pushinteger(state, integer);
    usize => |state, count| ffi::lua_pushinteger(state, count as i64);
    Ordinal => |state, Ordinal(index)| ffi::lua_pushinteger(state, index as i64 + 1);
    f64 => |state, number| ffi::lua_pushnumber(state, number);
    &[u8] => |state, bytes| ffi::lua_pushlstring(state, bytes.as_ptr().cast(), bytes.len());
    &str => |state, text| ffi::lua_pushlstring(state, text.as_ptr().cast(), text.len());
    LuaMove => |state, LuaMove(mv)| ffi::lua_pushlightuserdata(state, std::ptr::without_provenance_mut(mv as usize));
    &RegistryKey => |state, key| ffi::lua_rawgeti(state, ffi::LUA_REGISTRYINDEX, key.id().into());
}

impl<T: Push> Push for Option<T> {
    #[inline]
    fn push(self, top: Top) {
        match self {
            Some(value) => value.push(top),
            // SAFETY: there is room for a value.
            None => unsafe { ffi::lua_pushnil(top.0) },
        }
    }
}

impl<I: IntoIterator<Item: Push>> Push for List<I> {
    #[inline]
    fn push(self, top: Top) {
        let items = self.0.into_iter();
        // SAFETY: there is room for the table and an item, and storing the item pops it.
        unsafe {
            reserve(top.0, 2);
            ffi::lua_createtable(top.0, items.size_hint().0 as c_int, 0);
            for (place, item) in (1..).zip(items) {
                item.push(top);
                ffi::lua_rawseti(top.0, -2, place);
            }
        }
    }
}

impl<F: FnOnce(&Fields)> Push for Record<F> {
    #[inline]
    fn push(self, top: Top) {
        // SAFETY: there is room for the table, and for a key and a value.
        unsafe {
            reserve(top.0, 3);
            ffi::lua_createtable(top.0, 0, 4);
        }
        self.0(&Fields(top));
    }
}

impl Fields {
    #[inline]
    pub fn set(&self, name: &str, value: impl Push) {
        name.push(self.0);
        value.push(self.0);
        // SAFETY: the table is under the key and the value.
        unsafe {
            assert!(ffi::lua_type(self.0.0, -3) == ffi::LUA_TTABLE);
            ffi::lua_rawset(self.0.0, -3);
        }
    }
}
