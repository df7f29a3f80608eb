//! The parts that use Lua's C API directly. All of the crate's `unsafe` is in this module.
//!
//! - `call`, `slot`, `push`, `keys` and `next` pass values between Lua and Rust, millions of times in a
//!   search. mlua's safe calls are too slow for that: see "Lua" in `docs/performance.md`.
//! - `watchdog` sets a hook from a signal handler, because a permanent hook is too slow as well.
//! - `heap` is the allocator. mlua has no way to tell the age of an object, and `pairs` needs it.
//!
//! Lua raises an error with `longjmp`, which must not cross a Rust frame. So this code uses only
//! operations that run no metamethod. They can fail only for lack of memory, and the memory limit
//! is off while Rust runs, and checked when it returns.

mod call;
mod heap;
mod keys;
mod next;
mod push;
mod slot;
mod watchdog;

use std::cell::{Cell, RefCell};
use std::ffi::{CStr, c_int};
use std::ptr::{NonNull, null_mut};
use std::rc::Rc;

pub use call::Call;
pub use heap::Reservation;
use heap::{Heap, State};
use mlua::{Function, Lua, Table, Thread, ffi};
use noughts_sdk::Search;
pub use push::{List, LuaMove, Ordinal, Push, Record};
pub use slot::Slot;
pub use watchdog::{on_stalled_rules, start_watchdog};

use super::{Answer, Callback, Host, ScriptError, error, message};
use crate::sandbox::Sources;

const LIBRARIES: [(&CStr, ffi::lua_CFunction); 8] = [
    (c"_G", ffi::luaopen_base),
    (c"coroutine", ffi::luaopen_coroutine),
    (c"math", ffi::luaopen_math),
    (c"string", ffi::luaopen_string),
    (c"table", ffi::luaopen_table),
    (c"utf8", ffi::luaopen_utf8),
    (c"debug", ffi::luaopen_debug),
    (c"os", ffi::luaopen_os),
];

pub struct Vm<H: Host> {
    pub lua: Lua,
    pub host: H,
    pub sources: Sources,
    heap: Rc<Heap>,
    /// Lua's `debug.getinfo`.
    get_info: Function,
    /// Calls run in this coroutine, because its frames can still be read after any error.
    runner: RefCell<Thread>,
    /// What the script has written since its last line ended.
    pub(super) unfinished_line: RefCell<Vec<u8>>,
    in_call: Cell<bool>,
    search: Cell<Option<NonNull<Search<'static>>>>,
    /// The thread's CPU time when the watchdog first checked this call.
    first_check: Cell<Option<f64>>,
    /// Why the watchdog stopped this call.
    stopped: RefCell<Option<ScriptError>>,
    /// It comes last, so that it is closed after `lua` is dropped.
    state: State,
}

/// # Safety
/// `state` is valid.
#[inline]
unsafe fn reserve(state: *mut ffi::lua_State, slots: c_int) {
    // SAFETY: as the caller promises.
    assert!(unsafe { ffi::lua_checkstack(state, slots) } != 0, "Lua's stack is full");
}

impl<H: Host> Vm<H> {
    /// The globals include `debug` and `os`, so replace them before a script is compiled.
    pub fn new(host: H, sources: Sources, memory_limit: usize) -> mlua::Result<Rc<Self>> {
        let state = State::new(memory_limit);
        // SAFETY: no allocation fails yet. Only our own Lua has `debug`, and it changes nothing of a C function.
        let lua = unsafe {
            for (name, open) in LIBRARIES {
                ffi::luaL_requiref(state.main, name.as_ptr(), open, 1);
            }
            ffi::lua_settop(state.main, 0);
            Lua::get_or_init_from_ptr(state.main).clone()
        };
        let vm = Rc::new(Self {
            get_info: lua.globals().get::<Table>("debug")?.get("getinfo")?,
            runner: RefCell::new(lua.current_thread()),
            heap: state.heap.clone(),
            lua,
            host,
            sources,
            unfinished_line: RefCell::default(),
            in_call: Cell::new(false),
            search: Cell::new(None),
            first_check: Cell::new(None),
            stopped: RefCell::new(None),
            state,
        });
        // SAFETY: no Lua code runs after the `Vm` is dropped.
        unsafe { *ffi::lua_getextraspace(vm.state.main).cast() = Rc::as_ptr(&vm) };
        vm.replace_runner().map(|()| vm)
    }

