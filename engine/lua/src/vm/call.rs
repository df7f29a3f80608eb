//! Rust functions that Lua calls, and what they may do.

use std::ffi::c_int;
use std::panic::{AssertUnwindSafe, catch_unwind};

use mlua::ffi;
use noughts_sdk::Search;

use super::push::Top;
use super::{Charge, Core, Host, Push, Slot, Table, Value, reserve, watchdog};

/// What a function has pushed is its results. An `Err` is raised in Lua.
pub type Answer = Result<(), String>;

pub struct Native<H: Host>(pub &'static str, pub fn(&Call<H>) -> Answer);

/// One frame of Lua's stack: the values that came in, then those that are pushed.
pub struct Call<'a, H: Host> {
    pub(super) state: *mut ffi::lua_State,
    pub(super) core: &'a Core<H>,
    pub(super) count: c_int,
    /// Of the function that is running.
    pub name: &'static str,
}

impl<'a, H: Host> Call<'a, H> {
    #[inline]
    pub fn host(&self) -> &'a H {
        &self.core.host
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.count as usize
    }

    /// Counts from 1, as Lua does.
    #[inline]
    pub fn arg(&self, place: usize) -> Value<'_> {
        if place == 0 || place > self.count() {
            return Value::Nil;
        }
        // SAFETY: nothing pops the values that came in.
        unsafe { Value::at(self.state, place as c_int) }
    }

    /// For values from our own Lua.
    pub fn expect_table(&self, place: usize) -> Table<'_> {
        let Value::Table(table) = self.arg(place) else { panic!("value {place} is not a table") };
        table
    }

    /// Keeps a table or a function from our own Lua.
    pub fn keep(&self, place: usize) -> super::Ref {
        match self.arg(place) {
            Value::Function(function) => function.keep(),
            _ => self.expect_table(place).0.keep(),
        }
    }

    #[inline]
    pub fn push(&self, value: impl Push) {
        // SAFETY: the state is live.
        unsafe { reserve(self.state, 1) };
        value.push(Top(self.state));
    }

    #[inline]
    pub fn give(&self, value: impl Push) -> Answer {
        self.push(value);
        Ok(())
    }

    /// The search that [`super::Vm::during`] has lent.
    #[inline]
    pub fn search(&self) -> Option<&Search<'_>> {
        self.core.search()
    }

    /// Bytes in use.
    pub fn memory(&self) -> usize {
        self.core.heap.used()
    }

    pub fn charge(&self) -> Charge {
        Charge::new(self.core.heap.clone())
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
        // SAFETY: the block has the object's size and alignment, and `finalize` drops it.
        unsafe {
            reserve(self.state, 2);
            let block = ffi::lua_newuserdatauv(self.state, size_of::<Option<H::Object>>(), 0);
            block.cast::<Option<H::Object>>().write(Some(object));
            if let Some(metatable) = self.core.object_metatable.get() {
                self.push(metatable);
                ffi::lua_setmetatable(self.state, -2);
            }
        }
    }

    /// Gives the host's objects their metatable, which must hide itself from scripts.
    pub fn set_object_metatable(&self, metatable: Table) {
        self.push("__gc");
        // SAFETY: the slot holds a table, and setting the field pops what was pushed.
        unsafe {
            reserve(self.state, 1);
            ffi::lua_pushcfunction(self.state, finalize::<H>);
            ffi::lua_rawset(self.state, metatable.0.index);
        }
        self.core.object_metatable.set(Some(metatable.0.keep()));
    }

    pub fn set_move_metatable(&self, metatable: Table) {
        self.push(super::Opaque(0));
        self.push(metatable.0);
        // SAFETY: this pops the two values. All light userdata share one metatable.
        unsafe {
            ffi::lua_setmetatable(self.state, -2);
            ffi::lua_pop(self.state, 1);
        }
    }

    /// Chunks that are compiled from now on see these globals.
    pub fn set_globals(&self, globals: Table) {
        self.push(globals.0);
        // SAFETY: this pops the table.
        unsafe { ffi::lua_rawseti(self.state, ffi::LUA_REGISTRYINDEX, ffi::LUA_RIDX_GLOBALS) };
    }

    /// Pushes a function made from source text, never from bytecode.
    pub fn push_chunk(&self, chunk_name: &str, text: &str) -> Answer {
        // SAFETY: the state is live, and the mode refuses bytecode.
        unsafe { super::chunk::load(self.state, chunk_name, text.as_bytes(), c"t") }
    }

    /// Pushes the value of a function's upvalue and then its name, or nothing past the last one.
    pub fn push_upvalue(&self, function: Slot, place: usize) {
        // SAFETY: the slot is live, and a name lasts as long as its function.
        unsafe {
            reserve(self.state, 2);
            let name = ffi::lua_getupvalue(self.state, function.index, place as c_int);
            if !name.is_null() {
                ffi::lua_pushstring(self.state, name);
            }
        }
    }

    /// The watchdog cannot find a running coroutine, so each checks the time for itself. `value` is
    /// a coroutine, or a function from `coroutine.wrap`.
    pub fn watch_coroutine(&self, value: Slot) {
        // SAFETY: the slot is live, and whatever is pushed is popped.
        unsafe {
            reserve(self.state, 1);
            if ffi::lua_getupvalue(self.state, value.index, 1).is_null() {
                ffi::lua_pushvalue(self.state, value.index);
            }
            let thread = ffi::lua_tothread(self.state, -1);
            if !thread.is_null() {
                watchdog::poll::<H>(thread);
            }
            ffi::lua_pop(self.state, 1);
        }
    }
}

