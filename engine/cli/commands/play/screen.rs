//! The full-screen front end, with its settings.

use std::sync::Arc;

use noughts_core::{Bus, Frame, Result, Table};
use noughts_host::Settings;
use noughts_ui::menu::{Choice, Model};

pub fn is_capable() -> bool {
    false
}

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, _settings: &Settings, endless: bool) -> Result<()> {
    noughts_ui::plain::plug(bus, endless).map_err(crate::output::failure)
}

pub fn restore() {}

#[allow(dead_code)]
pub fn menu(_model: &mut dyn Model, _settings: &Settings) -> Option<Result<Option<Choice>>> {
    None
}

#[allow(dead_code)]
pub fn replay(_table: &Arc<Table>, _frames: &[Frame], _settings: &Settings) -> Option<Result<()>> {
    None
}
