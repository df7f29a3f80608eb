//! Standard input and output, a line at a time.

use std::io::{self, BufRead, ErrorKind, Read, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use noughts_core::{Command, Publisher};

const MAX_LINE_BYTES: u64 = 64 << 10;

pub(crate) enum Line {
    /// Trimmed.
    Text(String),
    /// Why it was refused.
    Refused(String),
    End,
}

pub(crate) fn read_line() -> Line {
    // A line is refused as soon as it is too long, and its rest is passed over on the next call.
    static IN_LONG_LINE: AtomicBool = AtomicBool::new(false);
    let (mut input, mut bytes) = (io::stdin().lock(), Vec::new());
    if IN_LONG_LINE.swap(false, Ordering::Relaxed) && input.skip_until(b'\n').is_err() {
        return Line::End;
    }
    match input.take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut bytes) {
        Ok(0) | Err(_) => Line::End,
        Ok(count) if count as u64 > MAX_LINE_BYTES && !bytes.ends_with(b"\n") => {
            IN_LONG_LINE.store(true, Ordering::Relaxed);
            Line::Refused(format!("that line is past the limit of {} KiB", MAX_LINE_BYTES >> 10))
        }
        Ok(_) if bytes.contains(&0) => {
            Line::Refused("that line is not UTF-8 text; send UTF-8, not UTF-16".to_owned())
        }
        Ok(_) => Line::Text(
            String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').trim().to_owned(),
        ),
    }
}

/// Reads a line only when asked to, so that a piped game is repeatable, and never on the bus's thread.
pub(crate) struct LineReader {
    requests: Sender<()>,
    lines: Receiver<Line>,
    pending: bool,
}

impl LineReader {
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

/// With nobody left to show the game to, it stops.
pub(crate) fn write_or_quit(text: &str, bus: &Publisher) {
    match write(text) {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => bus.command(Command::Quit),
        Err(error) => bus.command(Command::Abort(noughts_core::Error::system(format!(
            "the output could not be written: {error}"
        )))),
    }
}
