//! The SDK's own files. `noughts new plugin` copies them, so a plugin needs no published crate.

/// `noughts.h`, the interface for C.
pub const HEADER: &str = include_str!("../include/noughts.h");

macro_rules! with_text {
    ($($path:literal),* $(,)?) => {
        &[$(($path, include_str!(concat!("../", $path)))),*]
    };
}

/// The path and text of every file that this crate is built from, except its `Cargo.toml`.
pub const FILES: &[(&str, &str)] = with_text![
    "include/noughts.h",
    "src/abi/extensions.rs",
    "src/abi/mod.rs",
    "src/abi/plugin.rs",
    "src/abi/rules.rs",
    "src/abi/strategy.rs",
    "src/export/context.rs",
    "src/export/game.rs",
    "src/export/mod.rs",
    "src/export/move_sink.rs",
    "src/export/panics.rs",
    "src/export/strategy.rs",
    "src/fault.rs",
    "src/ffi.rs",
    "src/import/context.rs",
    "src/import/extensions.rs",
    "src/import/game.rs",
    "src/import/log.rs",
    "src/import/mod.rs",
    "src/import/plugin.rs",
    "src/import/thinker.rs",
    "src/lib.rs",
    "src/lines.rs",
    "src/manifest.rs",
    "src/position.rs",
    "src/positional.rs",
    "src/repetition.rs",
    "src/rng.rs",
    "src/rules.rs",
    "src/search.rs",
    "src/seats.rs",
    "src/shape.rs",
    "src/source.rs",
    "src/state.rs",
    "src/strategy.rs",
    "src/symmetry.rs",
];
