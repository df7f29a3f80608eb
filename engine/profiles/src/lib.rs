//! Players' profiles, their levels and their games, kept in SQLite.

mod games;
mod keeper;
mod level;
mod profile;
mod store;

pub use games::{FinishedGame, Unfinished};
pub use keeper::{Keeper, KeeperSetup};
pub use level::{Ladder, Standing};
pub use profile::{Profile, ProfileId, Tally};
pub use store::Store;
