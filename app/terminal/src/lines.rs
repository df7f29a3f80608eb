//! Standard input and output, a line at a time.

use std::io::{self, BufReader, ErrorKind, IsTerminal, Stdin, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{Receiver, Sender, channel};

use noughts_core::encoding::{self, LineReader, MAX_TYPED_BYTES};
use noughts_core::{Command, Error, Event, Publisher};
use parking_lot::Mutex;

use crate::editor;

/// Piped input is refused after this many lines in a row that do not change the game. It is more
/// than any board has cells, so that a program may try each.
const MAX_UNUSED_LINES: usize = 20_000;
static UNUSED_LINES: AtomicUsize = AtomicUsize::new(0);

/// Trimmed text or, if there is none, what to send instead: `Unreadable` for a bad line, `Abort` if
/// the whole input is refused, and `Quit` at its end.
pub(crate) type Line = Result<String, Command>;

/// With line editing, if a person is typing.
pub(crate) fn read_edited_line() -> Line {
    editor::read_line().unwrap_or_else(read_line)
}

pub(crate) fn read_line() -> Line {
    // The menu and the game share it, since it holds what was read ahead.
    static INPUT: LazyLock<Mutex<LineReader<BufReader<Stdin>>>> =
        LazyLock::new(|| LineReader::new(BufReader::new(io::stdin()), MAX_TYPED_BYTES).into());
    let is_past_limit = UNUSED_LINES.fetch_add(1, Relaxed) >= MAX_UNUSED_LINES;
    Err(match INPUT.lock().read() {
        Err(error) if error.kind() == ErrorKind::InvalidData => {
            Command::Abort(Error::bad_input(error.to_string()))
        }
        // A terminal that was closed gives an error.
        Ok(encoding::Line::End) | Err(_) => Command::Quit,
        _ if is_past_limit && !io::stdin().is_terminal() => {
            Command::Abort(Error::bad_input(format!(
                "the input had {MAX_UNUSED_LINES} lines in a row with no legal move; check what is piped in"
            )))
        }
        Ok(encoding::Line::Text(text)) if text.contains('\0') => {
            Command::Unreadable("that line is not UTF-8 text; send UTF-8, not UTF-16".to_owned())
        }
        Ok(encoding::Line::Text(text)) => return Ok(text.trim().to_owned()),
        Ok(encoding::Line::TooLong(_)) => Command::Unreadable(format!(
            "that line is past the limit of {} KiB",
            MAX_TYPED_BYTES >> 10
        )),
    })
}

/// Call it for each event, so that only lines which change nothing count towards the limit.
pub(crate) fn note_progress(event: &Event) {
    if !matches!(event, Event::Rejected { .. }) {
        UNUSED_LINES.store(0, Relaxed);
    }
}

/// Reads a line only when asked to, so that a piped game is repeatable, and never on the bus's thread.
pub(crate) struct InputThread {
    requests: Sender<()>,
    lines: Receiver<Line>,
    pending: bool,
}

impl InputThread {
    pub(crate) fn new(bus: Publisher, read_line: fn() -> Line) -> io::Result<Self> {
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

    /// As [`InputThread::request`], after a question.
    pub(crate) fn ask(&mut self, question: &str, bus: &Publisher) {
        quit_if_failed(if self.pending { write(question) } else { write_question(question) }, bus);
        self.request();
    }

    pub(crate) fn take(&mut self) -> Option<Line> {
        self.lines.try_recv().ok().inspect(|_| self.pending = false)
    }
}

impl Drop for InputThread {
    fn drop(&mut self) {
        editor::abandon_line();
    }
}

pub(crate) fn write(text: &str) -> io::Result<()> {
    editor::note_output(text);
    let mut output = io::stdout().lock();
    output.write_all(text.as_bytes()).and_then(|()| output.flush())
}

/// For a question that [`read_edited_line`] is about to answer. The editor shows its last line,
/// once it has the keyboard: a key typed before that would be edited by the terminal instead.
pub(crate) fn write_question(text: &str) -> io::Result<()> {
    let last_line = text.rfind('\n').map_or(0, |at| at + 1);
    let (above, prompt) =
        text.split_at(if crate::tui::is_capable() { last_line } else { text.len() });
    write(above).map(|()| editor::note_output(prompt))
}

pub(crate) fn write_or_quit(text: &str, bus: &Publisher) {
    quit_if_failed(write(text), bus);
}

/// The game stops if its output is closed.
fn quit_if_failed(written: io::Result<()>, bus: &Publisher) {
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == ErrorKind::BrokenPipe => bus.command(Command::Quit),
        Err(error) => {
            let error = Error::system(format!("the output could not be written: {error}"));
            bus.command(Command::Abort(error));
        }
    }
}

pub(crate) fn failure(error: io::Error) -> Error {
    Error::system(format!("the terminal or the output failed: {error}"))
}
