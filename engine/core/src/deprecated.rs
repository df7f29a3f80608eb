//! Earlier names of items that were only renamed.

#[deprecated(note = "renamed to `BotFactory`")]
pub use crate::BotFactory as Entrant;
#[deprecated(note = "renamed to `BotObserver`")]
pub use crate::BotObserver as Watcher;
#[deprecated(note = "renamed to `NoObserver`")]
pub use crate::NoObserver as Unwatched;
