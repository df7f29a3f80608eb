//! A Lua 5.4 interpreter behind a safe interface. All of the crate's `unsafe` is in this module.
//!
//! It uses mlua's raw bindings, not its `Lua` type, for two things that that cannot give: method
//! calls cheap enough for a search's inner loop, and an allocator that numbers objects, so that
//! nothing a script can see depends on an address.
//!
//! Lua raises errors by long jumps, which must not cross a Rust frame. So Rust uses only raw
//! operations, which fail only for lack of memory, and the cap on memory is checked after Rust has
//! returned.

mod call;
mod chunk;
mod crash;
mod heap;
mod keys;
mod push;
mod value;
mod watchdog;

use std::cell::{Cell, RefCell};
use std::ffi::c_int;
use std::ptr::NonNull;
use std::rc::Rc;
use std::sync::Arc;

pub use call::{Answer, Call, Native};
pub use chunk::Prelude;
pub use crash::{Crash, Frame};
pub use heap::Charge;
use heap::Heap;
use mlua::ffi;
use noughts_sdk::Search;
pub use push::{List, Nil, Opaque, Ordinal, Push, Record, Top};
pub use value::{Slot, Table, Value};
pub use watchdog::on_stalled_rules;

/// Lua's own words.
const OUT_OF_MEMORY: &str = "not enough memory";

/// What the Rust functions of one interpreter share.
pub trait Host: Sized + 'static {
    /// What scripts hold as userdata.
    type Object;

    /// Asked every few milliseconds while a script runs. A reason stops the script for good.
    fn overdue(&self, pulse: &Pulse) -> Option<String>;

    /// What to tell the handler of [`on_stalled_rules`], if that is this script's last resort.
    fn stall_message(&self) -> Option<Arc<str>> {
        None
    }
}

pub struct Pulse<'a> {
    /// Seconds of CPU time in this call, to within a tick.
    pub spent: f64,
    /// The call is on behalf of another script.
    pub nested: bool,
    pub search: Option<&'a Search<'a>>,
}

/// A value that its interpreter keeps.
#[derive(Clone, Copy)]
pub struct Ref(c_int);

pub struct Vm<H: Host> {
    main: *mut ffi::lua_State,
    core: Rc<Core<H>>,
}

struct Core<H: Host> {
    host: H,
    heap: Rc<Heap>,
    /// Calls run in a coroutine, whose frames are still there to be read after any error.
    runner: Cell<*mut ffi::lua_State>,
    in_call: Cell<bool>,
    object_metatable: Cell<Option<Ref>>,
    search: Cell<Option<NonNull<Search<'static>>>>,
    first_pulse: Cell<Option<f64>>,
    interruption: RefCell<Option<Crash>>,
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
        // SAFETY: it is set only while `Vm::during` borrows the search, and read only by calls
        // that begin and end in that time.
        self.search.get().map(|search| unsafe { search.as_ref() })
    }
}

/// # Safety
/// `state` is live.
#[inline]
unsafe fn reserve(state: *mut ffi::lua_State, slots: c_int) {
    // SAFETY: as the caller promises.
    assert!(unsafe { ffi::lua_checkstack(state, slots) } != 0, "Lua's stack is full");
}

impl<H: Host> Vm<H> {
    /// The libraries that reach outside the interpreter are never opened.
    pub fn new(host: H, memory: usize) -> Self {
        let core = Rc::new(Core {
            host,
            heap: Rc::new(Heap::new(memory)),
            runner: Cell::new(std::ptr::null_mut()),
            in_call: Cell::new(false),
            object_metatable: Cell::new(None),
            search: Cell::new(None),
            first_pulse: Cell::new(None),
            interruption: RefCell::new(None),
        });
        let libraries: [(_, ffi::lua_CFunction); 6] = [
            (c"_G", ffi::luaopen_base),
            (c"coroutine", ffi::luaopen_coroutine),
            (c"math", ffi::luaopen_math),
            (c"string", ffi::luaopen_string),
            (c"table", ffi::luaopen_table),
            (c"utf8", ffi::luaopen_utf8),
        ];
        // SAFETY: the core outlives the state, and no allocation fails while the cap is off.
        let main = unsafe {
            let main = ffi::lua_newstate(heap::allocate, Rc::as_ptr(&core.heap).cast_mut().cast());
            ffi::lua_getextraspace(main).cast::<*const Core<H>>().write(Rc::as_ptr(&core));
            for (name, open) in libraries {
                ffi::luaL_requiref(main, name.as_ptr(), open, 1);
                ffi::lua_pop(main, 1);
            }
            main
        };
        let vm = Self { main, core };
        vm.replace_runner();
        vm
    }

