//! The front ends that `--ui` chooses from. Each is one or more listeners on the bus.

mod editor;
mod lines;
mod lobby;
pub mod menu;
pub mod review;
pub mod saved;
mod script_output;
pub mod wording;

pub use lobby::Links;
use noughts_core::{Bus, Result};
pub use script_output::ScriptOutput;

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
    pub screen: &'a dyn Fn() -> Result<tui::Config>,
    /// Something else starts each next game.
    pub endless: bool,
    /// Only at the host of a hosted game.
    pub links: Option<&'a Links>,
}

impl Options<'_> {
    fn plug_lobby(&self, bus: &mut Bus) -> Result<()> {
        bus.plug(lobby::Lobby::default());
        self.links.map_or(Ok(()), Links::print).map_err(lines::failure)
    }
}

macro_rules! front_ends {
    ($($module:ident,)*) => {
        $(pub mod $module;)*

        pub const FRONT_ENDS: &[FrontEnd] = &[$($module::FRONT_END),*];
    };
}

// Each module has a `FRONT_END`.
front_ends! {
    tui,
    plain,
    json,
}
