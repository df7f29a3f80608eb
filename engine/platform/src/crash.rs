//! A last message, for a program that native code has crashed.

use std::sync::OnceLock;

use rustix::stdio::{stderr, stdout};
use rustix::termios::{self, OptionalActions, Termios};

/// Turns bracketed paste and the mouse off, leaves the full screen, and brings back wrapping and the cursor.
const LEAVE_SCREEN: &[u8] =
    b"\x1b[?2004l\x1b[?1006l\x1b[?1015l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[0m\x1b[?7h\x1b[?1049l\x1b[?25h";

static ON_CRASH: OnceLock<(String, Option<Termios>)> = OnceLock::new();

/// From now on, a crash puts the terminal back as it is now, and prints `message`.
pub fn announce_with(message: String) {
    ON_CRASH.get_or_init(|| (message + "\n", termios::tcgetattr(stdout()).ok()));
    for signal in [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGFPE, libc::SIGABRT] {
        // SAFETY: a zeroed action is valid, and the handler makes only system calls.
        unsafe {
            let mut action: libc::sigaction = std::mem::zeroed();
            action.sa_sigaction = announce as *const () as libc::sighandler_t;
            action.sa_flags = libc::SA_RESETHAND | libc::SA_ONSTACK;
            libc::sigaction(signal, &action, std::ptr::null_mut());
        }
    }
}

extern "C" fn announce(signal: libc::c_int) {
    if let Some((message, modes)) = ON_CRASH.get() {
        if let (Some(before), Ok(now)) = (modes, termios::tcgetattr(stdout()))
            && before.local_modes != now.local_modes
        {
            let _ = rustix::io::write(stdout(), LEAVE_SCREEN);
            let _ = termios::tcsetattr(stdout(), OptionalActions::Now, before);
        }
        let _ = rustix::io::write(stderr(), message.as_bytes());
    }
    let _ = signal_hook::low_level::raise(signal);
}
