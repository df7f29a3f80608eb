//! How a call across the interface fails.

use std::ffi::CStr;
use std::fmt;

pub type Result<T> = std::result::Result<T, Fault>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The plugin that was called went wrong.
    Failed,
    /// It cannot work with this game or these options.
    Refused,
    /// The rules went wrong, which is no player's fault.
    Rules,
}

/// Boxed, so that a `Result` in a search's inner loop stays small.
#[derive(Clone, Debug)]
pub struct Fault(Box<Detail>);

#[derive(Clone, Debug)]
struct Detail {
    kind: FaultKind,
    option: Option<String>,
    message: String,
}

impl Fault {
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self(Box::new(Detail { kind, option: None, message: message.into() }))
    }

    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Failed, message)
    }

    pub fn refused(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Refused, message)
    }

    /// Blames an option, so that the host can point at the line that set it.
    #[must_use]
    pub fn in_option(mut self, name: &str) -> Self {
        self.0.option = Some(name.to_owned());
        self
    }

    pub(crate) fn of_rules(mut self) -> Self {
        self.0.kind = FaultKind::Rules;
        self
    }

    /// Names the library that it came from, if there is one.
    #[cold]
    pub(crate) fn in_file(mut self, file: Option<&CStr>) -> Self {
        if let Some(file) = file {
            self.0.message = format!("{}: {}", file.to_string_lossy(), self.0.message);
        }
        self
    }

    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    pub fn option(&self) -> Option<&str> {
        self.0.option.as_deref()
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Fault {}
