//! Tournaments: which games to play, playing them, and what their results add up to.

mod distinct;
mod game;
mod matchup;
mod outcomes;
mod roster;
mod runner;
mod schedule;
mod standings;
mod tally;

#[doc(hidden)]
pub use crate::deprecated::*;
pub use game::BrokenBot;
pub use matchup::{Forfeit, Performance, Results};
pub use roster::Roster;
pub use runner::{Arena, Faults};
pub use schedule::Schedule;
pub use standings::{Standing, Standings};
pub use tally::Tally;
