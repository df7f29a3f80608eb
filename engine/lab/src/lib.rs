//! Examines rules and bots.

mod perft;

pub use perft::perft;
