//! The parts that use Lua's C API directly. All of the crate's `unsafe` is in this module.
//!
//! - `call`, `read` and `push` pass values between Lua and Rust, millions of times in a search.
//!   mlua's safe calls are too slow for that: see "Lua" in `docs/performance.md`.
//! - `watchdog` sets a hook from a signal handler, because a permanent hook is too slow as well.
//! - `heap` is the allocator. mlua has no way to tell the age of an object, and `pairs` needs it.
//!
//! Lua raises an error with `longjmp`, which must not cross a Rust frame. So this code uses only
//! operations that run no metamethod. They can fail only for lack of memory, and the memory limit
//! is off while Rust runs, and checked when it returns.

mod call;
mod heap;
mod push;
mod read;
mod watchdog;

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::c_int;
use std::ptr::{NonNull, null_mut};
use std::rc::Rc;

pub use call::Call;
use heap::Heap;
pub use heap::Reservation;
use mlua::{Function, Lua, RegistryKey, Thread, ffi};
use noughts_sdk::Search;
pub use push::{List, LuaMove, Nil, Ordinal, Push, Record};
pub use read::{Slot, Table};
pub use watchdog::{on_stalled_rules, start_watchdog};

use super::{Answer, Host, ScriptError, error};

pub struct Vm<H: Host>(Rc<Core<H>>);

struct Core<H: Host> {
    lua: Lua,
    host: H,
    heap: Rc<Heap>,
    /// How far an object's header is before the address that Lua gives for it, by type. It is
    /// measured on one object of each type, because the layout of Lua's structs is private.
    header_offsets: [usize; 4],
    /// Lua's `debug.getinfo`.
    get_info: Function,
    /// Calls run in this coroutine, because its frames can still be read after any error.
    runner: RefCell<Thread>,
    in_call: Cell<bool>,
    object_metatable: OnceCell<RegistryKey>,
    search: Cell<Option<NonNull<Search<'static>>>>,
    /// The thread's CPU time when the watchdog first checked this call.
    first_check: Cell<Option<f64>>,
    /// Why the watchdog stopped this call.
    stopped: RefCell<Option<ScriptError>>,
    /// It comes last, because `lua` must be dropped first.
    state: State,
}

/// We make and close the state, because mlua's own cannot have another allocator.
struct State {
    main: *mut ffi::lua_State,
    heap: Rc<Heap>,
}

impl Drop for State {
    fn drop(&mut self) {
        // SAFETY: nothing in this crate keeps a clone of `lua`, and mlua's handles are weak.
        unsafe { ffi::lua_close(self.main) };
    }
}

impl<H: Host> Core<H> {
    /// # Safety
    /// `state` is a thread of a `Vm<H>` that lives for `'a`.
    #[inline]
    unsafe fn of<'a>(state: *mut ffi::lua_State) -> &'a Self {
        // SAFETY: `Vm::new` put the pointer there, and each new thread gets a copy.
        unsafe { &**ffi::lua_getextraspace(state).cast::<*const Self>() }
    }

    #[inline]
    fn search(&self) -> Option<&Search<'_>> {
        // SAFETY: it is set only while `Vm::with_search` borrows the search, and read only by calls
        // that begin and end in that time.
        self.search.get().map(|search| unsafe { search.as_ref() })
    }
}

/// # Safety
/// `state` is valid.
#[inline]
unsafe fn reserve(state: *mut ffi::lua_State, slots: c_int) {
    // SAFETY: as the caller promises.
    assert!(unsafe { ffi::lua_checkstack(state, slots) } != 0, "Lua's stack is full");
}

