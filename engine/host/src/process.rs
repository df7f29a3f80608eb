//! A child process that talks in lines, and cannot make us wait past a deadline.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command, Stdio};
use std::time::Duration;

use noughts_core::{BotObserver, Error, NoObserver};

use noughts_platform::clock::running_time;
use noughts_platform::{pipes, process};

use crate::{Timer, Timing};

const MAX_LINE_BYTES: usize = 1 << 20;
/// What one move may print. The rest is dropped.
const MAX_OUTPUT_BYTES: usize = 64 << 10;
const LAST_OUTPUT_BYTES: usize = 2000;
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

pub(crate) struct Process {
    child: Child,
    reaped: bool,
    input: Option<ChildStdin>,
    output: ChildStdout,
    errors: Option<ChildStderr>,
    unsent: Vec<u8>,
    received: Vec<u8>,
    error_line: Vec<u8>,
    last_output: Vec<u8>,
    printed: usize,
}

impl Process {
    pub(crate) fn spawn(mut command: Command) -> io::Result<Self> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = process::spawn_dependent(command)?;
        let (Some(input), Some(output), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            return Err(io::Error::other("it has no pipes"));
        };
        pipes::set_nonblocking(&input)?;
        pipes::set_nonblocking(&output)?;
        pipes::set_nonblocking(&errors)?;
        let [unsent, received, error_line, last_output] = Default::default();
        Ok(Self {
            child,
            reaped: false,
            input: Some(input),
            output,
            errors: Some(errors),
            unsent,
            received,
            error_line,
            last_output,
            printed: 0,
        })
    }

    /// Starts the clock for one request, and a fresh allowance of output.
    pub(crate) fn timer(&mut self, seconds: f64, timing: Timing) -> Timer {
        self.printed = 0;
        Timer::of_process(self.child.id(), seconds, timing)
    }

    /// Never blocks: what the pipe has no room for goes out during [`Process::receive`].
    pub(crate) fn send(&mut self, line: &str) {
        self.unsent.extend_from_slice(line.as_bytes());
        self.unsent.push(b'\n');
        self.flush();
    }

    /// The next line, unless `timer` is more than `grace` past its time. Standard error goes to `observer`.
    pub(crate) fn receive(
        &mut self,
        timer: &Timer,
        grace: Duration,
        observer: &dyn BotObserver,
    ) -> Result<String, NoReply> {
        let mut searched = 0;
        loop {
            if let Some(end) = self.received[searched..].iter().position(ends_line) {
                let line: Vec<_> = self.received.drain(..=searched + end).collect();
                if line.len() > 1 {
                    return Ok(String::from_utf8_lossy(&line).trim().to_owned());
                }
                continue;
            }
            searched = self.received.len();
            if searched > MAX_LINE_BYTES {
                return Err(NoReply::Gone(format!(
                    "sent a line past the limit of {} MiB",
                    MAX_LINE_BYTES >> 20
                )));
            }
            // Judged before the last look at the pipe, so that our own delay is never the child's.
            let late = timer.is_past(grace);
            if !self.exchange_timed(timer, if late { Duration::ZERO } else { POLL }, observer)? {
                if self.received.is_empty() {
                    return Err(self.explain_exit(observer));
                }
                self.received.push(b'\n');
            } else if observer.cancelled() {
                return Err(NoReply::Cancelled);
            } else if late && !self.received.trim_ascii_start().iter().any(ends_line) {
                return Err(NoReply::Late);
            }
        }
    }

    /// Waits until the child has read all that it was sent, and says whether the platform can tell.
    /// What it writes meanwhile, or its exit after that, is left for [`Process::receive`].
    pub(crate) fn await_reading(
        &mut self,
        timer: &Timer,
        grace: Duration,
        observer: &dyn BotObserver,
    ) -> Result<bool, NoReply> {
        loop {
            let late = timer.is_past(grace);
            match self.unread() {
                None => return Ok(false),
                Some(0) => return Ok(true),
                _ if self.received.len() > MAX_LINE_BYTES => return Ok(true),
                _ if observer.cancelled() => return Err(NoReply::Cancelled),
                _ if late => return Err(NoReply::Late),
                _ if self.exchange_timed(timer, BRIEF_POLL, observer)? => {}
                _ if self.received.is_empty() && self.unread() != Some(0) => {
                    return Err(self.explain_exit(observer));
                }
                _ => return Ok(true),
            }
        }
    }

    fn unread(&self) -> Option<u64> {
        Some(self.input.as_ref().map_or(Some(0), pipes::unread_bytes)? + self.unsent.len() as u64)
    }

    /// Closes the child's input, and gives it this long to exit by itself.
    pub(crate) fn dismiss(&mut self, time: Duration) {
        let deadline = running_time() + time;
        while self.is_running() && running_time() < deadline {
            if self.unsent.is_empty() {
                self.input = None;
            }
            self.received.clear();
            if !self.exchange(BRIEF_POLL, &NoObserver) {
                std::thread::sleep(BRIEF_POLL);
            }
        }
    }

    /// As [`Process::exchange`], and tells the timer what a silent process was doing.
    fn exchange_timed(
        &mut self,
        timer: &Timer,
        timeout: Duration,
        observer: &dyn BotObserver,
    ) -> Result<bool, NoReply> {
        let (began, before) = (running_time(), self.received.len() + self.printed);
        let is_open = self.exchange(timeout, observer);
        if self.received.len() + self.printed == before {
            timer.note_silence(running_time().saturating_sub(began));
        }
        if timer.stopped() > LONGEST_STOP {
            let what =
                format!("was stopped for {} s; do not suspend it alone", LONGEST_STOP.as_secs());
            return Err(signalled(&what, process::STOP_SIGNAL));
        }
        Ok(is_open)
    }

    /// Writes and reads what the pipes allow, after a wait of at most `timeout`. Says whether more can come.
    fn exchange(&mut self, timeout: Duration, observer: &dyn BotObserver) -> bool {
        let before = self.received.len();
        // Something that it started may hold its pipes open after its exit.
        let is_alive = self.wait(timeout) || self.is_running();
        self.flush();
        self.read_errors(observer);
        read_some(&mut self.output, &mut self.received).is_some()
            && (is_alive || self.received.len() > before)
    }

    /// Passes on a line that the child printed, within its allowance.
    pub(crate) fn print(&mut self, text: &str, observer: &dyn BotObserver) {
        let before = self.printed;
        self.printed = before.saturating_add(text.len() + 1);
        if self.printed <= MAX_OUTPUT_BYTES {
            observer.print(text);
        } else if before <= MAX_OUTPUT_BYTES {
            observer.print(&format!(
                "(output past {} KiB in one move is not shown)",
                MAX_OUTPUT_BYTES >> 10
            ));
        }
    }

    pub(crate) fn is_running(&mut self) -> bool {
        if !self.reaped && !matches!(self.child.try_wait(), Ok(None)) {
            self.reaped = true;
            process::kill_group(&self.child);
        }
        !self.reaped
    }

    fn wait(&self, timeout: Duration) -> bool {
        let input = self.input.as_ref().filter(|_| !self.unsent.is_empty());
        pipes::wait_for_pipes(&self.output, self.errors.as_ref(), input, timeout)
    }

    fn flush(&mut self) {
        while !self.unsent.is_empty() {
            match self.input.as_mut().map(|input| input.write(&self.unsent)) {
                Some(Ok(written)) => drop(self.unsent.drain(..written)),
                Some(Err(error)) if is_transient(&error) => return,
                // It has stopped reading. Whether it still answers shows on its output.
                _ => (self.input, self.unsent) = (None, Vec::new()),
            }
        }
    }

    /// Says whether there was anything to read.
    fn read_errors(&mut self, observer: &dyn BotObserver) -> bool {
        let mut fresh = Vec::new();
        if self.errors.as_mut().and_then(|errors| read_some(errors, &mut fresh)).is_none() {
            self.errors = None;
        }
        self.last_output.extend_from_slice(&fresh);
        self.last_output.drain(..self.last_output.len().saturating_sub(LAST_OUTPUT_BYTES));
        for piece in fresh.split_inclusive(|&byte| byte == b'\n') {
            self.error_line.extend_from_slice(piece);
            if piece.ends_with(b"\n") || self.error_line.len() > MAX_OUTPUT_BYTES {
                let line = std::mem::take(&mut self.error_line);
                self.print(String::from_utf8_lossy(&line).trim_end(), observer);
            }
        }
        !fresh.is_empty()
    }

    fn explain_exit(&mut self, observer: &dyn BotObserver) -> NoReply {
        // Its pipes close a moment before it can be waited for.
        let deadline = running_time() + Duration::from_secs(1);
        while (self.read_errors(observer) || self.is_running()) && running_time() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        let status = self.child.try_wait().ok().flatten();
        let exit = status.map_or_else(|| "closed its output".to_owned(), process::describe_exit);
        match (
            status.and_then(process::outside_signal),
            String::from_utf8_lossy(&self.last_output).trim(),
        ) {
            (Some(signal), _) => signalled(
                &format!(
                    "{exit}; if you did not send that signal, see whether the machine ran out of memory"
                ),
                signal,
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

/// A line may end in LF, CR or both. Empty ones are skipped.
fn ends_line(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

/// Adds what a pipe has ready. `None` once it has closed.
fn read_some(pipe: &mut impl Read, buffer: &mut Vec<u8>) -> Option<()> {
    let mut chunk = [0; 16 << 10];
    match pipe.read(&mut chunk) {
        Ok(0) => None,
        Ok(count) => {
            buffer.extend_from_slice(&chunk[..count]);
            Some(())
        }
        Err(error) => is_transient(&error).then_some(()),
    }
}

fn is_transient(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted)
}
