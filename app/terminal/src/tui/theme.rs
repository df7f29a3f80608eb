//! Colours and characters, as the settings and the terminal allow.

use noughts_core::text::quoted;
use noughts_sdk::Proof;
use ratatui::style::{Color, Style};
use serde::Deserialize;

use super::{Config, background};

/// `[colours]` in the settings.
#[derive(Clone, Deserialize)]
pub struct Colours {
    players: Vec<Colour>,
    accent: Colour,
    faint: Colour,
    warning: Colour,
    won: Colour,
    drawn: Colour,
    lost: Colour,
    shade_dark: Colour,
    shade_light: Colour,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
struct Colour(Color);

impl TryFrom<String> for Colour {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let name = text.trim();
        let name = if name.eq_ignore_ascii_case("default") { "reset" } else { name };
        let advice = r##"use a name such as "red", "0" to "255", or "#rrggbb""##;
        name.parse().map(Self).map_err(|_| format!("{} is not a colour; {advice}", quoted(&text)))
    }
}

#[derive(Clone)]
pub(super) struct Theme {
    pub ascii: bool,
    pub pieces: bool,
    pub accent: Style,
    pub faint: Style,
    pub warning: Style,
    /// For a dark background and a light one. `None` without colour.
    shades: Option<[Color; 2]>,
    /// `None` if the terminal must be asked.
    light: Option<bool>,
    players: Vec<Style>,
    /// For a loss, a draw and a win.
    proofs: [Style; 3],
}

impl Theme {
    pub(super) fn new(config: &Config) -> Self {
        let (colours, coloured) = (&config.colours, variable("NO_COLOR").is_none());
        let style =
            |colour: Colour| if coloured { Style::new().fg(colour.0) } else { Style::new() };
        let is_light = |pair: String| matches!(pair.rsplit(';').next(), Some("7" | "15"));
        Self {
            ascii: config.screen.ascii || !locale_is_utf8(),
            pieces: config.screen.pieces,
            accent: style(colours.accent).bold(),
            faint: style(colours.faint),
            warning: style(colours.warning).bold(),
            shades: coloured.then_some([colours.shade_dark.0, colours.shade_light.0]),
            light: config.screen.is_light.or_else(|| variable("COLORFGBG").map(is_light)),
            proofs: [colours.lost, colours.drawn, colours.won].map(|colour| style(colour).bold()),
            players: colours.players.iter().map(|&colour| style(colour).bold()).collect(),
        }
    }

    /// The background of highlighted cells.
    pub(super) fn shade(&self) -> Option<Color> {
        Some(self.shades?[usize::from(self.light.unwrap_or_else(background::is_light))])
    }

    /// Consoles and real terminals may print a query that they do not know.
    pub(super) fn must_ask_background(&self) -> bool {
        let is_console = |name: String| name.starts_with("linux") || name.starts_with("vt");
        self.shades.is_some() && self.light.is_none() && !variable("TERM").is_some_and(is_console)
    }

    pub(super) fn player(&self, index: usize) -> Style {
        let place = index.checked_rem(self.players.len());
        place.map_or(Style::new().bold(), |place| self.players[place])
    }

    /// The sign of a proved result, and its style.
    pub(super) fn proof(&self, proof: Proof) -> (&'static str, Style) {
        match proof {
            Proof::Loss => (self.glyph("▼", "v"), self.proofs[0]),
            Proof::Draw => ("=", self.proofs[1]),
            Proof::Win => (self.glyph("▲", "+"), self.proofs[2]),
        }
    }

    pub(super) fn glyph(&self, unicode: &'static str, ascii: &'static str) -> &'static str {
        if self.ascii { ascii } else { unicode }
    }
}

fn variable(name: &str) -> Option<String> {
    let value = std::env::var_os(name).filter(|value| !value.is_empty())?;
    Some(value.to_string_lossy().into_owned())
}

fn locale_is_utf8() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
    locale.is_some_and(|name| name.to_lowercase().replace('-', "").contains("utf8"))
}
