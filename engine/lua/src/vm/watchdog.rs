//! Stops a script that runs too long, at no cost to one that does not.
//!
//! Any standing hook halves Lua's speed. So a thread signals each busy interpreter a few hundred
//! times a second, the handler sets a hook, and the hook asks the host and removes itself. Lua
//! allows a hook to be set from a signal handler, but not from another thread.

use std::cell::Cell;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicPtr, AtomicU32};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Duration;

use mlua::ffi;
use noughts_platform::thread::{Thread, cpu_seconds, on_poke};

use super::push::Top;
use super::{Core, Crash, Host, Pulse, Push, crash};

const TICK: Duration = Duration::from_millis(5);
const IDLE_TICK: Duration = Duration::from_millis(100);
/// A stall is measured in pokes that arrived and got no answer, since a thread that is suspended
/// or waiting for a core takes none. These are about 3 s and, to be within a bot's grace, 0.2 s.
const POKES_TO_STALL: u32 = 600;
const POKES_TO_STALL_NESTED: u32 = 36;

static THREADS: Mutex<Vec<Arc<Activity>>> = Mutex::new(Vec::new());
static ON_STALL: OnceLock<fn(&str) -> !> = OnceLock::new();

/// Sets the last resort for a rules script that is stuck inside one library call, where no hook
/// can reach it. `handler` runs on another thread. Only the first call counts.
pub fn on_stalled_rules(handler: fn(message: &str) -> !) {
    ON_STALL.get_or_init(|| handler);
}

/// What a thread that runs Lua shows to the watchdog. Only that thread writes to it.
struct Activity {
    thread: Thread,
    /// How many calls are in progress: a bot's may have one to the rules inside it.
    depth: AtomicU32,
    /// Counts calls, so that a thread which is between two short ones is not taken for idle.
    calls: AtomicU32,
    unanswered: AtomicU32,
    /// The innermost call's.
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
    /// script gets several times as long before the next.
    static RESTING_UNTIL: Cell<f64> = const { Cell::new(0.0) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registration {
    fn new() -> Self {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| {
            // SAFETY: the handler reads a clock and its own thread's data, and sets hooks, as Lua allows.
            unsafe { on_poke(set_hooks) };
            let spawned = std::thread::Builder::new().name("lua watchdog".into()).spawn(patrol);
            spawned.expect("the system has room for one more thread");
        });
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

fn patrol() {
    let mut calls_before = 0;
    loop {
        let (mut calls, mut busy, mut stalled) = (0u32, false, None);
        for activity in lock(&THREADS).iter() {
            calls = calls.wrapping_add(activity.calls.load(Relaxed));
            let patience = match activity.depth.load(Relaxed) {
                0 => continue,
                1 => POKES_TO_STALL,
                _ => POKES_TO_STALL_NESTED,
            };
            busy = true;
            // SAFETY: a thread stays on the list, which is locked, only while it lives.
            unsafe { activity.thread.poke() };
            // The count is cleared before the message changes.
            let message = lock(&activity.stall_message);
            if activity.unanswered.load(Relaxed) >= patience {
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
pub(super) fn watching<H: Host, T>(
    state: *mut ffi::lua_State,
    stall_message: Option<Arc<str>>,
    run: impl FnOnce() -> T,
) -> T {
    REGISTRATION.with(|Registration(activity)| {
        let show = |innermost: *mut Running, depth, message| {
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
        let outer_message = show(&raw mut running, depth + 1, stall_message);
        let result = run();
        show(outer, depth, outer_message);
        result
    })
}

extern "C" fn set_hooks(_: std::ffi::c_int) {
    let (began, mut next) = (cpu_seconds(), INNERMOST.with(|slot| slot.load(Acquire)));
    if next.is_null() || began < RESTING_UNTIL.get() {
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
    RESTING_UNTIL.set(began + 5.0 * (cpu_seconds() - began));
}

/// Makes a coroutine check the time for itself, since no signal can find it.
///
/// # Safety
/// `state` is a live thread of a `Vm<H>`.
pub(super) unsafe fn poll<H: Host>(state: *mut ffi::lua_State) {
    // SAFETY: as the caller promises.
    unsafe { ffi::lua_sethook(state, Some(check::<H>), ffi::LUA_MASKCOUNT, 20_000) }
}

unsafe extern "C-unwind" fn check<H: Host>(state: *mut ffi::lua_State, _: *mut ffi::lua_Debug) {
    // SAFETY: the hook is set only on threads of a `Vm<H>`, and runs inside `watching`. Nothing
    // that needs dropping is alive when the error is raised.
    unsafe {
        let core = Core::<H>::of(state);
        let nested = REGISTRATION.with(|Registration(activity)| {
            activity.unanswered.store(0, Relaxed);
            activity.depth.load(Relaxed) > 1
        });
        if core.interruption.borrow().is_none() {
            let now = cpu_seconds();
            let first = core.first_pulse.get().unwrap_or(now);
            core.first_pulse.set(Some(first));
            let pulse = Pulse { spent: now - first, nested, search: core.search() };
            let Some(message) = core.host.overdue(&pulse) else {
                if state == core.runner.get() {
                    ffi::lua_sethook(state, None, 0, 0);
                }
                return;
            };
            core.interruption.replace(Some(Crash { message, frames: crash::frames(state) }));
        }
        // Failing at every instruction gets out of any `pcall`.
        ffi::lua_sethook(state, Some(check::<H>), ffi::LUA_MASKCOUNT, 1);
        false.push(Top(state));
        ffi::lua_error(state)
    }
}
