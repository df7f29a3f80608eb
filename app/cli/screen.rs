//! The settings of the full-screen front end.

use noughts_core::Result;
use noughts_host::Settings;
use noughts_ui::tui::Config;

pub fn config(settings: &Settings) -> Result<Config> {
    Ok(Config {
        screen: settings.section("screen")?,
        keys: settings.section("keys")?,
        colours: settings.section("colours")?,
    })
}
