//! The full-screen front end: the game, the start menu and the replay viewer.
//!
//! Each draws a whole [`canvas`] from its own state, and [`terminal`] writes what has changed.

mod background;
mod board;
mod canvas;
mod game;
mod games;
mod input;
mod keys;
mod menu;
mod page;
mod pager;
mod panel;
mod replay;
mod terminal;
mod theme;

use std::time::Duration;

use board::{Board, Highlight, Marks, Picture, Value};
use canvas::{Button, Canvas, take_bottom, take_top};
pub use game::plug;
use input::Input;
use keys::{Action, Key, Step};
use page::{Page, Shortcut, draw_heading, draw_shortcuts, text_column};
use pager::Pager;
use terminal::Terminal;
use theme::Theme;

pub use games::games;
pub use keys::Keys;
pub use menu::menu;
pub use replay::{Remark, replay};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
pub use terminal::{is_capable, restore, while_restored};
pub use theme::Colours;

pub const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    name: "tui",
    is_for_people: true,
    plug: |bus, options| {
        let (config, links) = ((options.screen)()?, options.links.map(crate::Links::lines));
        options.plug_lobby(bus)?;
        plug(bus, config, options.endless, &links.unwrap_or_default())
            .map_err(crate::lines::failure)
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
    /// Zero turns it off.
    #[serde(deserialize_with = "countdown")]
    countdown: Duration,
    mouse: bool,
    light_lines: bool,
    pieces: bool,
    ascii: bool,
    /// `None` for `auto`.
    #[serde(rename = "background", deserialize_with = "is_light")]
    is_light: Option<bool>,
}

fn countdown<'de, D: Deserializer<'de>>(value: D) -> Result<Duration, D::Error> {
    match f64::deserialize(value)? {
        seconds @ 0.0..=3600.0 => Ok(Duration::from_secs_f64(seconds)),
        _ => Err(Error::custom("give up to 3600 seconds, or 0 for no countdown")),
    }
}

fn is_light<'de, D: Deserializer<'de>>(value: D) -> Result<Option<bool>, D::Error> {
    match String::deserialize(value)?.trim().to_lowercase().as_str() {
        "auto" => Ok(None),
        name @ ("dark" | "light") => Ok(Some(name == "light")),
        _ => Err(Error::custom("use `auto`, `dark` or `light`")),
    }
}
