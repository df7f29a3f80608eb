//! Background listeners that answer for the computer, where the rules are at hand.

mod bots;
mod dead_game;
mod threats;

pub use bots::BotAdapter;
pub use dead_game::DeadGameAdapter;
pub use threats::ThreatAdapter;
