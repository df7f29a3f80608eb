//! How many threads can run, a thread's own clock, and a way to interrupt it.

#[allow(deprecated)]
pub use crate::deprecated::on_poke;

/// Few programs use this signal, and by default it is ignored.
const INTERRUPT: libc::c_int = libc::SIGURG;

/// The CPU time of this thread, which other work does not change. A signal handler may call it.
pub fn cpu_seconds() -> f64 {
    // The same call in rustix sets itself up on first use, and crashes under valgrind.
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: the call only writes to `time`.
    unsafe { libc::clock_gettime(libc::CLOCK_THREAD_CPUTIME_ID, &mut time) };
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

/// Sets what a thread does when it is interrupted.
///
/// # Safety
/// `handler` does only what a signal handler may.
pub unsafe fn on_interrupt(handler: extern "C" fn(libc::c_int)) {
    // SAFETY: a zeroed action is valid, and the caller promises that the handler is safe.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        action.sa_sigaction = handler as libc::sighandler_t;
        action.sa_flags = libc::SA_RESTART;
        libc::sigaction(INTERRUPT, &action, std::ptr::null_mut());
    }
}

/// A thread that can be interrupted.
pub struct Thread(usize);

impl Thread {
    /// It also unblocks the signal, because some programs block all signals in their threads.
    pub fn current() -> Self {
        // SAFETY: the set is initialised before it is read.
        unsafe {
            let mut signals = std::mem::zeroed();
            libc::sigemptyset(&mut signals);
            libc::sigaddset(&mut signals, INTERRUPT);
            libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, std::ptr::null_mut());
            Self(libc::pthread_self() as usize)
        }
    }

    /// # Safety
    /// The thread has not ended.
    pub unsafe fn interrupt(&self) {
        // SAFETY: as the caller promises.
        unsafe { libc::pthread_kill(self.0 as libc::pthread_t, INTERRUPT) };
    }
}

/// How many threads can run at the same time.
pub fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}
