//! Stops a script that runs too long, at no cost to one that does not.
//!
//! Any standing hook halves Lua's speed. So a thread signals each busy interpreter a few hundred
//! times a second, the handler sets a hook, and the hook asks the host and removes itself. Lua
//! allows a hook to be set from a signal handler, but not from another thread.

use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, Once, OnceLock, PoisonError};
use std::time::Duration;

use mlua::ffi;

use super::push::Top;
use super::{Core, Crash, Host, Pulse, Push, crash};

const TICK: Duration = Duration::from_millis(5);
const IDLE_TICK: Duration = Duration::from_millis(100);
/// Ticks are counted, not timed, so that a suspended program has not stalled.
const TICKS_TO_STALL: u32 = 600;

static THREADS: Mutex<Vec<Sighting>> = Mutex::new(Vec::new());
static ON_STALL: OnceLock<fn(&str) -> !> = OnceLock::new();

/// Sets the last resort for a rules script that is stuck inside one library call, where no hook
/// can reach it. `handler` runs on another thread. Only the first call counts.
pub fn on_stalled_rules(handler: fn(message: &str) -> !) {
    ON_STALL.get_or_init(|| handler);
}

/// What a thread that runs Lua shows to the watchdog.
struct Activity {
    thread: platform::Thread,
    busy: AtomicBool,
    /// Changes with every sign of life.
    progress: AtomicU64,
    stall_message: Mutex<Option<Arc<str>>>,
}

struct Sighting {
    activity: Arc<Activity>,
    progress: u64,
    still_ticks: u32,
}

/// Takes its thread off the watchdog's list before the thread ends.
struct Registration(Arc<Activity>);

/// A call in progress. A bot's call may have one to the rules inside it.
struct Running {
    state: *mut ffi::lua_State,
    hook: ffi::lua_Hook,
    outer: *mut Running,
}

thread_local! {
    static REGISTRATION: Registration = Registration::new();
    static INNERMOST: AtomicPtr<Running> = const { AtomicPtr::new(std::ptr::null_mut()) };
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Registration {
    fn new() -> Self {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| {
            platform::handle_pokes();
            let spawned = std::thread::Builder::new().name("lua watchdog".into()).spawn(patrol);
            spawned.expect("the system has room for one more thread");
        });
        let activity = Arc::new(Activity {
            thread: platform::this_thread(),
            busy: AtomicBool::new(false),
            progress: AtomicU64::new(0),
            stall_message: Mutex::new(None),
        });
        lock(&THREADS).push(Sighting { activity: activity.clone(), progress: 0, still_ticks: 0 });
        Self(activity)
    }
}

impl Drop for Registration {
    fn drop(&mut self) {
        lock(&THREADS).retain(|sighting| !Arc::ptr_eq(&sighting.activity, &self.0));
    }
}

impl Activity {
    #[inline]
    fn advance(&self) {
        self.progress.store(self.progress.load(Ordering::Relaxed) + 1, Ordering::Relaxed);
    }
}

fn patrol() {
    loop {
        let (mut idle, mut stalled) = (true, None);
        for Sighting { activity, progress, still_ticks } in lock(&THREADS).iter_mut() {
            let busy = activity.busy.load(Ordering::Relaxed);
            let before = std::mem::replace(progress, activity.progress.load(Ordering::Relaxed));
            *still_ticks = if busy && before == *progress { *still_ticks + 1 } else { 0 };
            idle &= !busy && before == *progress;
            if busy {
                // SAFETY: a thread stays on the list, which is locked, only while it lives.
                unsafe { platform::poke(activity.thread) };
            }
            if *still_ticks >= TICKS_TO_STALL {
                stalled = stalled.or(lock(&activity.stall_message).clone());
            }
        }
        if let (Some(message), Some(handler)) = (stalled, ON_STALL.get()) {
            handler(&message);
        }
        std::thread::sleep(if idle { IDLE_TICK } else { TICK });
    }
}

