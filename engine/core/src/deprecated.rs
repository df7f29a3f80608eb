//! Earlier names of items that were only renamed.

impl crate::Error {
    #[doc(hidden)]
    #[deprecated(note = "use `Error::bot`, `Error::rules` or `Error::system`")]
    pub fn faulty(message: impl Into<String>) -> Self {
        Self::rules(message)
    }
}

#[deprecated(note = "renamed to `BotFactory`")]
pub use crate::BotFactory as Entrant;
#[deprecated(note = "renamed to `BotObserver`")]
pub use crate::BotObserver as Watcher;
#[deprecated(note = "renamed to `NoObserver`")]
pub use crate::NoObserver as Unwatched;
