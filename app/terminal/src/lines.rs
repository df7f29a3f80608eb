//! Standard input and output, a line at a time.

use std::io::{self, BufReader, ErrorKind, Stdin, Write};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{LazyLock, Mutex, PoisonError};

use noughts_core::encoding::{self, LineReader, MAX_TYPED_BYTES};
use noughts_core::{Command, Error, Publisher};

pub(crate) enum Line {
    /// Trimmed.
    Text(String),
    /// Why this line was refused. More may follow.
    Refused(String),
    /// Why the whole input was refused.
    Failed(String),
    End,
}

pub(crate) fn read_line() -> Line {
    // The menu and the game share it, since it holds what was read ahead.
    static INPUT: LazyLock<Mutex<LineReader<BufReader<Stdin>>>> =
        LazyLock::new(|| LineReader::new(BufReader::new(io::stdin()), MAX_TYPED_BYTES).into());
    match INPUT.lock().unwrap_or_else(PoisonError::into_inner).read() {
        Ok(encoding::Line::Text(text)) if text.contains('\0') => {
            Line::Refused("that line is not UTF-8 text; send UTF-8, not UTF-16".to_owned())
        }
        Ok(encoding::Line::Text(text)) => Line::Text(text.trim().to_owned()),
        Ok(encoding::Line::TooLong(_)) => {
            Line::Refused(format!("that line is past the limit of {} KiB", MAX_TYPED_BYTES >> 10))
        }
        Err(error) if error.kind() == ErrorKind::InvalidData => Line::Failed(error.to_string()),
        // A terminal that was closed gives an error.
        Ok(encoding::Line::End) | Err(_) => Line::End,
    }
}

/// Reads a line only when asked to, so that a piped game is repeatable, and never on the bus's thread.
pub(crate) struct InputThread {
    requests: Sender<()>,
    lines: Receiver<Line>,
    pending: bool,
}

impl InputThread {
    pub(crate) fn new(bus: Publisher) -> io::Result<Self> {
        let ((requests, wanted), (deliver, lines)) = (channel(), channel());
        std::thread::Builder::new().name("input".into()).spawn(move || {
            while wanted.recv().is_ok() && deliver.send(read_line()).is_ok() {
                bus.wake();
            }
        })?;
        Ok(Self { requests, lines, pending: false })
    }

    pub(crate) fn request(&mut self) {
        if !std::mem::replace(&mut self.pending, true) {
            let _ = self.requests.send(());
        }
    }

    pub(crate) fn take(&mut self) -> Option<Line> {
        self.lines.try_recv().ok().inspect(|_| self.pending = false)
    }
}

pub(crate) fn write(text: &str) -> io::Result<()> {
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes()).and_then(|()| output.flush())
}

/// The game stops if its output is closed.
pub(crate) fn write_or_quit(text: &str, bus: &Publisher) {
    match write(text) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => bus.command(Command::Quit),
        Err(error) => bus.command(Command::Abort(Error::system(format!(
            "the output could not be written: {error}"
        )))),
    }
}

pub(crate) fn failure(error: io::Error) -> Error {
    Error::system(format!("the terminal or the output failed: {error}"))
}
