//! An order for a table's keys that is the same in every run. Lua's own order depends on addresses.

use std::cmp::Ordering;
use std::ffi::c_int;

use mlua::ffi;

use super::{Call, Slot, reserve};
use crate::vm::{Answer, Host, Read};

/// Numbers come first, so that a list keeps its own order.
#[derive(PartialEq, PartialOrd)]
enum Rank<'a> {
    Nil,
    Integer(i64),
    Number(f64),
    Text(&'a [u8]),
    Bool(bool),
    Move(Option<u32>),
    /// A function of Lua's library, by its distance from another one, which is fixed in one build.
    Builtin(isize),
    /// By age.
    Object(u64),
}

impl<H: Host> Call<'_, H> {
    /// # Safety
    /// The slot's value stays alive for as long as the result.
    #[inline]
    unsafe fn rank(&self, slot: Slot) -> Rank<'_> {
        let Slot { state, index, kind, .. } = slot;
        if let Some(text) = (Slot { lua: &self.lua, ..slot }).bytes() {
            return Rank::Text(text);
        }
        // SAFETY: every object has a header, except a C function with no upvalues.
        slot.integer().map(Rank::Integer).unwrap_or_else(|| unsafe {
            let address = || ffi::lua_topointer(state, index);
            match kind {
                ffi::LUA_TNIL => Rank::Nil,
                ffi::LUA_TNUMBER => Rank::Number(ffi::lua_tonumber(state, index)),
                ffi::LUA_TBOOLEAN => Rank::Bool(slot.is_true()),
                ffi::LUA_TLIGHTUSERDATA => Rank::Move(slot.as_move()),
                _ if ffi::lua_tocfunction(state, index)
                    .is_some_and(|f| f as *const _ == address()) =>
                {
                    Rank::Builtin(address() as isize - ffi::luaopen_base as *const () as isize)
                }
                _ => Rank::Object(self.heap.serial(kind, address())),
            }
        })
    }

    /// Gives the number that scripts see in place of an object's address.
    pub fn identity(&self) -> Answer {
        // SAFETY: an argument stays on the stack.
        match unsafe { self.rank(self.arg(1)) } {
            Rank::Object(serial) => self.give(serial as i64),
            Rank::Builtin(distance) => self.give(i64::from(distance as u32)),
            _ => Ok(()),
        }
    }

    /// Gives a sorted list of a table's keys that come after a key. Nil comes before all keys.
    pub fn keys_after(&self) -> Answer {
        let (state, unsorted, mut keys) = (self.state, self.count + 1, Vec::new());
        // SAFETY: each key goes into a list on the stack, which keeps its text alive.
        unsafe {
            let after = self.rank(self.arg(2));
            reserve(state, 3);
            ffi::lua_settop(state, self.count);
            ffi::lua_newtable(state);
            self.arg(1).each_pair(|key, _| {
                let (rank, place) = (self.rank(key), keys.len() as i64 + 1);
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

    /// Gives a table's first key, or nil.
    pub(super) fn first_key(&self) -> Answer {
        let mut least = None;
        self.push(None::<bool>);
        // SAFETY: the result's slot is under the key's, and keeps the least key's text alive.
        self.arg(1).each_pair(|key, _| unsafe {
            let rank = Some(self.rank(key));
            if least.is_none() || rank < least {
                least = rank;
                ffi::lua_copy(self.state, key.index, key.index - 1);
            }
            Ok(())
        })
    }
}
