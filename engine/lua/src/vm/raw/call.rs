//! Calls from Lua to Rust.

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{FromLua, Lua, ffi};
use noughts_sdk::Search;

use super::push::Top;
use super::{Core, Push, Reservation, Slot, reserve};
use crate::vm::error::OUT_OF_MEMORY;
use crate::vm::keys::Rank;
use crate::vm::{Answer, Host, Native, Value, message, store};

/// One frame of Lua's stack: the values that were passed in, then those that are pushed.
pub struct Call<'a, H: Host> {
    pub(super) state: *mut ffi::lua_State,
    pub(super) core: &'a Core<H>,
    pub(super) count: c_int,
    /// The name of the Rust function that is running.
    pub name: &'static str,
}

impl<'a, H: Host> Call<'a, H> {
    #[inline]
    pub fn host(&self) -> &'a H {
        &self.core.host
    }

    pub fn lua(&self) -> &'a Lua {
        &self.core.lua
    }

    /// How many values were passed in.
    #[inline]
    pub fn count(&self) -> usize {
        self.count as usize
    }

    #[inline]
    fn slot(&self, place: usize) -> Option<Slot<'_>> {
        let slot = Slot { lua: self.lua(), state: self.state, index: place as c_int };
        (1..=self.count()).contains(&place).then_some(slot)
    }

    /// Counts from 1, as Lua does.
    #[inline(always)]
    pub fn arg(&self, place: usize) -> Value<'_> {
        let Some(slot) = self.slot(place) else { return Value::Nil };
        slot.value()
    }

    /// An argument, for mlua's API.
    pub fn get<T: FromLua>(&self, place: usize) -> Result<T, String> {
        self.slot(place).ok_or("a value is missing")?.get()
    }

    #[inline]
    pub fn push(&self, value: impl Push) {
        // SAFETY: the state is valid.
        unsafe { reserve(self.state, 1) };
        value.push(Top(self.state));
    }

    /// The search that was given to [`super::Vm::with_search`].
    #[inline]
    pub fn search(&self) -> Option<&Search<'_>> {
        self.core.search()
    }

    /// Bytes in use.
    pub fn memory(&self) -> usize {
        self.core.heap.used.get()
    }

    pub fn reservation(&self) -> Reservation {
        Reservation(self.core.heap.clone(), 0)
    }

    pub(in crate::vm) fn rank_at(&self, Slot { state, index, .. }: Slot) -> Rank<'static> {
        // SAFETY: the slot holds an object. Each has a header, except a C function with no upvalues.
        unsafe {
            let address = ffi::lua_topointer(state, index);
            if ffi::lua_tocfunction(state, index)
                .is_some_and(|code| code as usize == address.addr())
            {
                return Rank::Builtin(
                    address.addr() as isize - ffi::luaopen_base as *const () as isize,
                );
            }
            let kind = ffi::lua_type(state, index) - ffi::LUA_TTABLE;
            Rank::Object(*address.byte_sub(self.core.header_offsets[kind as usize]).cast())
        }
    }

    /// The first argument, if it is one of the host's objects.
    #[inline]
    pub fn object(&self) -> Option<&H::Object> {
        // SAFETY: `push_object` makes the only full userdata that a script can reach, and the stack
        // keeps it alive.
        unsafe {
            (self.count > 0 && ffi::lua_type(self.state, 1) == ffi::LUA_TUSERDATA)
                .then(|| (*ffi::lua_touserdata(self.state, 1).cast::<Option<H::Object>>()).as_ref())
                .flatten()
        }
    }

    pub fn push_object(&self, object: H::Object) {
        const { assert!(align_of::<H::Object>() <= 8) };
        // SAFETY: the block has the object's size and alignment, and `finalize` drops the object.
        unsafe {
            reserve(self.state, 2);
            let block = ffi::lua_newuserdatauv(self.state, size_of::<Option<H::Object>>(), 0);
            block.cast::<Option<H::Object>>().write(Some(object));
            self.push(self.core.object_metatable.get());
            ffi::lua_setmetatable(self.state, -2);
        }
    }

    /// Sets the metatable of the host's objects. It must have `__metatable`, to hide it from scripts.
    pub fn set_object_metatable(&self, metatable: mlua::Table) -> Answer {
        // SAFETY: only the collector can reach the function.
        let finalizer = unsafe { self.lua().create_c_function(finalize::<H>) };
        finalizer.and_then(|function| metatable.raw_set("__gc", function)).map_err(message)?;
        let _ = self.core.object_metatable.set(store(self.lua(), metatable)?);
        Ok(())
    }
}

impl<H: Host> Push for &'static Native<H> {
    fn push(self, Top(state): Top) {
        // SAFETY: there is room for the pointer, which becomes the closure's upvalue.
        unsafe {
            ffi::lua_pushlightuserdata(state, std::ptr::from_ref(self).cast_mut().cast());
            ffi::lua_pushcclosure(state, enter::<H>, 1);
        }
    }
}

/// Runs a [`Native`]. Its error is raised from here, when no value is left to drop.
unsafe extern "C-unwind" fn enter<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only a `Vm<H>` is given a `Native<H>`, which is this closure's upvalue.
    unsafe {
        let core = Core::<H>::of(state);
        let Native(name, function) =
            *ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Native<H>>();
        let call = Call { state, core, count: ffi::lua_gettop(state), name };
        let fits = || core.heap.used.get() <= core.heap.limit;
        core.heap.enforced.set(false);
        let failure = match catch_unwind(AssertUnwindSafe(|| function(&call))) {
            Ok(Ok(())) if fits() || (core.lua.gc_collect().is_ok() && fits()) => {
                core.heap.enforced.set(true);
                return ffi::lua_gettop(state) - call.count;
            }
            Ok(Ok(())) => OUT_OF_MEMORY.to_owned(),
            Ok(Err(message)) => message,
            Err(_) => format!("`{name}` failed because of a bug in noughts"),
        };
        ffi::lua_settop(state, 0);
        failure.as_str().push(Top(state));
        drop(failure);
        core.heap.enforced.set(true);
        ffi::lua_error(state)
    }
}

unsafe extern "C-unwind" fn finalize<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the collector passes one of the host's objects.
    unsafe { *ffi::lua_touserdata(state, 1).cast::<Option<H::Object>>() = None };
    0
}
