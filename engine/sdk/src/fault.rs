//! How a call across the interface fails.

use std::ffi::CStr;
use std::fmt;

/// The result of a call across the interface.
pub type Result<T> = std::result::Result<T, Fault>;

/// Whose fault a [`Fault`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The plugin that was called went wrong.
    Failed,
    /// It cannot work with this game or these options.
    Refused,
    /// The rules went wrong, which is no player's fault.
    Rules,
}

/// The error of a call across the interface.
// Boxed, so that a `Result` in a search's inner loop stays small.
#[derive(Clone, Debug)]
pub struct Fault(Box<Detail>);

#[derive(Clone, Debug)]
struct Detail {
    kind: FaultKind,
    option: Option<String>,
    message: String,
}

impl Fault {
    /// A fault of any kind. The message is shown to users.
    #[cold]
    pub fn new(kind: FaultKind, message: impl Into<String>) -> Self {
        Self(Box::new(Detail { kind, option: None, message: message.into() }))
    }

    /// The plugin went wrong. A strategy forfeits its game.
    pub fn failed(message: impl Into<String>) -> Self {
        Self::new(FaultKind::Failed, message)
    }

    /// The plugin cannot work with this game or these options.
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

    /// Whose fault it is.
    pub fn kind(&self) -> FaultKind {
        self.0.kind
    }

    /// The option that [`Fault::in_option`] blamed.
    pub fn option(&self) -> Option<&str> {
        self.0.option.as_deref()
    }

    /// What went wrong, for users.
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
