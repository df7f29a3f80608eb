//! Wins, blocks and forcing sequences, in games where completing a line wins.

mod board;
mod prospects;
mod threats;

pub use board::Board;
pub use threats::{ForcingWin, Limits, ThreatSearch};
