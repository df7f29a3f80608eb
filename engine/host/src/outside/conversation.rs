//! One run of a program, under its time limits. Every protocol is built on it.

use std::sync::Arc;
use std::time::Duration;

use noughts_core::text::quoted;
use noughts_core::{BotObserver, Budget, Error, ErrorKind, Result};

use super::ProgramSetup;
use crate::Timer;
use crate::process::{NoReply, Process};

/// What a line from the program means.
pub enum LineKind<'a, T> {
    /// The answer to the request.
    Answer(T),
    /// A message for the person watching.
    Message(&'a str),
    /// Not part of the protocol. It is shown too, and quoted if no answer follows.
    Other,
}

/// Which time limit applies.
#[derive(Clone, Copy)]
pub enum Stage {
    /// Starting, which has taken this many seconds already.
    Loading(f64),
    /// Choosing a move, which may take this many seconds.
    Moving(f64),
}

/// A running program. When it is dropped, the program gets some time to exit and is then killed.
pub struct Conversation {
    /// What it was started with.
    pub setup: Arc<ProgramSetup>,
    process: Process,
    exit_command: Option<&'static str>,
    exit_time: Duration,
    failed: bool,
}

impl Conversation {
    /// Starts the program. At the end it is sent `exit_command`, and has `exit_time` to exit.
    pub fn open(
        setup: &Arc<ProgramSetup>,
        exit_command: Option<&'static str>,
        exit_time: Duration,
    ) -> Result<Self> {
        let process = setup.program.start().map_err(|error| {
            match Error::io(&error, "the system cannot run its program") {
                error if error.kind == ErrorKind::System => error,
                error => {
                    Error::bad_input(format!("{error}; if it is a script, check its `#!` line"))
                }
            }
        })?;
        Ok(Self { setup: Arc::clone(setup), process, exit_command, exit_time, failed: false })
    }

    /// Sends a line, and never blocks.
    pub fn send(&mut self, line: &str) {
        self.process.send(line);
    }

    /// Waits for it to read all that it was sent, as a part of loading. Returns the seconds of
    /// loading so far, or `None` where the platform cannot tell when it has read.
    pub(super) fn await_reading(
        &mut self,
        taken: f64,
        observer: &dyn BotObserver,
    ) -> Result<Option<f64>> {
        let timer = self.timer(Stage::Loading(taken));
        match self.process.await_reading(&timer, observer) {
            Ok(known) => Ok(known.then(|| taken + timer.used().as_secs_f64())),
            Err(no_reply) => Err(self.failure(no_reply, Stage::Loading(taken), None)),
        }
    }

    /// The stage for the move that an observer follows.
    pub fn moving(&self, observer: &dyn BotObserver) -> Stage {
        let budget = self.setup.budget;
        Stage::Moving(budget.time_left(observer).map_or(budget.seconds, |time| time.limit))
    }

    /// Starts the clock. Do so before the request is sent.
    pub fn timer(&mut self, stage: Stage) -> Timer {
        self.timer_with(stage, 0.0)
    }

    /// As [`Conversation::timer`], with more time.
    pub fn timer_with(&mut self, stage: Stage, extra_seconds: f64) -> Timer {
        let seconds = match stage {
            Stage::Loading(taken) => (self.setup.program.loading - taken).max(0.0),
            Stage::Moving(seconds) => seconds,
        };
        let timer = self.process.timer(seconds + extra_seconds, self.setup.timing);
        timer.with_threads(self.setup.budget.threads)
    }

    /// Reads lines until `classify` finds the answer in one.
    pub fn read_answer<T>(
        &mut self,
        stage: Stage,
        timer: &Timer,
        observer: &dyn BotObserver,
        classify: impl Fn(&str) -> Result<LineKind<T>>,
    ) -> Result<T> {
        let mut last_line = None;
        let no_reply = loop {
            let line = match self.process.receive(timer, observer) {
                Ok(line) => line,
                Err(no_reply) => break no_reply,
            };
            match classify(&line)? {
                LineKind::Answer(answer) => return Ok(answer),
                LineKind::Message(text) => self.process.print(text, observer),
                LineKind::Other => self.process.print(last_line.insert(line), observer),
            }
            // Endless output must not hide the deadline. The extra time is for lines already sent.
            if timer.is_past(Budget::GRACE * 2) {
                break NoReply::Late;
            }
        };
        Err(self.failure(no_reply, stage, last_line))
    }

    fn failure(&mut self, no_reply: NoReply, stage: Stage, last_line: Option<String>) -> Error {
        self.failed = true;
        let ProgramSetup { program, .. } = &*self.setup;
        let said =
            last_line.map(|line| format!("; its last line, {}, is not an answer", quoted(&line)));
        let said = said.as_deref().unwrap_or_default();
        Error::bot(match (no_reply, stage) {
            (NoReply::Cancelled, _) => return Error::system("it was told to stop"),
            (NoReply::Signalled(error), _) => return error,
            (NoReply::Gone(exit), _) => {
                let (first, rest) = exit.split_at(exit.find('\n').unwrap_or(exit.len()));
                let when =
                    if matches!(stage, Stage::Loading(_)) { " while it was starting" } else { "" };
                format!("its process {first}{when}{said}{rest}")
            }
            (NoReply::Late, Stage::Loading(_)) => format!(
                "it ran out of time: it was slow to start, still loading after {} s{said}\nThe option `loading=SECONDS` gives it longer.",
                program.loading
            ),
            (NoReply::Late, Stage::Moving(seconds)) => format!(
                "it ran out of time: no move within its {seconds} s{said}\nIf it did answer, it must end that line and flush its output."
            ),
        })
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        if !self.failed {
            self.exit_command.inspect(|line| self.process.send(line));
            self.process.dismiss(self.exit_time);
        }
    }
}
