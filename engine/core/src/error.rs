//! Errors, each of which says whose fault it is.

use std::fmt;

use noughts_sdk::{Fault, FaultKind};
use serde::{Deserialize, Serialize};

/// A result whose error is [`Error`].
pub type Result<T> = std::result::Result<T, Error>;

/// Whose fault an error is. Only a bot's fault is a forfeit; any other leaves a game with no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ErrorKind {
    /// The user's: a name, an option, a file or a move is wrong.
    BadInput,
    /// A bot's: it crashed, ran out of time or broke the rules.
    Bot,
    /// The rules': their script or plugin failed.
    Rules,
    /// The machine's: the disk is full, a limit was reached, or a process was killed from outside.
    System,
}

/// What went wrong, and whose fault it is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
#[non_exhaustive]
pub struct Error {
    /// Whose fault it is.
    pub kind: ErrorKind,
    /// What happened, where, and what to do. Its first line makes sense alone.
    pub message: String,
    /// The signal from outside that killed or stopped a bot's process, if one did.
    #[doc(hidden)]
    #[serde(skip)]
    pub signal: Option<i32>,
}

impl Error {
    /// An error of any kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), signal: None }
    }

    /// The user's fault.
    pub fn bad_input(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::BadInput, message)
    }

    /// A bot's fault.
    pub fn bot(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Bot, message)
    }

    /// The rules' fault.
    pub fn rules(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Rules, message)
    }

    /// The machine's fault.
    pub fn system(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::System, message)
    }

    /// For a named file or program that cannot be used. That is the user's to fix, unless the
    /// machine has run out of something.
    #[doc(hidden)]
    pub fn io(cause: &std::io::Error, what: &str) -> Self {
        // EIO, ENFILE and EMFILE, which have no `ErrorKind` and the same numbers on every Unix.
        let advice = match (cause.raw_os_error(), cause.kind()) {
            (Some(23 | 24), _) => "raise `ulimit -n`, or run fewer jobs",
            (Some(5), _) => "check the disk",
            (_, std::io::ErrorKind::WouldBlock) => "raise `ulimit -u`, or run fewer jobs",
            (_, std::io::ErrorKind::OutOfMemory) => "free some memory, or run fewer jobs",
            _ => return Self::bad_input(format!("{what}: {cause}")),
        };
        Self::system(format!("{what}: {cause}; {advice}"))
    }

    /// The machine refused to start a thread.
    #[doc(hidden)]
    pub fn no_thread(cause: &std::io::Error) -> Self {
        Self::system(format!("a thread could not be started: {cause}; raise `ulimit -u`"))
    }

    /// For a fault in creating rules, where the plugin that failed is no bot.
    #[doc(hidden)]
    pub fn of_rules(fault: Fault) -> Self {
        match fault.kind() {
            FaultKind::Refused => fault.into(),
            FaultKind::Failed | FaultKind::Rules => Self::rules(fault.message()),
        }
    }

    /// Puts the place where it happened before the message.
    #[must_use]
    pub fn at(self, place: impl fmt::Display) -> Self {
        Self { message: format!("{place}: {}", self.message), ..self }
    }

    /// Adds a line to the message.
    #[must_use]
    pub fn and(self, line: impl fmt::Display) -> Self {
        Self { message: format!("{}\n{line}", self.message.trim_end()), ..self }
    }

    /// For an error that a bot had before any game, which is no forfeit.
    #[doc(hidden)]
    #[must_use]
    pub fn before_play(self, name: &str) -> Self {
        self.at(format_args!("{name} cannot start"))
    }

    /// For an error that came from a bot, whose message calls it only "it".
    #[must_use]
    #[doc(hidden)]
    pub fn naming_bot(self, name: &str) -> Self {
        match self.kind {
            ErrorKind::Bot => self.at(format_args!("{name} forfeits")),
            ErrorKind::BadInput => self.at(format_args!("{name} cannot play")),
            ErrorKind::System => self.at(format_args!("{name} could not play")),
            ErrorKind::Rules => self,
        }
    }
}

impl From<Fault> for Error {
    fn from(fault: Fault) -> Self {
        let kind = match fault.kind() {
            FaultKind::Refused => ErrorKind::BadInput,
            FaultKind::Failed => ErrorKind::Bot,
            FaultKind::Rules => ErrorKind::Rules,
        };
        Self::new(kind, fault.message())
    }
}
