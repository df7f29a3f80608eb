//! Shared libraries.

use std::path::Path;

use libloading::os::unix::{Library, RTLD_LOCAL, RTLD_NOW};

/// Binding at once turns a missing function into a message now, not a crash in mid-game.
///
/// # Safety
/// It runs the library's own code.
pub unsafe fn open(file: &Path) -> Result<libloading::Library, libloading::Error> {
    // SAFETY: as the caller promises.
    unsafe { Library::open(Some(file), RTLD_NOW | RTLD_LOCAL) }.map(Into::into)
}