impl<H: Host> Vm<H> {
    /// The globals include `debug`, so replace them before a script is compiled.
    pub fn new(host: H, memory_limit: usize) -> Result<Self, ScriptError> {
        start_watchdog()
            .map_err(|error| format!("cannot start the thread that times Lua scripts: {error}"))?;
        let libraries: [(_, ffi::lua_CFunction); 7] = [
            (c"_G", ffi::luaopen_base),
            (c"coroutine", ffi::luaopen_coroutine),
            (c"math", ffi::luaopen_math),
            (c"string", ffi::luaopen_string),
            (c"table", ffi::luaopen_table),
            (c"utf8", ffi::luaopen_utf8),
            (c"debug", ffi::luaopen_debug),
        ];
        let heap = Rc::new(Heap { limit: memory_limit, ..Heap::default() });
        // SAFETY: no allocation fails yet, and the stack has room. `State` keeps the heap alive.
        let (state, lua, header_offsets) = unsafe {
            let main = ffi::lua_newstate(heap::allocate, Rc::as_ptr(&heap).cast_mut().cast());
            for (name, open) in libraries {
                ffi::luaL_requiref(main, name.as_ptr(), open, 1);
            }
            let offsets =
                [ffi::LUA_TTABLE, ffi::LUA_TFUNCTION, ffi::LUA_TUSERDATA, ffi::LUA_TTHREAD];
            let offsets = offsets.map(|kind| {
                match kind {
                    ffi::LUA_TTABLE => ffi::lua_newtable(main),
                    ffi::LUA_TFUNCTION => ffi::lua_pushcclosure(main, ffi::luaopen_base, 1),
                    ffi::LUA_TUSERDATA => _ = ffi::lua_newuserdatauv(main, 0, 0),
                    _ => _ = ffi::lua_newthread(main),
                }
                ffi::lua_topointer(main, -1).addr() - heap.last_header.get()
            });
            ffi::lua_settop(main, 0);
            (State { main, heap }, Lua::get_or_init_from_ptr(main).clone(), offsets)
        };
        let vm = Self(Rc::new(Core {
            get_info: lua.globals().get::<mlua::Table>("debug")?.get("getinfo")?,
            runner: RefCell::new(lua.current_thread()),
            heap: state.heap.clone(),
            header_offsets,
            lua,
            host,
            in_call: Cell::new(false),
            object_metatable: OnceCell::new(),
            search: Cell::new(None),
            first_check: Cell::new(None),
            stopped: RefCell::new(None),
            state,
        }));
        // SAFETY: no Lua code runs after the core is dropped.
        unsafe { *ffi::lua_getextraspace(vm.0.state.main).cast() = Rc::as_ptr(&vm.0) };
        vm.replace_runner()?;
        Ok(vm)
    }

    #[inline]
    pub fn host(&self) -> &H {
        &self.0.host
    }

    /// Makes a search available to the calls that `run` makes.
    pub fn with_search<T>(&self, search: &Search, run: impl FnOnce() -> T) -> T {
        struct ClearOnDrop<'a>(&'a Cell<Option<NonNull<Search<'static>>>>);
        impl Drop for ClearOnDrop<'_> {
            fn drop(&mut self) {
                self.0.set(None);
            }
        }
        self.0.search.set(Some(NonNull::from(search).cast()));
        let _clear = ClearOnDrop(&self.0.search);
        run()
    }

    /// Calls a Lua function within the limits. `prepare` pushes the function and then its
    /// arguments, and `read` gets the results.
    #[inline]
    pub fn call<T>(
        &self,
        prepare: impl FnOnce(&Call<H>) -> Answer,
        read: impl FnOnce(&Call<H>) -> Result<T, String>,
    ) -> Result<T, ScriptError> {
        let (core, state) = (&*self.0, self.0.runner.borrow().state());
        assert!(!core.in_call.replace(true), "an interpreter was called from inside itself");
        let frame = |count| Call { state, core, count, name: "" };
        // SAFETY: the runner is idle. Resuming it catches every error, and leaves that on top.
        let result = unsafe {
            ffi::lua_settop(state, 0);
            prepare(&frame(0)).map_err(ScriptError::from).and_then(|()| {
                let (arguments, mut results) = (ffi::lua_gettop(state) - 1, 0);
                assert!(arguments >= 0, "there is no function to call");
                core.first_check.set(None);
                let status = watchdog::watch::<H, _>(state, core.host.stall_message(), || {
                    core.heap.enforced.set(true);
                    let status = ffi::lua_resume(state, null_mut(), arguments, &mut results);
                    core.heap.enforced.set(false);
                    status
                });
                if status != ffi::LUA_OK || core.stopped.borrow().is_some() {
                    return Err(self.take_error(status, &frame(ffi::lua_gettop(state))));
                }
                Ok(read(&frame(results))?)
            })
        };
        core.in_call.set(false);
        result
    }

    #[cold]
    fn take_error(&self, status: c_int, failed: &Call<H>) -> ScriptError {
        let error = self.0.stopped.take().unwrap_or_else(|| {
            let message = match status {
                ffi::LUA_YIELD => "it yielded outside a coroutine".to_owned(),
                _ => error::describe(failed.arg(failed.count()), self.0.heap.limit),
            };
            ScriptError::new(message, &self.0.get_info, &self.0.runner.borrow())
        });
        self.replace_runner().map_or_else(ScriptError::from, |()| error)
    }

    fn replace_runner(&self) -> mlua::Result<()> {
        // mlua needs a function for a new coroutine. `call` removes it.
        self.0.runner.replace(self.0.lua.create_thread(self.0.get_info.clone())?);
        Ok(())
    }
}
