//! Calls from Lua to Rust.

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::{IntoLuaMulti, Table, ffi};

use super::push::Top;
use super::{Push, Slot, Vm, reserve};
use crate::vm::error::OUT_OF_MEMORY;
use crate::vm::{Answer, Host, Native, message};

/// One frame of Lua's stack: the values that were passed in, then those that are pushed.
pub struct Call<'a, H: Host> {
    pub(super) state: *mut ffi::lua_State,
    pub(super) count: c_int,
    pub vm: &'a Vm<H>,
    /// The name of the Rust function that is running.
    pub name: &'static str,
}

impl<H: Host> std::ops::Deref for Call<'_, H> {
    type Target = Vm<H>;

    fn deref(&self) -> &Vm<H> {
        self.vm
    }
}

impl<H: Host> Call<'_, H> {
    /// How many values were passed in.
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// Counts from 1, as Lua does.
    #[inline]
    pub fn arg(&self, place: usize) -> Slot<'_> {
        let (index, is_given) = (place as c_int, (1..=self.count()).contains(&place));
        // SAFETY: the index is in the frame.
        let kind = is_given.then(|| unsafe { ffi::lua_type(self.state, index) });
        Slot { lua: &self.lua, state: self.state, index, kind: kind.unwrap_or(ffi::LUA_TNIL) }
    }

    #[inline]
    pub fn push(&self, value: impl Push) {
        // SAFETY: the state is valid.
        unsafe { reserve(self.state, 1) };
        value.push(Top(self.state));
    }

    /// Pushes a last value.
    #[inline]
    pub fn give(&self, value: impl Push) -> Answer {
        self.push(value);
        Ok(())
    }

    /// Pushes values with mlua's conversions.
    pub fn give_lua(&self, values: impl IntoLuaMulti) -> Answer {
        // SAFETY: both threads belong to `lua`, and the values are all that is in mlua's frame.
        let moved = unsafe {
            self.lua.exec_raw(values, |main| {
                reserve(self.state, ffi::lua_gettop(main));
                ffi::lua_xmove(main, self.state, ffi::lua_gettop(main));
            })
        };
        moved.map_err(message)
    }

    /// The first argument, if it is one of the host's objects.
    #[inline]
    pub fn object(&self) -> Option<&H::Object> {
        // SAFETY: `give_object` makes the only full userdata that a script can reach, and the stack
        // keeps it alive.
        let read = || unsafe { &*ffi::lua_touserdata(self.state, 1).cast::<Option<H::Object>>() };
        (self.arg(1).kind == ffi::LUA_TUSERDATA).then(read)?.as_ref()
    }

    pub fn give_object(&self, object: H::Object) -> Answer {
        const { assert!(align_of::<H::Object>() <= 8) };
        // SAFETY: the block has the object's size and alignment, and `finalize` drops the object.
        unsafe {
            reserve(self.state, 2);
            let block = ffi::lua_newuserdatauv(self.state, size_of::<Option<H::Object>>(), 0);
            block.cast::<Option<H::Object>>().write(Some(object));
            ffi::luaL_setmetatable(self.state, c"object".as_ptr());
        }
        Ok(())
    }
}

impl<H: Host> Vm<H> {
    /// Sets the metatable of the host's objects. It must have `__metatable`, to hide it from scripts.
    pub fn set_object_metatable(&self, metatable: Table) -> mlua::Result<()> {
        // SAFETY: only the collector can reach the function.
        metatable.raw_set("__gc", unsafe { self.lua.create_c_function(finalize::<H>) }?)?;
        self.lua.set_named_registry_value("object", metatable)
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
pub(super) unsafe extern "C-unwind" fn enter<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only a `Vm<H>` is given a `Native<H>`, which is this closure's upvalue.
    unsafe {
        let vm = Vm::<H>::of(state);
        let Native(name, function) =
            *ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Native<H>>();
        let call = Call { state, vm, count: ffi::lua_gettop(state), name };
        let fits = || vm.heap.used.get() <= vm.heap.limit;
        vm.heap.enforced.set(false);
        let failure = match catch_unwind(AssertUnwindSafe(|| function(&call))) {
            Ok(Ok(())) if fits() || (vm.lua.gc_collect().is_ok() && fits()) => {
                vm.heap.enforced.set(true);
                return ffi::lua_gettop(state) - call.count;
            }
            Ok(Ok(())) => OUT_OF_MEMORY.to_owned(),
            Ok(Err(message)) => message,
            Err(_) => format!("`{name}` failed because of a bug in noughts"),
        };
        ffi::lua_settop(state, 0);
        failure.as_str().push(Top(state));
        drop(failure);
        vm.heap.enforced.set(true);
        ffi::lua_error(state)
    }
}

unsafe extern "C-unwind" fn finalize<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: the collector passes one of the host's objects.
    unsafe { *ffi::lua_touserdata(state, 1).cast::<Option<H::Object>>() = None };
    0
}
