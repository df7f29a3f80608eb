//! The full-screen front end, with its settings.

use std::sync::Arc;

use noughts_core::{Bus, Frame, Result, Table};
use noughts_host::Settings;
use noughts_ui::menu::{Choice, Model};
use noughts_ui::tui;
pub use noughts_ui::tui::{is_capable, restore};

use crate::output::failure;

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, settings: &Settings, endless: bool) -> Result<()> {
    tui::plug(bus, config(settings)?, endless).map_err(failure)
}

/// `None` where the terminal is not capable. After a choice the screen is kept for the game, so
/// [`restore`] must come before anything else is printed.
#[allow(dead_code)]
pub fn menu(model: &mut dyn Model, settings: &Settings) -> Option<Result<Option<Choice>>> {
    is_capable().then(|| tui::menu(model, &config(settings)?).map_err(failure))
}

/// `None` where the terminal is not capable.
#[allow(dead_code)]
pub fn replay(table: &Arc<Table>, frames: &[Frame], settings: &Settings) -> Option<Result<()>> {
    is_capable().then(|| tui::replay(table, frames, &config(settings)?).map_err(failure))
}

fn config(settings: &Settings) -> Result<tui::Config> {
    Ok(tui::Config {
        screen: settings.section("screen")?,
        keys: settings.section("keys")?,
        colours: settings.section("colours")?,
    })
}
