//! Input adapters and renderers. Each is a listener on the bus.

mod axis;
mod front_ends;
mod lines;
pub mod menu;
mod script_output;
pub mod wording;

pub use front_ends::{FrontEnd, Options};
pub use script_output::ScriptOutput;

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
