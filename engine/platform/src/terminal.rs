//! The terminal on standard output.

use std::io;

use rustix::{process, termios};

/// Columns and rows, either of which may be 0. An error means that the terminal has gone.
pub fn size() -> io::Result<(u16, u16)> {
    let size = termios::tcgetwinsize(io::stdout())?;
    Ok((size.ws_col, size.ws_row))
}

/// `None` if it is not the terminal that controls this process.
pub fn is_in_foreground() -> Option<bool> {
    termios::tcgetpgrp(io::stdout()).ok().map(|group| group == process::getpgrp())
}

/// How the terminal on standard input treats keys.
pub struct Modes(termios::Termios);

impl Modes {
    pub fn now() -> io::Result<Self> {
        Ok(Self(termios::tcgetattr(io::stdin())?))
    }

    /// A terminal that was closed needs no restoring.
    pub fn restore(&self) {
        let _ = termios::tcsetattr(io::stdin(), termios::OptionalActions::Now, &self.0);
    }
}
