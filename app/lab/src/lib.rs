//! Examines rules and bots.

pub mod analysis;
pub mod arena;
pub mod audit;
mod deprecated;
mod perft;
pub mod puzzle;
pub mod stats;
pub mod train;

pub use perft::perft;
