//! Background listeners that answer for the computer, where the rules are at hand.

mod bots;
mod threats;

pub use bots::BotAdapter;
pub use threats::ThreatAdapter;