impl<H: Host> Push for &'static Native<H> {
    fn push(self, Top(state): Top) {
        // SAFETY: there is room for the pointer, which the closure takes as its upvalue.
        unsafe {
            ffi::lua_pushlightuserdata(state, std::ptr::from_ref(self).cast_mut().cast());
            ffi::lua_pushcclosure(state, enter::<H>, 1);
        }
    }
}

/// Every call from Lua to Rust comes through here. Lua raises an error by a long jump, so that is
/// done only from this frame, once nothing in it needs dropping.
unsafe extern "C-unwind" fn enter<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only a `Vm<H>` is given a `Native<H>`, which is this closure's upvalue.
    unsafe {
        let core = Core::<H>::of(state);
        let Native(name, function) =
            *ffi::lua_touserdata(state, ffi::lua_upvalueindex(1)).cast::<Native<H>>();
        let call = Call { state, core, count: ffi::lua_gettop(state), name };
        core.heap.enforced.set(false);
        let failure = match catch_unwind(AssertUnwindSafe(|| function(&call))) {
            Ok(Ok(())) if !core.heap.is_overdrawn() || collect(state, core) => {
                core.heap.enforced.set(true);
                return ffi::lua_gettop(state) - call.count;
            }
            Ok(Ok(())) => super::OUT_OF_MEMORY.to_owned(),
            Ok(Err(message)) => message,
            Err(_) => format!("`{name}` met a bug in noughts"),
        };
        ffi::lua_settop(state, 0);
        failure.as_str().push(Top(state));
        drop(failure);
        core.heap.enforced.set(true);
        ffi::lua_error(state)
    }
}

/// Says whether that brought the heap back under its cap.
#[cold]
unsafe fn collect<H: Host>(state: *mut ffi::lua_State, core: &Core<H>) -> bool {
    // SAFETY: the state is live, and the only finalizers are ours.
    unsafe { ffi::lua_gc(state, ffi::LUA_GCCOLLECT) };
    !core.heap.is_overdrawn()
}

unsafe extern "C-unwind" fn finalize<H: Host>(state: *mut ffi::lua_State) -> c_int {
    // SAFETY: only the collector can reach this function, and passes it one of the host's objects.
    unsafe { *ffi::lua_touserdata(state, 1).cast::<Option<H::Object>>() = None };
    0
}
