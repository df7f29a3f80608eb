//! The manager's lines, read ahead so that `END` is seen while a bot thinks.

use std::io::{self, ErrorKind};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use noughts_core::BotObserver;
use noughts_core::encoding::{Line, LineReader};
use noughts_sdk::MAX_CELLS;
use parking_lot::Mutex;

use crate::output;

/// The rest of a longer line is dropped.
const MAX_LINE_BYTES: usize = 4096;
/// The protocol allows a second after `END`. A move that comes within most of it is still sent,
/// so that a list of commands can be piped in.
const TIME_AFTER_END: Duration = Duration::from_millis(700);
/// A manager that understands an error sends its next command within this time.
const TIME_AFTER_ERROR: Duration = Duration::from_secs(1);

pub struct Inbox {
    lines: Mutex<Lines>,
    reader: JoinHandle<io::Result<()>>,
}

struct Lines {
    unread: Receiver<String>,
    /// With the moment when it was first looked at.
    peeked: Option<(String, Instant)>,
}

impl Inbox {
    pub fn open() -> io::Result<Self> {
        let (sender, unread) = sync_channel(64);
        let read = move || {
            let mut lines = LineReader::new(io::stdin().lock(), MAX_LINE_BYTES);
            loop {
                let line = match lines.read() {
                    Ok(Line::Text(line) | Line::TooLong(line)) => line.trim().to_owned(),
                    Err(error) if error.kind() == ErrorKind::InvalidData => return Err(error),
                    Ok(Line::End) | Err(_) => return Ok(()),
                };
                if !line.is_empty() && sender.send(line).is_err() {
                    return Ok(());
                }
            }
        };
        let reader = std::thread::Builder::new().name("input".into()).spawn(read)?;
        Ok(Self { lines: Mutex::new(Lines { unread, peeked: None }), reader })
    }

    /// Call it when [`Inbox::next`] has no more. An error says why the input was refused.
    pub fn close(self) -> io::Result<()> {
        self.reader.join().unwrap_or(Ok(()))
    }

    /// Trimmed, and never empty.
    pub fn next(&self) -> Option<String> {
        let mut lines = self.lines.lock();
        lines.peeked.take().map(|(line, _)| line).or_else(|| lines.unread.recv().ok())
    }

    /// The lines before `DONE`, or `None` if the session ends first.
    pub fn until_done(&self) -> Option<Vec<String>> {
        let mut block = Vec::new();
        loop {
            match self.next()? {
                line if line.eq_ignore_ascii_case("DONE") => return Some(block),
                line if is_end(&line) => {
                    self.lines.lock().peeked = Some((line, Instant::now()));
                    return None;
                }
                // More than this cannot be on any board, and will be refused.
                line => block.extend((block.len() <= MAX_CELLS).then_some(line)),
            }
        }
    }

    /// Waits for the next line, and says whether the manager sent none and kept its pipe open.
    pub fn stays_silent(&self) -> bool {
        let mut lines = self.lines.lock();
        if lines.peeked.is_none() {
            match lines.unread.recv_timeout(TIME_AFTER_ERROR) {
                Ok(line) => lines.peeked = Some((line, Instant::now())),
                Err(error) => return error == RecvTimeoutError::Timeout,
            }
        }
        false
    }

    /// Whether the next command is `END`, and has waited for [`TIME_AFTER_END`].
    pub fn is_ending(&self) -> bool {
        let mut lines = self.lines.lock();
        if lines.peeked.is_none() {
            lines.peeked = lines.unread.try_recv().ok().map(|line| (line, Instant::now()));
        }
        matches!(&lines.peeked, Some((line, seen)) if is_end(line) && seen.elapsed() > TIME_AFTER_END)
    }
}

impl BotObserver for Inbox {
    fn cancelled(&self) -> bool {
        self.is_ending()
    }

    fn print(&self, text: &str) {
        tell_manager(text);
    }
}

pub fn is_end(line: &str) -> bool {
    line.eq_ignore_ascii_case("END")
}

/// Sends each line as a `MESSAGE`, so that none is taken for an answer.
pub fn tell_manager(text: &str) {
    for line in text.lines() {
        // If the output has failed, the next answer reports it.
        let _ = output::print(&format!("MESSAGE {line}"));
    }
}
