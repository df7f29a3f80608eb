//! A child process that talks in lines, and cannot make us wait past a deadline.

use std::collections::VecDeque;
use std::io::{self, BufReader, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use noughts_core::encoding::{Line, LineReader};
use noughts_core::{BotObserver, Budget, Error, NoObserver};
use noughts_platform::clock::running_time;
use noughts_platform::{pipes, process};

use crate::{Timer, Timing};

const MAX_LINE_BYTES: usize = 1 << 20;
/// What one move may print. The rest is dropped.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
/// What a message about a crash quotes.
const LAST_OUTPUT_BYTES: usize = 2000;
/// Read at a time, so that endless output cannot hide a deadline.
const MAX_LINES: usize = 1000;
/// How often a wait looks at the clock and at whether its answer is still wanted.
const POLL: Duration = Duration::from_millis(10);
/// For what no pipe signals: that the child has read its input, or has exited.
const BRIEF_POLL: Duration = Duration::from_millis(1);
/// A process that stays stopped for this long is given up.
const LONGEST_STOP: Duration = Duration::from_secs(30);

/// Why no line came.
pub(crate) enum NoReply {
    Late,
    Cancelled,
    /// The process is of no further use. The text completes "it ...".
    Gone(String),
    /// It was killed or stopped, perhaps from outside.
    Signalled(Error),
}

/// `None` once it has closed.
type Pipe<T> = Option<LineReader<BufReader<T>>>;

pub(crate) struct Process {
    child: Child,
    reaped: bool,
    input: Option<ChildStdin>,
    output: Pipe<ChildStdout>,
    errors: Pipe<ChildStderr>,
    unsent: VecDeque<u8>,
    received: VecDeque<Line>,
    /// The last read stopped at its limit, so there may be more that a wait would not notice.
    is_busy: bool,
    last_output: String,
    printed: usize,
}

impl Process {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = process::spawn_dependent(command)?;
        let input = child.stdin.take().map(pipes::nonblocking).transpose()?;
        let output = child.stdout.take().map(pipes::nonblocking).transpose()?;
        let errors = child.stderr.take().map(pipes::nonblocking).transpose()?;
        let output = output.map(|pipe| LineReader::new(BufReader::new(pipe), MAX_LINE_BYTES));
        let errors = errors.map(|pipe| LineReader::new(BufReader::new(pipe), MAX_OUTPUT_BYTES));
        let (reaped, unsent, received, is_busy, last_output, printed) = Default::default();
        Ok(Self {
            child,
            reaped,
            input,
            output,
            errors,
            unsent,
            received,
            is_busy,
            last_output,
            printed,
        })
    }

    pub(crate) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Starts the clock for one request, and a fresh allowance of output.
    pub(crate) fn timer(&mut self, seconds: f64, timing: Timing) -> Timer {
        self.printed = 0;
        Timer::of_process(self.child.id(), seconds, timing)
    }

    /// Never blocks: what the pipe has no room for goes out during [`Process::receive`].
    pub(crate) fn send(&mut self, line: &str) {
        self.unsent.extend(line.as_bytes());
        self.unsent.push_back(b'\n');
        self.flush();
    }

    /// The next line that is not blank, unless `timer` runs out. Standard error goes to `observer`.
    pub(crate) fn receive(
        &mut self,
        timer: &Timer,
        observer: &dyn BotObserver,
    ) -> Result<String, NoReply> {
        loop {
            match self.received.pop_front() {
                Some(Line::Text(line)) => return Ok(line.trim().to_owned()),
                Some(_) => {
                    let limit = MAX_LINE_BYTES >> 20;
                    return Err(NoReply::Gone(format!(
                        "sent a line past the limit of {limit} MiB"
                    )));
                }
                None if self.output.is_none() => return Err(self.explain_exit(observer)),
                None => self.wait_until(|this| !this.received.is_empty(), POLL, timer, observer)?,
            }
        }
    }

    /// Waits until the child has read all that it was sent, and says whether the platform can tell.
    /// What it writes meanwhile, or its exit after that, is left for [`Process::receive`].
    pub(crate) fn await_reading(
        &mut self,
        timer: &Timer,
        observer: &dyn BotObserver,
    ) -> Result<bool, NoReply> {
        let is_done =
            |this: &Self| this.unread().unwrap_or(0) == 0 || this.received.len() >= MAX_LINES;
        self.wait_until(is_done, BRIEF_POLL, timer, observer)?;
        if self.output.is_none() && self.received.is_empty() && !is_done(self) {
            return Err(self.explain_exit(observer));
        }
        Ok(self.unread().is_some())
    }

    fn unread(&self) -> Option<u64> {
        Some(self.input.as_ref().map_or(Some(0), pipes::unread_bytes)? + self.unsent.len() as u64)
    }

    /// It also returns when the child's output closes.
    fn wait_until(
        &mut self,
        is_done: impl Fn(&Self) -> bool,
        poll: Duration,
        timer: &Timer,
        observer: &dyn BotObserver,
    ) -> Result<(), NoReply> {
        let mut is_late = false;
        while self.output.is_some() && !is_done(self) {
            if is_late {
                return Err(NoReply::Late);
            } else if timer.stopped() > LONGEST_STOP {
                let what = format!("was stopped for {LONGEST_STOP:?}; do not suspend it alone");
                return Err(signalled(&what, process::STOP_SIGNAL));
            }
            // Judged before the last look at the pipe, so that our own delay is never the child's.
            is_late = timer.is_past(Budget::GRACE);
            let began = running_time();
            if !self.exchange(if is_late { Duration::ZERO } else { poll }, observer) {
                timer.note_silence(running_time().saturating_sub(began));
            }
            if observer.cancelled() {
                return Err(NoReply::Cancelled);
            }
        }
        Ok(())
    }

    /// Closes the child's input, and gives it this long to exit by itself.
    pub(crate) fn dismiss(&mut self, time: Duration) {
        let deadline = running_time() + time;
        while self.is_running() && running_time() < deadline {
            self.input.take_if(|_| self.unsent.is_empty());
            self.received.clear();
            self.exchange(BRIEF_POLL, &NoObserver);
        }
    }

    /// Writes and reads what the pipes allow, after a wait of at most `timeout`. Says whether any was ready.
    fn exchange(&mut self, timeout: Duration, observer: &dyn BotObserver) -> bool {
        let output = self.output.as_ref().map(|pipe| pipe.input().get_ref());
        let errors = self.errors.as_ref().map(|pipe| pipe.input().get_ref());
        let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        let is_ready = self.is_busy || pipes::wait_for_pipes(output, errors, input, timeout);
        let is_alive = is_ready || self.is_running();
        self.flush();
        let (errors, mut output) = (ready_lines(&mut self.errors), ready_lines(&mut self.output));
        self.is_busy = errors.len().max(output.len()) == MAX_LINES;
        // Something that it started may hold its pipes open after its exit.
        self.output.take_if(|_| !is_alive && output.is_empty());
        output.retain(|line| !matches!(line, Line::Text(text) if text.trim().is_empty()));
        self.received.extend(output);
        for line in errors {
            let (Line::Text(line) | Line::TooLong(line)) = line else { continue };
            self.print(line.trim_end(), observer);
            self.last_output.extend([&line, "\n"]);
            let excess = self.last_output.len().saturating_sub(LAST_OUTPUT_BYTES);
            self.last_output.drain(..self.last_output.ceil_char_boundary(excess));
        }
        is_ready
    }

    /// Passes on a line that the child printed, within its allowance.
    pub(crate) fn print(&mut self, text: &str, observer: &dyn BotObserver) {
        let (before, limit) = (self.printed, MAX_OUTPUT_BYTES >> 10);
        self.printed = before.saturating_add(text.len() + 1);
        if self.printed <= MAX_OUTPUT_BYTES {
            observer.print(text);
        } else if before <= MAX_OUTPUT_BYTES {
            observer.print(&format!("(output past {limit} KiB in one move is not shown)"));
        }
    }

    pub(crate) fn is_running(&mut self) -> bool {
        if !self.reaped && !matches!(self.child.try_wait(), Ok(None)) {
            self.reaped = true;
            process::kill_group(&self.child);
        }
        !self.reaped
    }

    fn flush(&mut self) {
        while !self.unsent.is_empty() {
            match self.input.as_mut().map(|input| input.write(self.unsent.as_slices().0)) {
                Some(Ok(written)) => drop(self.unsent.drain(..written)),
                Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => return,
                // It has stopped reading. Whether it still answers shows on its output.
                _ => (self.input, self.unsent) = (None, VecDeque::new()),
            }
        }
    }

    fn explain_exit(&mut self, observer: &dyn BotObserver) -> NoReply {
        // Its pipes close a moment before it can be waited for.
        let deadline = running_time() + Duration::from_secs(1);
        while (self.is_running() | self.exchange(BRIEF_POLL, observer)) && running_time() < deadline
        {
        }
        let status = self.child.try_wait().ok().flatten();
        let exit = status.map_or_else(|| "closed its output".to_owned(), process::describe_exit);
        let advice = "if you did not send that signal, see whether the machine ran out of memory";
        match (status.and_then(process::outside_signal), self.last_output.trim()) {
            (Some(signal), _) => signalled(&format!("{exit}; {advice}"), signal),
            // Rust aborts with these words when the system refuses memory.
            (_, output) if output.contains("memory allocation of") => signalled(
                "was refused memory; free some, or raise `ulimit -v`",
                process::ABORT_SIGNAL,
            ),
            (_, "") => NoReply::Gone(exit),
            (_, output) => NoReply::Gone(format!("{exit}\nLast output:\n{output}")),
        }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        if !self.reaped {
            process::kill_group(&self.child);
            let _ = self.child.kill();
            let _ = self.child.wait();
        }
    }
}

fn signalled(what: &str, signal: i32) -> NoReply {
    let mut error = Error::system(format!("its process {what}"));
    error.signal = Some(signal);
    NoReply::Signalled(error)
}

fn ready_lines(pipe: &mut Pipe<impl Read>) -> Vec<Line> {
    let mut lines = Vec::new();
    while lines.len() < MAX_LINES && !matches!(lines.last(), Some(Line::TooLong(_))) {
        match pipe.as_mut().map(LineReader::read) {
            Some(Err(error)) if error.kind() == ErrorKind::WouldBlock => break,
            Some(Ok(line @ (Line::Text(_) | Line::TooLong(_)))) => lines.push(line),
            _ => {
                *pipe = None;
                break;
            }
        }
    }
    lines
}
