//! The manager's lines, read ahead so that `END` is seen while a bot thinks.

use std::io::{self, Read};
use std::sync::mpsc::{Receiver, sync_channel};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use noughts_core::BotObserver;
use noughts_sdk::MAX_CELLS;

use crate::output;

/// The rest of a longer line is dropped.
const LONGEST_LINE: usize = 4096;
/// The protocol allows a second after `END`. A move that comes within most of it is still sent,
/// for the sake of a list of commands on a pipe.
const TIME_AFTER_END: Duration = Duration::from_millis(700);

pub struct Inbox(Mutex<Lines>);

struct Lines {
    unread: Receiver<String>,
    /// With the moment when it was first looked at.
    peeked: Option<(String, Instant)>,
}

impl Inbox {
    pub fn open() -> io::Result<Self> {
        let (sender, unread) = sync_channel(64);
        let read = move || {
            let mut line = Vec::new();
            for byte in io::stdin().lock().bytes().map_while(Result::ok).chain([b'\n']) {
                if !matches!(byte, b'\n' | b'\r') {
                    line.extend((line.len() < LONGEST_LINE).then_some(byte));
                    continue;
                }
                let text =
                    String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim().to_owned();
                line.clear();
                if !text.is_empty() && sender.send(text).is_err() {
                    return;
                }
            }
        };
        std::thread::Builder::new().name("input".into()).spawn(read)?;
        Ok(Self(Mutex::new(Lines { unread, peeked: None })))
    }

    /// Trimmed, and never empty.
    pub fn next(&self) -> Option<String> {
        let mut lines = self.lines();
        lines.peeked.take().map(|(line, _)| line).or_else(|| lines.unread.recv().ok())
    }

    /// The lines before `DONE`, or `None` if the session ends first.
    pub fn until_done(&self) -> Option<Vec<String>> {
        let mut block = Vec::new();
        loop {
            match self.next()? {
                line if line.eq_ignore_ascii_case("DONE") => return Some(block),
                line if is_end(&line) => {
                    self.lines().peeked = Some((line, Instant::now()));
                    return None;
                }
                // More than this cannot be on any board, and will be refused.
                line => block.extend((block.len() <= MAX_CELLS).then_some(line)),
            }
        }
    }

    /// Whether the next command is `END`, and its time has come.
    pub fn is_ending(&self) -> bool {
        let mut lines = self.lines();
        if lines.peeked.is_none() {
            lines.peeked = lines.unread.try_recv().ok().map(|line| (line, Instant::now()));
        }
        lines
            .peeked
            .as_ref()
            .is_some_and(|(line, seen)| is_end(line) && seen.elapsed() > TIME_AFTER_END)
    }

    fn lines(&self) -> MutexGuard<'_, Lines> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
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

/// Each line as a `MESSAGE`, so that none can pass for an answer.
pub fn tell_manager(text: &str) {
    for line in text.lines() {
        // If the output has failed, the next answer reports it.
        let _ = output::print(&format!("MESSAGE {line}"));
    }
}
