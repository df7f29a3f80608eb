//! Players' profiles, their levels and their games, kept in SQLite.

mod deprecated;
mod games;
mod level;
mod listener;
mod notes;
mod profile;
mod ratings;
mod saved;
mod store;
mod streaks;

#[doc(hidden)]
pub use deprecated::*;
pub use games::Unfinished;
pub use level::{Ladder, Standing};
pub use listener::{SaveListener, SaveSetup};
pub use profile::{Profile, ProfileId, Tally};
pub use ratings::{Puzzles, Rating};
pub use saved::{GameFilter, Progress, SavedGame};
pub use store::Store;
