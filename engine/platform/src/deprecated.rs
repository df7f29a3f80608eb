//! Earlier names of items that were only renamed.

use crate::thread::{Thread, on_interrupt};

/// # Safety
/// As for [`on_interrupt`].
#[deprecated(note = "renamed to `on_interrupt`")]
pub unsafe fn on_poke(handler: extern "C" fn(libc::c_int)) {
    // SAFETY: as the caller promises.
    unsafe { on_interrupt(handler) }
}

impl Thread {
    /// # Safety
    /// As for [`Thread::interrupt`].
    #[deprecated(note = "renamed to `interrupt`")]
    pub unsafe fn poke(&self) {
        // SAFETY: as the caller promises.
        unsafe { self.interrupt() }
    }
}
