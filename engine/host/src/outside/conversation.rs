//! One run of a program, under its time limits. Both protocols are built on it.

use std::sync::Arc;
use std::time::Duration;

use noughts_core::encoding::without_mark;
use noughts_core::text::quoted;
use noughts_core::{BotObserver, Budget, Error, Result};

use super::Terms;
use crate::Timer;
use crate::process::{NoReply, Process};

/// How long a program has to exit by itself once its game is over.
const FAREWELL: Duration = Duration::from_millis(150);

/// What a protocol makes of a line.
pub(super) enum Heard<'a, T> {
    Answer(T),
    /// A message for the person watching.
    Remark(&'a str),
    /// No part of the protocol. It is shown too, and quoted if no answer follows.
    Stray,
}

#[derive(Clone, Copy)]
pub(super) enum Stage {
    /// With the seconds that it has taken already.
    Loading(f64),
    Moving,
}

pub(super) struct Conversation {
    pub(super) terms: Arc<Terms>,
    process: Process,
    /// The last line that it is sent, if its protocol has one.
    goodbye: Option<&'static str>,
    failed: bool,
}

impl Conversation {
    pub(super) fn open(terms: &Arc<Terms>, goodbye: Option<&'static str>) -> Result<Self> {
        let process = terms.program.start().map_err(|error| {
            Error::bad_input(format!(
                "the system cannot run its program: {error}; if it is a script, check its `#!` line"
            ))
        })?;
        Ok(Self { terms: Arc::clone(terms), process, goodbye, failed: false })
    }

    pub(super) fn send(&mut self, line: &str) {
        self.process.send(line);
    }

    /// Waits for it to read all that it was sent, as a part of loading. Gives the seconds of
    /// loading so far, or `None` where the platform cannot tell when it has read.
    pub(super) fn await_reading(
        &mut self,
        taken: f64,
        observer: &dyn BotObserver,
    ) -> Result<Option<f64>> {
        let timer = self.timer(Stage::Loading(taken));
        match self.process.await_reading(&timer, Budget::GRACE, observer) {
            Ok(known) => Ok(known.then(|| taken + timer.used().as_secs_f64())),
            Err(no_reply) => Err(self.blame(no_reply, Stage::Loading(taken), None)),
        }
    }

    /// Starts the clock. Do so before the request is sent.
    pub(super) fn timer(&mut self, stage: Stage) -> Timer {
        self.timer_with(stage, 0.0)
    }

    pub(super) fn timer_with(&mut self, stage: Stage, extra_seconds: f64) -> Timer {
        let seconds = match stage {
            Stage::Loading(taken) => (self.terms.program.loading - taken).max(0.0),
            Stage::Moving => self.terms.budget.seconds,
        };
        self.process.timer(seconds + extra_seconds, self.terms.timing)
    }

    /// Reads lines until `hear` finds the answer in one.
    pub(super) fn listen<T>(
        &mut self,
        stage: Stage,
        timer: &Timer,
        observer: &dyn BotObserver,
        hear: impl Fn(&str) -> Result<Heard<T>>,
    ) -> Result<T> {
        let mut stray = None;
        let no_reply = loop {
            let line = match self.process.receive(timer, Budget::GRACE, observer) {
                Ok(line) => line,
                Err(no_reply) => break no_reply,
            };
            let line = without_mark(&line);
            if !line.is_empty() {
                match hear(line)? {
                    Heard::Answer(answer) => return Ok(answer),
                    Heard::Remark(text) => self.process.print(text, observer),
                    Heard::Stray => {
                        self.process.print(line, observer);
                        stray = Some(line.to_owned());
                    }
                }
            }
            // A flood of lines must not keep the deadline from being seen; the slack lets a backlog drain.
            if timer.is_past(Budget::GRACE * 2) {
                break NoReply::Late;
            }
        };
        Err(self.blame(no_reply, stage, stray))
    }

    fn blame(&mut self, no_reply: NoReply, stage: Stage, stray: Option<String>) -> Error {
        self.failed = true;
        let Terms { program, budget, .. } = &*self.terms;
        let said = stray.map(|line| format!("; its last line, {}, is no answer", quoted(&line)));
        let said = said.as_deref().unwrap_or_default();
        Error::bot(match (no_reply, stage) {
            (NoReply::Cancelled, _) => "its move was no longer wanted".to_owned(),
            (NoReply::Gone(fate), _) => {
                let (first, rest) = fate.split_at(fate.find('\n').unwrap_or(fate.len()));
                let when =
                    if matches!(stage, Stage::Loading(_)) { " while it was starting" } else { "" };
                format!("its process {first}{when}{said}{rest}")
            }
            (NoReply::Late, Stage::Loading(_)) => format!(
                "it ran out of time: it was slow to start, still loading after {} s{said}\nThe option `loading=SECONDS` gives it longer.",
                program.loading
            ),
            (NoReply::Late, Stage::Moving) => format!(
                "it ran out of time: no move within its {} s{said}\nIf it did answer, it must end that line and flush its output.",
                budget.seconds
            ),
        })
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        if !self.failed {
            self.goodbye.inspect(|line| self.process.send(line));
            self.process.dismiss(FAREWELL);
        }
    }
}