/// Watches `state` while `run` runs it. `run` must not unwind.
#[inline]
pub(super) fn watching<H: Host, T>(
    state: *mut ffi::lua_State,
    stall_message: Option<Arc<str>>,
    run: impl FnOnce() -> T,
) -> T {
    let outer = INNERMOST.with(|innermost| innermost.load(Ordering::Relaxed));
    let mut running = Running { state, hook: check::<H>, outer };
    let show = |innermost: *mut Running, message| {
        INNERMOST.with(|slot| slot.store(innermost, Ordering::Release));
        REGISTRATION.with(|Registration(activity)| {
            activity.advance();
            activity.busy.store(!innermost.is_null(), Ordering::Relaxed);
            std::mem::replace(&mut *lock(&activity.stall_message), message)
        })
    };
    let outer_message = show(&raw mut running, stall_message);
    let result = run();
    show(outer, outer_message);
    result
}

/// Makes `state` check the time for itself, where no signal can make it.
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
        REGISTRATION.with(|Registration(activity)| activity.advance());
        if core.interruption.borrow().is_none() {
            let now = cpu_seconds();
            let first = core.first_pulse.get().unwrap_or(now);
            core.first_pulse.set(Some(first));
            let running = INNERMOST.with(|innermost| innermost.load(Ordering::Relaxed));
            let nested = running.as_ref().is_some_and(|running| !running.outer.is_null());
            let pulse = Pulse { spent: now - first, nested, search: core.search() };
            let Some(message) = core.host.overdue(&pulse) else {
                if cfg!(unix) && state == core.runner.get() {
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

pub use platform::cpu_seconds;

#[cfg(unix)]
mod platform {
    use super::{INNERMOST, Ordering, ffi};

    /// Nothing else uses it, and by default it is ignored.
    const POKE: libc::c_int = libc::SIGURG;

    #[derive(Clone, Copy)]
    pub struct Thread(usize);

    pub fn this_thread() -> Thread {
        // SAFETY: it has no preconditions.
        Thread(unsafe { libc::pthread_self() } as usize)
    }

    /// # Safety
    /// The thread is alive.
    pub unsafe fn poke(thread: Thread) {
        // SAFETY: as the caller promises.
        unsafe { libc::pthread_kill(thread.0 as libc::pthread_t, POKE) };
    }

    pub fn handle_pokes() {
        // SAFETY: a zeroed action is valid, and the handler does only what a handler may.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = set_hooks as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_RESTART;
            libc::sigaction(POKE, &action, std::ptr::null_mut());
        }
    }

    thread_local! {
        /// Setting a hook visits every frame, which in deep recursion takes longer than a tick. So
        /// the script gets several times as long before the next.
        static RESTING_UNTIL: std::cell::Cell<f64> = const { std::cell::Cell::new(0.0) };
    }

    extern "C" fn set_hooks(_: libc::c_int) {
        let began = cpu_seconds();
        if began < RESTING_UNTIL.get() {
            return;
        }
        let mut next = INNERMOST.with(|innermost| innermost.load(Ordering::Acquire));
        // SAFETY: each link lives in a frame of this thread that has not yet returned.
        unsafe {
            while let Some(running) = next.as_ref() {
                ffi::lua_sethook(running.state, Some(running.hook), ffi::LUA_MASKCOUNT, 1);
                next = running.outer;
            }
        }
        RESTING_UNTIL.set(began + 5.0 * (cpu_seconds() - began));
    }

    /// Of this thread, so that a busy machine makes no script late.
    pub fn cpu_seconds() -> f64 {
        // SAFETY: a zeroed time is valid, and the call only writes to it.
        let time = unsafe {
            let mut time: libc::timespec = std::mem::zeroed();
            libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time);
            time
        };
        time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
    }
}

/// With no signals, every interpreter polls.
#[cfg(not(unix))]
mod platform {
    #[derive(Clone, Copy)]
    pub struct Thread;

    pub fn this_thread() -> Thread {
        Thread
    }

    pub unsafe fn poke(_: Thread) {}

    pub fn handle_pokes() {}

    pub fn cpu_seconds() -> f64 {
        static START: std::sync::OnceLock<std::time::Instant> = std::sync::OnceLock::new();
        START.get_or_init(std::time::Instant::now).elapsed().as_secs_f64()
    }
}
