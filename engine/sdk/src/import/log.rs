//! A library has its own copy of every global, so it logs through a callback from the host.

use std::ffi::c_char;
use std::sync::OnceLock;

use crate::{abi, ffi};

static SINK: OnceLock<fn(&str)> = OnceLock::new();

/// For a host: where the plugins that it loads log to. Only the first call counts.
pub fn set_logger(sink: fn(&str)) {
    SINK.get_or_init(|| sink);
}

pub(super) unsafe extern "C" fn log(text: *const c_char) {
    if let Some(sink) = SINK.get() {
        // SAFETY: the ABI passes a C string that is valid during the call.
        sink(&unsafe { ffi::text(text) });
    }
}

/// Writes to the host's log, which `-v` shows. It may be kept, and used from any thread.
#[derive(Clone, Copy)]
pub struct Logger(pub(crate) Option<abi::Log>);

impl Logger {
    /// Writes one line.
    pub fn log(self, text: &str) {
        if let Some(log) = self.0 {
            // SAFETY: the ABI keeps this callback valid for the life of the process.
            unsafe { log(ffi::c_string(text).as_ptr()) }
        }
    }
}
