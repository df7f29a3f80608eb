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

use crate::{Fault, FaultKind, Result};

/// The rules handed back something that cannot be right.
#[cold]
fn broken(what: impl std::fmt::Display) -> Fault {
    Fault::new(FaultKind::Rules, format!("the rules {what}"))
}

fn required<F>(function: Option<F>, name: &str) -> Result<F> {
    function.ok_or_else(|| Fault::failed(format!("the plugin has no `{name}` function")))
}
