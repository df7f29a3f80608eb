//! Other programs' formats and protocols.

pub mod book;
pub mod games;
pub mod move_list;
pub mod picture;
mod reach;
mod rule;
pub mod svg;

macro_rules! protocols {
    ($($module:ident,)*) => {
        $(pub mod $module;)*

        /// The ways to talk to an outside program, beside the engine's own `exec`.
        pub const PROTOCOLS: &[noughts_host::outside::Protocol] = &[$($module::PROTOCOL),*];
    };
}

// Each module has a `PROTOCOL`.
protocols! {
    gomocup,
}
