//! Earlier names of items that were only renamed.

use noughts_sdk::{Move, Position};

impl crate::Error {
    #[doc(hidden)]
    #[deprecated(note = "use `Error::bot`, `Error::rules` or `Error::system`")]
    pub fn faulty(message: impl Into<String>) -> Self {
        Self::rules(message)
    }
}

/// Earlier name of the check in [`crate::judge`].
#[deprecated(note = "use `judge`")]
pub fn check_legal(
    position: &Position,
    mv: Move,
    notation: &crate::Notation,
    scratch: &mut Vec<Move>,
) -> crate::Result<()> {
    crate::judge(&mv.into(), position, notation, scratch)
}

#[deprecated(note = "renamed to `BotFactory`")]
pub use crate::BotFactory as Entrant;
#[deprecated(note = "renamed to `BotObserver`")]
pub use crate::BotObserver as Watcher;
#[deprecated(note = "renamed to `NoObserver`")]
pub use crate::NoObserver as Unwatched;
