//! Examines rules and bots.

pub mod arena;
mod perft;
pub mod stats;

pub use perft::perft;
