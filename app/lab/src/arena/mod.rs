//! Tournaments: which games to play, playing them, and what their results add up to.

mod distinct;
mod game;
mod pairing;
mod performance;
mod roster;
mod runner;
mod schedule;
mod standings;
mod tally;

#[doc(hidden)]
pub use crate::deprecated::*;
pub use game::BrokenBot;
pub use performance::{Forfeit, Performance, Results};
pub use roster::{Roster, RosterEntry};
pub use runner::{Arena, Callbacks, Faults, Recorder};
pub use schedule::Schedule;
pub use standings::{Standing, Standings};
pub use tally::{Tally, Totals};
