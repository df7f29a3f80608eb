//! Other programs' formats and protocols.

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
