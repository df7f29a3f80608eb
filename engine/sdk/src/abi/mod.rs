//! The C ABI, field for field as in `include/noughts.h`. Plugins written in Rust need none of it.
//!
//! A struct that begins with `size` may grow at its end; a reader treats what lies past the
//! writer's `size` as zero. In an array of such structs, `size` is also the stride. Text is UTF-8
//! and ends with a zero byte. A call that returns `false` or null has filled in its [`Fault`].

mod extensions;
mod plugin;
mod rules;
mod strategy;

pub use extensions::*;
pub use plugin::*;
pub use rules::*;
pub use strategy::*;

/// Changes only if older plugins can no longer be loaded.
pub const VERSION: u32 = 1;
/// The symbol that a library exports, of type [`Entry`].
pub const ENTRY: &str = "noughts_plugin";
/// No cell, mark, seat or move.
pub const NONE: u32 = u32::MAX;
