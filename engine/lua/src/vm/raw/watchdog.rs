//! Stops a script that runs too long, without slowing one that does not.
//!
//! A thread signals each busy interpreter 200 times a second. The signal handler sets a hook, and
//! the hook asks the host whether to stop, and removes itself. Lua allows a hook to be set from a
//! signal handler, but not from another thread.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;

use mlua::{Value, ffi};
use noughts_platform::thread::{Thread, cpu_seconds, on_interrupt};

use super::push::Top;
use super::{Call, Push, Vm};
use crate::vm::error::OUT_OF_MEMORY;
use crate::vm::{Answer, Host, Read, ScriptError};

const TICK: Duration = Duration::from_millis(5);
const IDLE_TICK: Duration = Duration::from_millis(100);
/// A stall is measured in signals that arrived and after which no hook ran, because a thread that
/// is suspended or waiting for a core receives none. These limits are about 3 s and 0.2 s. The
/// second is for rules that a bot has called, and is less than the time that a bot may be late.
const SIGNALS_TO_STALL: u32 = 600;
const SIGNALS_TO_STALL_NESTED: u32 = 36;

static THREADS: Mutex<Vec<Arc<Activity>>> = Mutex::new(Vec::new());
static ON_STALL: OnceLock<fn(&str) -> !> = OnceLock::new();

/// Sets what to do when a rules script is stuck inside one call to Lua's library, where no hook can
/// stop it. `handler` runs on another thread. Only the first handler that is set is used.
pub fn on_stalled_rules(handler: fn(message: &str) -> !) {
    ON_STALL.get_or_init(|| handler);
}

/// What the watchdog knows about a thread that runs Lua. Only that thread writes to it.
struct Activity {
    thread: Thread,
    /// How many calls are in progress: 2 while a bot calls the rules.
    depth: AtomicU32,
    /// Counts calls, so that a thread between two short calls does not look idle.
    calls: AtomicU32,
    unanswered: AtomicU32,
    /// For the innermost core.
    stall_message: Mutex<Option<Arc<str>>>,
}

/// Takes its thread off the watchdog's list before the thread ends.
struct Registration(Arc<Activity>);

/// A call in progress, for the signal handler.
struct Running {
    state: *mut ffi::lua_State,
    hook: ffi::lua_Hook,
    activity: *const Activity,
    outer: *mut Running,
}

