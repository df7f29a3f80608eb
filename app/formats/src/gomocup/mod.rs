//! The Gomocup protocol, in which a manager asks a gomoku engine for moves. We can be either side.

pub mod brain;
mod manager;

pub use manager::PROTOCOL;
#[cfg(fuzzing)]
pub use manager::read_engine_line;

/// Whether a line is meant as a cell, since commands and other answers begin with a word.
fn starts_with_number(line: &str) -> bool {
    line.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit())
}
