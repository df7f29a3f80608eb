//! The front ends that `--ui` chooses from.

use noughts_core::{Bus, Result};

use crate::tui::Config;

/// Input adapters and renderers that together let someone follow and play a match.
pub struct FrontEnd {
    /// As `--ui` takes it.
    pub name: &'static str,
    /// It offers hints, and waits while a script is fixed.
    pub is_for_people: bool,
    pub plug: fn(&mut Bus, &Options) -> Result<()>,
}

pub struct Options<'a> {
    /// Reads the settings of the full screen.
    pub screen: &'a dyn Fn() -> Result<Config>,
    /// Something else starts each next game.
    pub endless: bool,
}