    #[inline]
    pub fn host(&self) -> &H {
        &self.core.host
    }

    /// Lends a search to the calls that `run` makes.
    pub fn during<T>(&self, search: &Search, run: impl FnOnce() -> T) -> T {
        struct Loan<'a>(&'a Cell<Option<NonNull<Search<'static>>>>);
        impl Drop for Loan<'_> {
            fn drop(&mut self) {
                self.0.set(None);
            }
        }
        self.core.search.set(Some(NonNull::from(search).cast()));
        let _loan = Loan(&self.core.search);
        run()
    }

    /// Calls the function that `prepare` pushes, with the arguments that it pushes next, and lets
    /// `read` look at the results.
    #[inline]
    pub fn call<T>(
        &self,
        prepare: impl FnOnce(&Call<H>) -> Answer,
        read: impl FnOnce(&Call<H>) -> Result<T, String>,
    ) -> Result<T, Crash> {
        let (core, state) = (&*self.core, self.core.runner.get());
        assert!(!core.in_call.replace(true), "an interpreter was called from inside itself");
        let frame = |count| Call { state, core, count, name: "" };
        // SAFETY: the runner is idle, and resuming it catches every error.
        let result = unsafe {
            ffi::lua_settop(state, 0);
            prepare(&frame(0)).map_err(Crash::from).and_then(|()| {
                let (arguments, mut results) = (ffi::lua_gettop(state) - 1, 0);
                assert!(arguments >= 0, "there is no function to call");
                core.first_pulse.set(None);
                let status = watchdog::watching::<H, _>(state, core.host.stall_message(), || {
                    core.heap.enforced.set(true);
                    let status =
                        ffi::lua_resume(state, std::ptr::null_mut(), arguments, &mut results);
                    core.heap.enforced.set(false);
                    status
                });
                if status != ffi::LUA_OK || core.interruption.borrow().is_some() {
                    return Err(self.examine(status));
                }
                Ok(read(&frame(results))?)
            })
        };
        core.in_call.set(false);
        result
    }

    #[cold]
    fn examine(&self, status: c_int) -> Crash {
        let state = self.core.runner.get();
        // SAFETY: a coroutine that failed keeps its frames, with its error on top.
        let crash = self.core.interruption.take().unwrap_or_else(|| unsafe {
            let error = || Value::at(state, ffi::lua_gettop(state));
            let message = match status {
                ffi::LUA_YIELD => "it yielded outside a coroutine".to_owned(),
                _ => match error() {
                    Value::Text(text) if text == OUT_OF_MEMORY.as_bytes() => {
                        format!("it used more than its {} MB of memory", self.core.heap.limit >> 20)
                    }
                    Value::Text(text) => {
                        String::from_utf8_lossy(&text[..text.len().min(1500)]).into()
                    }
                    other => format!("it called `error` with {other}"),
                },
            };
            Crash { message, frames: crash::frames(state) }
        });
        self.replace_runner();
        crash
    }

    fn replace_runner(&self) {
        // SAFETY: the main thread never runs, and its stack keeps the runner alive.
        unsafe {
            ffi::lua_settop(self.main, 0);
            self.core.runner.set(ffi::lua_newthread(self.main));
        }
    }
}

impl<H: Host> Drop for Vm<H> {
    fn drop(&mut self) {
        // SAFETY: no call is running, and the only finalizers are ours.
        unsafe { ffi::lua_close(self.main) }
    }
}
