//! Players' profiles, their levels and their games, kept in SQLite.

mod deprecated;
mod games;
mod level;
mod listener;
mod profile;
mod store;
mod streaks;

#[doc(hidden)]
pub use deprecated::*;
pub use games::{FinishedGame, Unfinished};
pub use level::{Ladder, Standing};
pub use listener::{SaveListener, SaveSetup};
pub use profile::{Profile, ProfileId, Tally};
pub use store::Store;
