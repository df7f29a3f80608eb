//! Sends what bots print, and what went wrong, to standard error.

use std::io::Write;

use noughts_core::text::{printable, printable_lines};
use noughts_core::{Listener, Notice, Publisher};

/// For front ends that have no pane for it.
pub struct ScriptOutput;

impl Listener for ScriptOutput {
    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        let line = match notice {
            Notice::Output { player, text } => {
                format!("[{}] {}", printable(player), printable_lines(text))
            }
            Notice::Failed(text) => format!("warning: {}", printable_lines(text)),
            _ => return,
        };
        let _ = writeln!(std::io::stderr(), "{line}");
    }
}
