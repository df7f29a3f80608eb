//! Input adapters and renderers. Each is a listener on the bus.

pub mod json;
mod lines;
pub mod menu;
pub mod plain;
mod script_output;
pub mod tui;
pub mod wording;

pub use script_output::ScriptOutput;
