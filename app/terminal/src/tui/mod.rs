//! The full-screen front end: the game, the start menu and the replay viewer.
//!
//! Each draws a whole [`canvas`] from its own state, and [`terminal`] writes what has changed.

mod background;
mod board;
mod canvas;
mod game;
mod input;
mod keys;
mod menu;
mod page;
mod pager;
mod panel;
mod replay;
mod terminal;
mod theme;

pub use game::plug;
pub use keys::Keys;
pub use menu::menu;
pub use replay::{Remark, replay};
use serde::Deserialize;
pub use terminal::{is_capable, restore};
pub use theme::Colours;

pub const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    name: "tui",
    is_for_people: true,
    plug: |bus, options| {
        plug(bus, (options.screen)()?, options.endless).map_err(crate::lines::failure)
    },
};

/// The sections of the settings that the screen reads.
pub struct Config {
    pub screen: Preferences,
    pub keys: Keys,
    pub colours: Colours,
}

/// `[screen]` in the settings.
#[derive(Deserialize)]
pub struct Preferences {
    countdown: Countdown,
    mouse: bool,
    light_lines: bool,
    ascii: bool,
    background: theme::Background,
}

/// Zero turns it off.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "f64")]
struct Countdown(std::time::Duration);

impl TryFrom<f64> for Countdown {
    type Error = &'static str;

    fn try_from(seconds: f64) -> Result<Self, Self::Error> {
        if (0.0..=3600.0).contains(&seconds) {
            Ok(Self(std::time::Duration::from_secs_f64(seconds)))
        } else {
            Err("give up to 3600 seconds, or 0 for no countdown")
        }
    }
}