thread_local! {
    static REGISTRATION: Registration = Registration::new();
    static INNERMOST: AtomicPtr<Running> = const { AtomicPtr::new(std::ptr::null_mut()) };
    /// Setting a hook visits every frame, which in deep recursion takes longer than a tick. So the
    /// script then runs several times as long before the next hook is set.
    static NO_HOOK_UNTIL: Cell<f64> = const { Cell::new(0.0) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts the thread that times scripts, unless it is running. Loading a script does that too, but
/// reports a failure as the script's own. So call this before loading a bot.
pub fn start_watchdog() -> std::io::Result<()> {
    static STARTED: Mutex<bool> = Mutex::new(false);
    let mut started = lock(&STARTED);
    if !*started {
        // SAFETY: the handler only reads a clock, uses its own thread's data and sets hooks.
        unsafe { on_interrupt(set_hooks) };
        std::thread::Builder::new().name("lua watchdog".into()).spawn(send_signals)?;
        *started = true;
    }
    Ok(())
}

impl Registration {
    fn new() -> Self {
        let activity = Arc::new(Activity {
            thread: Thread::current(),
            depth: AtomicU32::new(0),
            calls: AtomicU32::new(0),
            unanswered: AtomicU32::new(0),
            stall_message: Mutex::new(None),
        });
        lock(&THREADS).push(activity.clone());
        Self(activity)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&THREADS).retain(|activity| !Arc::ptr_eq(activity, &self.0));
    }
}

fn send_signals() {
    let mut calls_before = 0;
    loop {
        let (mut calls, mut busy, mut stalled) = (0u32, false, None);
        for activity in lock(&THREADS).iter() {
            calls = calls.wrapping_add(activity.calls.load(Relaxed));
            let limit = match activity.depth.load(Relaxed) {
                0 => continue,
                1 => SIGNALS_TO_STALL,
                _ => SIGNALS_TO_STALL_NESTED,
            };
            busy = true;
            // SAFETY: the list is locked, and a thread leaves it before it ends.
            unsafe { activity.thread.interrupt() };
            // The count is cleared before the message changes.
            let message = lock(&activity.stall_message);
            if activity.unanswered.load(Relaxed) >= limit {
                stalled = stalled.or(message.clone());
            }
        }
        if let (Some(message), Some(handler)) = (stalled, ON_STALL.get()) {
            handler(&message);
        }
        let active = std::mem::replace(&mut calls_before, calls) != calls || busy;
        std::thread::sleep(if active { TICK } else { IDLE_TICK });
    }
}

/// Watches `state` while `run` runs it. `run` must not unwind.
#[inline]
pub(super) fn watch<H: Host, T>(
    state: *mut ffi::lua_State,
    stall_message: Option<Arc<str>>,
    run: impl FnOnce() -> T,
) -> T {
    REGISTRATION.with(|Registration(activity)| {
        let publish = |innermost: *mut Running, depth, message| {
            INNERMOST.with(|slot| slot.store(innermost, Release));
            activity.unanswered.store(0, Relaxed);
            activity.depth.store(depth, Relaxed);
            std::mem::replace(&mut *lock(&activity.stall_message), message)
        };
        let (outer, depth) =
            (INNERMOST.with(|slot| slot.load(Relaxed)), activity.depth.load(Relaxed));
        let mut running =
            Running { state, hook: check::<H>, activity: Arc::as_ptr(activity), outer };
        activity.calls.store(activity.calls.load(Relaxed).wrapping_add(1), Relaxed);
        let outer_message = publish(&raw mut running, depth + 1, stall_message);
        let result = run();
        publish(outer, depth, outer_message);
        result
    })
}

extern "C" fn set_hooks(_: std::ffi::c_int) {
    let (began, mut next) = (cpu_seconds(), INNERMOST.with(|slot| slot.load(Acquire)));
    if next.is_null() || began < NO_HOOK_UNTIL.get() {
        return;
    }
    // SAFETY: each link lives in a frame of this thread that has not yet returned.
    unsafe {
        (*(*next).activity).unanswered.fetch_add(1, Relaxed);
        while let Some(running) = next.as_ref() {
            ffi::lua_sethook(running.state, Some(running.hook), ffi::LUA_MASKCOUNT, 1);
            next = running.outer;
        }
    }
    NO_HOOK_UNTIL.set(began + 5.0 * (cpu_seconds() - began));
}

impl<H: Host> Call<'_, H> {
    /// The signal handler cannot find a running coroutine, so each one gets a permanent hook. It
    /// first runs at once, because a script can also spend its time in many short coroutines.
    pub fn watch_coroutine(&self) -> Answer {
        let Value::Thread(coroutine) = self.arg(1).value() else { return Ok(()) };
        // SAFETY: the handle keeps the coroutine alive, and it belongs to a `Vm<H>`.
        unsafe { ffi::lua_sethook(coroutine.state(), Some(check::<H>), ffi::LUA_MASKCOUNT, 1) };
        Ok(())
    }

    fn reason_to_stop(&self) -> Option<String> {
        let nested = REGISTRATION.with(|Registration(activity)| {
            activity.unanswered.store(0, Relaxed);
            activity.depth.load(Relaxed) > 1
        });
        let now = cpu_seconds();
        let first = self.first_check.get().unwrap_or(now);
        self.first_check.set(Some(first));
        self.host.reason_to_stop(now - first, nested, self.search())
    }
}

unsafe extern "C-unwind" fn check<H: Host>(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: the hook is set only on threads of a `Vm<H>`, and runs inside `watch`, with room on
    // the stack. No value is left to drop when the error is raised.
    unsafe {
        let call = Call { state, vm: Vm::<H>::of(state), count: 0, name: "" };
        let runner = call.runner.borrow().state();
        let set_hook = |state, count| {
            ffi::lua_sethook(state, Some(check::<H>), ffi::LUA_MASKCOUNT, count);
        };
        call.heap.enforced.set(false);
        if call.stopped.borrow().is_none() {
            let signalled = ffi::lua_gethookmask(runner) != 0;
            if signalled {
                ffi::lua_sethook(runner, None, 0, 0);
            }
            let Some(message) = signalled.then(|| call.reason_to_stop()).flatten() else {
                if state != runner {
                    set_hook(state, 20_000);
                }
                return call.heap.enforced.set(true);
            };
            ffi::lua_pushthread(state);
            let top = ffi::lua_gettop(state);
            call.stopped.replace(Some(
                match (Call { count: top, ..call }).arg(top as usize).value() {
                    Value::Thread(thread) => ScriptError::new(message, &call.get_info, &thread),
                    _ => message.into(),
                },
            ));
        }
        // From now on the hook runs at every instruction, so that no `pcall` can go on.
        set_hook(state, 1);
        set_hook(runner, 1);
        OUT_OF_MEMORY.push(Top(state));
        call.heap.enforced.set(true);
        // Hooks stay off after an error in a hook, so an `xpcall` handler or a `__close` would run
        // with no limit. A yield runs neither of them, and a memory error runs no handler.
        if ffi::lua_isyieldable(state) == 0 {
            ffi::lua_error(state);
        }
        ffi::lua_yield(state, 0);
    }
}
