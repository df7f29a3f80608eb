//! `next` and `pairs`, in the order of [`super::keys`].
//!
//! `next(t, k)` is the least key after `k`. To find it quickly, the first step of a loop reads the
//! whole table. A list then needs only a counter, in the table's header. Any other table gets a
//! sorted list of its keys. A step that does not follow from the last one reads the table again.

use std::ffi::c_int;

use mlua::ffi::{self, lua_upvalueindex};

use super::call::enter;
use super::heap::Progress;
use super::{Call, Vm, reserve};
use crate::vm::{Answer, Host, Native, Read};

// Values of `Progress::length` for a table that is not known to be a list.
const IDLE: u32 = u32::MAX - 2;
/// `pairs` has returned `next`, and the loop has not begun.
const ABOUT_TO_LOOP: u32 = u32::MAX - 1;
/// A loop of `pairs` has not reached its end.
const LOOPING: u32 = u32::MAX;

// The upvalues. The first is the `Native` that does the uncommon cases.
/// The sorted keys that the global `next` uses, by table.
const SHARED_KEYS: c_int = lua_upvalueindex(2);
/// The same for this `next`. A loop inside another over one table gets a `next` of its own.
const OWN_KEYS: c_int = lua_upvalueindex(3);
// `pairs` has these in place of `OWN_KEYS`.
const GLOBAL_NEXT: c_int = lua_upvalueindex(3);
const LUAS_PAIRS: c_int = lua_upvalueindex(4);

unsafe extern "C-unwind" fn next<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only a `Vm<H>` has this closure. A C function starts with room for 20 values.
    unsafe {
        if ffi::lua_type(state, 1) == ffi::LUA_TTABLE && ffi::lua_isinteger(state, 2) != 0 {
            let Progress { place, length } = Vm::<H>::of(state).heap.progress(state, 1);
            let key = ffi::lua_tointeger(state, 2);
            if key == i64::from(place.get()) && key != 0 {
                ffi::lua_pushinteger(state, key + 1);
                if ffi::lua_rawgeti(state, 1, key + 1) != ffi::LUA_TNIL {
                    place.set((key + 1) as u32);
                    return 2;
                } else if place.take() >= length.get() {
                    return 1;
                }
                ffi::lua_settop(state, 2);
            }
        }
        enter::<H>(state)
    }
}

unsafe extern "C-unwind" fn pairs<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: as for `next`. This frame has nothing to drop if Lua raises an error or yields.
    unsafe {
        let has_metatable = ffi::lua_gettop(state) > 0 && ffi::lua_getmetatable(state, 1) != 0;
        let has = |field: &std::ffi::CStr| {
            has_metatable && ffi::luaL_getmetafield(state, 1, field.as_ptr()) != ffi::LUA_TNIL
        };
        if has(c"__pairs") {
            return ffi::lua_tocfunction(state, LUAS_PAIRS).map_or(0, |pairs| pairs(state));
        }
        // The global `next` holds the keys of a loop that was left early, so none could be collected.
        if ffi::lua_type(state, 1) == ffi::LUA_TTABLE && !has(c"__mode") {
            let length = &Vm::<H>::of(state).heap.progress(state, 1).length;
            if length.get() != LOOPING {
                length.set(ABOUT_TO_LOOP);
                ffi::lua_pushvalue(state, GLOBAL_NEXT);
                ffi::lua_pushvalue(state, 1);
                ffi::lua_pushnil(state);
                return 3;
            }
        }
        enter::<H>(state)
    }
}

