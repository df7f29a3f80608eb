//! Signals from the keyboard and the system.

use std::io;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGTSTP};
use signal_hook::iterator::Signals;
use signal_hook::{flag, low_level};

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Signal(i32);

impl Signal {
    pub const INTERRUPT: Self = Self(SIGINT);
    pub const SUSPEND: Self = Self(SIGTSTP);
    pub const CONTINUE: Self = Self(SIGCONT);

    /// Does what the system would have done, had nobody been listening.
    pub fn act_by_default(self) {
        let _ = low_level::emulate_default_handler(self.0);
    }
}

/// Calls `obey`, on a thread of its own, for each request to end, suspend or continue.
pub fn listen(obey: fn(Signal)) -> io::Result<()> {
    let mut signals = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT])?;
    let relay = move || signals.forever().map(Signal).for_each(obey);
    std::thread::Builder::new().name("signals".into()).spawn(relay).map(drop)
}

/// Stops the whole job, as the terminal would have done.
pub fn suspend() {
    if crate::terminal::is_in_foreground() == Some(true) {
        let _ = rustix::process::kill_current_process_group(rustix::process::Signal::TSTP);
    } else {
        let _ = low_level::raise(SIGTSTP);
    }
}

/// A flag that the first request to end sets. A second one ends the program at once.
pub fn watch_for_interrupt() -> Arc<AtomicBool> {
    let interrupted = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM] {
        // Without a handler the signal just ends the program.
        let _ = flag::register_conditional_default(signal, Arc::clone(&interrupted));
        let _ = flag::register(signal, Arc::clone(&interrupted));
    }
    interrupted
}

/// Makes a write past `ulimit -f` fail as on a full disk, where it would end the program.
pub fn survive_file_size_limit() {
    let _ = flag::register(signal_hook::consts::SIGXFSZ, Arc::default());
}
