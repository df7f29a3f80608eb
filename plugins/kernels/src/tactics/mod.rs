//! Wins and blocks, in games where completing a line wins.

mod board;
mod prospects;

pub use board::Board;
