//! How many threads can run, a thread's own clock, and a way to interrupt it.

/// Nothing else uses it, and by default it is ignored.
const POKE: libc::c_int = libc::SIGURG;

/// Of this thread, so a busy machine does not change it. A handler of pokes may call it.
pub fn cpu_seconds() -> f64 {
    // The same call in rustix sets itself up on first use, and crashes under valgrind.
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes the local that it is lent.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// Sets what a thread does when it is poked.
///
/// # Safety
/// `handler` does only what a signal handler may.
pub unsafe fn on_poke(handler: extern "C" fn(libc::c_int)) {
    // SAFETY: a zeroed action is valid, and the caller vouches for the handler.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as libc::sighandler_t;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(POKE, &action, std::ptr::null_mut());
    }
}

pub struct Thread(usize);

impl Thread {
    pub fn current() -> Self {
        // SAFETY: it has no preconditions.
        Self(unsafe { libc::pthread_self() } as usize)
    }

    /// # Safety
    /// The thread has not ended.
    pub unsafe fn poke(&self) {
        // SAFETY: as the caller promises.
        unsafe { libc::pthread_kill(self.0 as libc::pthread_t, POKE) };
    }
}

pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
