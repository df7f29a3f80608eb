//! Which front end to use, from the flags, the settings and the terminal.

use clap::builder::{PossibleValuesParser, TypedValueParser};
use noughts::{Error, Result};
use noughts_core::text::{listed, quoted};
use noughts_host::{Catalogue, Settings};
use noughts_ui::{FRONT_ENDS, FrontEnd, plain, tui};
use serde::Deserialize;

use super::{Defaults, browser};
use crate::output;

#[derive(clap::Args, Clone, Default)]
pub struct UiFlags {
    /// The front end; `web` is only for `play` and `review` [default: auto]
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(Ui::names()).try_map(Ui::try_from))]
    ui: Option<Ui>,

    /// The same as `--ui json`
    #[arg(long, conflicts_with = "ui")]
    json: bool,
}

/// One of [`Ui::names`].
#[derive(Clone, Deserialize)]
#[serde(try_from = "String")]
pub(super) struct Ui(String);

impl Ui {
    fn names() -> impl Iterator<Item = &'static str> {
        let in_terminal = FRONT_ENDS.iter().map(|front_end| front_end.name);
        std::iter::once("auto").chain(in_terminal).chain([browser::FRONT_END.name])
    }
}

impl TryFrom<String> for Ui {
    type Error = String;

    fn try_from(name: String) -> std::result::Result<Self, String> {
        let known = Self::names().find(|known| known.eq_ignore_ascii_case(name.trim()));
        let advice = || format!("use {}", listed(Self::names().map(quoted), "or"));
        known.map(|name| Self(name.to_owned())).ok_or_else(advice)
    }
}

impl UiFlags {
    pub(super) fn for_play(
        &self,
        catalogue: &Catalogue,
        settings: &Settings,
    ) -> Result<&'static FrontEnd> {
        match self.name(settings)? == browser::FRONT_END.name {
            true => Ok(&browser::FRONT_END),
            false => self.for_terminal(catalogue, settings),
        }
    }

    /// `web` in the settings is taken for `auto`.
    pub fn for_terminal(
        &self,
        catalogue: &Catalogue,
        settings: &Settings,
    ) -> Result<&'static FrontEnd> {
        let name = self.name(settings)?;
        if self.ui.is_some() && name == browser::FRONT_END.name {
            return Err(Error::bad_input(
                "`--ui web` is for `play` and `review`; to play a hosted game in a browser, open a seat's link (a host gets one with `-p remote`)",
            ));
        }
        let front_end = match FRONT_ENDS.iter().find(|known| known.name == name) {
            Some(chosen) if name != "tui" => chosen,
            _ if tui::is_capable() => &tui::FRONT_END,
            _ => &plain::FRONT_END,
        };
        if self.ui.is_some() && name == "tui" && front_end.name != name {
            output::warn(
                "the full screen does not work on this terminal, so this is the plain game",
            );
        } else if front_end.name == "tui"
            && let Some(path) = crate::logging::redirect(catalogue)
        {
            output::note(&format!("The log goes to {}", path.display()));
        }
        Ok(front_end)
    }

    fn name(&self, settings: &Settings) -> Result<String> {
        let Defaults { ui: usual, .. } = settings.section("play")?;
        Ok(if self.json { "json".to_owned() } else { self.ui.clone().unwrap_or(usual).0 })
    }
}