    /// # Safety
    /// `state` is a thread of a `Vm<H>` that lives for `'a`.
    #[inline]
    unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Self {
        // SAFETY: `new` put the pointer there, and each new thread gets a copy.
        unsafe { &**ffi::lua_getextraspace(state).cast::<*const Self>() }
    }

    /// Bytes in use.
    pub fn memory(&self) -> usize {
        self.heap.used.get()
    }

    pub fn reservation(&self) -> Reservation {
        Reservation(self.heap.clone(), 0)
    }

    /// Makes a search available to the calls that `run` makes.
    pub fn with_search<T>(&self, search: &Search, run: impl FnOnce() -> T) -> T {
        self.search.set(Some(NonNull::from(search).cast()));
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(run));
        self.search.set(None);
        result.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    }

    /// Calls a Lua function within the limits. `arguments` pushes them, and `read` gets the results.
    #[inline]
    pub fn try_call<T>(
        &self,
        callback: &Callback,
        arguments: impl FnOnce(&Call<H>) -> Answer,
        read: impl FnOnce(&Call<H>) -> Answer<T>,
    ) -> Result<T, ScriptError> {
        assert!(!self.in_call.replace(true), "an interpreter was called from inside itself");
        let state = self.runner.borrow().state();
        let frame = |count| Call { state, vm: self, count, name: "" };
        // SAFETY: the runner is idle. Resuming it catches every error, and leaves that on top.
        let result = unsafe {
            ffi::lua_settop(state, 0);
            frame(0).push(&callback.function);
            arguments(&frame(0)).map_err(ScriptError::from).and_then(|()| {
                let (arguments, mut results) = (ffi::lua_gettop(state) - 1, 0);
                self.first_check.set(None);
                let status = watchdog::watch::<H, _>(state, self.host.stall_message(), || {
                    self.heap.enforced.set(true);
                    let status = ffi::lua_resume(state, null_mut(), arguments, &mut results);
                    self.heap.enforced.set(false);
                    status
                });
                frame(0).finish_line();
                if status != ffi::LUA_OK || self.stopped.borrow().is_some() {
                    return Err(self.take_error(status, &frame(ffi::lua_gettop(state))));
                }
                Ok(read(&frame(results))?)
            })
        };
        self.in_call.set(false);
        result
    }

    #[cold]
    fn take_error(&self, status: c_int, failed: &Call<H>) -> ScriptError {
        let error = self.stopped.take().unwrap_or_else(|| {
            let message = match status {
                ffi::LUA_YIELD => "it yielded outside a coroutine".to_owned(),
                _ => error::describe(failed.arg(failed.count()), self.heap.limit),
            };
            ScriptError::new(message, &self.get_info, &self.runner.borrow())
        });
        self.replace_runner().map_or_else(|failure| message(failure).into(), |()| error)
    }

    fn replace_runner(&self) -> mlua::Result<()> {
        // mlua needs a function for a new coroutine. `try_call` removes it.
        self.runner.replace(self.lua.create_thread(self.get_info.clone())?);
        Ok(())
    }
}

impl<H: Host> Call<'_, H> {
    /// The search that was given to [`Vm::with_search`].
    #[inline]
    pub fn search(&self) -> Option<&Search<'_>> {
        // SAFETY: it is set only while `with_search` borrows the search, and a call that sees it
        // begins and ends in that time.
        self.search.get().map(|search| unsafe { search.as_ref() })
    }
}
