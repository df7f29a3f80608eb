//! The caller's side of the boundary: the C ABI turned into safe handles that check its answers.

mod context;
mod extensions;
mod game;
mod log;
mod plugin;
mod thinker;

pub use context::Context;
pub use game::{CellFinder, Game};
pub use log::{Logger, set_logger};
pub use plugin::Plugin;
pub use thinker::Thinker;

use std::ffi::{CStr, c_void};

use crate::{Fault, FaultKind, Result, abi, ffi};

/// The rules handed back something that cannot be right.
#[cold]
fn broken(what: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Rules, format!("the rules {what}"))
}

fn required<F>(function: Option<F>, name: &str) -> Result<F> {
    function.ok_or_else(|| Fault::failed(format!("the plugin has no `{name}` function")))
}

/// # Safety
/// `object` is alive and goes with `find`, and `T` is the struct of the extension `name`.
unsafe fn extension<T: Copy>(
    find: Option<abi::Extension>,
    object: *mut c_void,
    name: &CStr,
) -> Result<Option<T>> {
    let Some(find) = find else { return Ok(None) };
    let mut fault = abi::Fault::EMPTY;
    // SAFETY: as the caller promises.
    match unsafe { ffi::read_sized(find(object, name.as_ptr(), &mut fault).cast()) } {
        None if fault.message[0] != 0 => Err(fault.take("extension")),
        found => Ok(found),
    }
}