impl<H: Host> Call<'_, H> {
    /// Gives `next` and `pairs`. The arguments are a table with weak keys, and Lua's own `pairs`.
    pub fn next_and_pairs(&self) -> Answer {
        let state = self.state;
        assert!(self.count == 2 && self.arg(1).is_table());
        // SAFETY: there is room for the upvalues, which are in the order that the closures expect.
        unsafe {
            reserve(state, 5);
            self.push_next(1, 1);
            self.push_native(const { &Native("pairs", Self::pairs_with_own_next) });
            [1, 3, 2].into_iter().for_each(|index| ffi::lua_pushvalue(state, index));
            ffi::lua_pushcclosure(state, pairs::<H>, 4);
        }
        Ok(())
    }

    /// # Safety
    /// There is room for a value.
    unsafe fn push_native(&self, native: &'static Native<H>) {
        // SAFETY: as the caller promises.
        unsafe { ffi::lua_pushlightuserdata(self.state, (&raw const *native).cast_mut().cast()) };
    }

    /// # Safety
    /// There is room for three values, and both indices hold tables.
    unsafe fn push_next(&self, shared_keys: c_int, own_keys: c_int) {
        // SAFETY: as the caller promises.
        unsafe {
            self.push_native(const { &Native("next", Self::next) });
            ffi::lua_pushvalue(self.state, shared_keys);
            ffi::lua_pushvalue(self.state, own_keys);
            ffi::lua_pushcclosure(self.state, next::<H>, 3);
        }
    }

    fn expect_table(call: &Call<H>) -> Answer {
        let hint = match call.arg(1).kind {
            ffi::LUA_TTABLE => return Ok(()),
            ffi::LUA_TFUNCTION => "; did you forget `()` after a function's name?",
            _ => "",
        };
        Err(format!("`{}` needs a table, but got {}{hint}", call.name, call.arg(1).shown()))
    }

    fn pairs_with_own_next(call: &Call<H>) -> Answer {
        Self::expect_table(call)?;
        // SAFETY: this runs as `pairs`, which has the upvalue, and has used little of its room.
        unsafe {
            ffi::lua_createtable(call.state, 0, 1);
            call.push_next(SHARED_KEYS, call.count + 1);
            ffi::lua_replace(call.state, call.count + 1);
            ffi::lua_pushvalue(call.state, 1);
        }
        call.give(None::<bool>)
    }

    fn next(call: &Call<H>) -> Answer {
        Self::expect_table(call)?;
        // SAFETY: this runs as `next`, on a table.
        unsafe { if call.arg(2).is_nil() { call.first_step() } else { call.later_step() } }
    }

    /// # Safety
    /// This and the functions below run as `next`, whose first argument is a table.
    unsafe fn first_step(&self) -> Answer {
        // SAFETY: as the caller promises.
        unsafe {
            let Progress { place, length } = self.heap.progress(self.state, 1);
            let is_global = self.is_global_next();
            let is_loop = !is_global || length.get() == ABOUT_TO_LOOP;
            // Keys may have been added since they were sorted.
            self.forget_keys(SHARED_KEYS);
            if !is_global {
                self.forget_keys(OWN_KEYS);
            }
            let count = self.list_length();
            if count == Some(0) {
                length.set(IDLE);
                return self.give(None::<bool>);
            }
            if let Some(count) = count
                && self.give_item(1)
            {
                // `next(t)` alone often tests for an empty table, which may then grow.
                place.set(1);
                length.set(if is_loop || count > 1 { count } else { IDLE });
                return Ok(());
            }
            length.set(if is_loop || length.get() == LOOPING { LOOPING } else { IDLE });
            if is_loop {
                return self.sort_and_step();
            }
            self.first_key()?;
            ffi::lua_pushvalue(self.state, -1);
            ffi::lua_rawget(self.state, 1);
        }
        Ok(())
    }

    unsafe fn later_step(&self) -> Answer {
        let (state, keys) = (self.state, self.count + 1);
        // SAFETY: as the caller promises.
        unsafe {
            ffi::lua_pushvalue(state, 1);
            if ffi::lua_rawget(state, OWN_KEYS) == ffi::LUA_TTABLE {
                let place = &self.heap.progress(state, keys).place;
                // A loop is one key behind if its body has looked ahead.
                for known in [place.get(), place.get() - 1] {
                    ffi::lua_rawgeti(state, keys, known.into());
                    let is_known = ffi::lua_rawequal(state, 2, -1) != 0;
                    ffi::lua_settop(state, keys);
                    if is_known {
                        place.set(known);
                        return self.step();
                    }
                }
            }
            ffi::lua_settop(state, self.count);
            let following = self.arg(2).integer().and_then(|key| key.checked_add(1));
            match following.is_some_and(|key| self.give_item(key)) {
                true => Ok(()),
                false => self.sort_and_step(),
            }
        }
    }

    unsafe fn sort_and_step(&self) -> Answer {
        self.keys_after()?;
        // SAFETY: as the caller promises. The keys are on top.
        unsafe {
            ffi::lua_pushvalue(self.state, 1);
            ffi::lua_pushvalue(self.state, -2);
            ffi::lua_rawset(self.state, OWN_KEYS);
            self.step()
        }
    }

    /// Replaces the sorted keys, on top, with the next of them that is still in the table, and its value.
    unsafe fn step(&self) -> Answer {
        let (state, keys) = (self.state, self.count + 1);
        // SAFETY: as the caller promises.
        unsafe {
            let place = &self.heap.progress(state, keys).place;
            loop {
                place.update(|place| place + 1);
                if ffi::lua_rawgeti(state, keys, place.get().into()) == ffi::LUA_TNIL {
                    break;
                }
                ffi::lua_pushvalue(state, -1);
                if ffi::lua_rawget(state, 1) != ffi::LUA_TNIL {
                    ffi::lua_remove(state, keys);
                    return Ok(());
                }
                ffi::lua_settop(state, keys);
            }
            self.forget_keys(OWN_KEYS);
            if self.is_global_next() {
                self.heap.progress(state, 1).length.set(IDLE);
            }
            ffi::lua_replace(state, keys);
        }
        Ok(())
    }

    /// The length, if the keys are 1, 2, 3 and so on. The text `"2"` passes for 2, which is quicker
    /// than asking for each key's type. The loop then meets a hole, and reads the table again.
    unsafe fn list_length(&self) -> Option<u32> {
        let (state, key, mut count, mut greatest) = (self.state, self.count + 1, 0, 0);
        // SAFETY: as the caller promises.
        unsafe {
            ffi::lua_pushnil(state);
            while ffi::lua_next(state, 1) != 0 {
                let number = ffi::lua_tointeger(state, key);
                if number < 1 {
                    ffi::lua_settop(state, self.count);
                    return None;
                }
                (count, greatest) = (count + 1, greatest.max(number));
                ffi::lua_settop(state, key);
            }
        }
        (count == greatest).then_some(count as u32)
    }

    /// Gives a key and its value, if it has one.
    unsafe fn give_item(&self, key: i64) -> bool {
        // SAFETY: as the caller promises.
        unsafe {
            ffi::lua_pushinteger(self.state, key);
            let is_there = ffi::lua_rawgeti(self.state, 1, key) != ffi::LUA_TNIL;
            if !is_there {
                ffi::lua_settop(self.state, self.count);
            }
            is_there
        }
    }

    unsafe fn forget_keys(&self, upvalue: c_int) {
        // SAFETY: as the caller promises.
        unsafe {
            ffi::lua_pushvalue(self.state, 1);
            ffi::lua_pushnil(self.state);
            ffi::lua_rawset(self.state, upvalue);
        }
    }

    unsafe fn is_global_next(&self) -> bool {
        // SAFETY: as the caller promises.
        unsafe { ffi::lua_rawequal(self.state, OWN_KEYS, SHARED_KEYS) != 0 }
    }
}
