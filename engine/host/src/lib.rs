//! Reads TOML, finds plugins and scripts, and runs players, in worker processes where it must.

mod catalogue;
mod deprecated;
mod document;
mod files;
mod home;
#[allow(unsafe_code)]
mod library;
mod memory;
mod options;
pub mod outside;
mod player;
mod process;
pub mod record;
mod settings;
mod variant;
mod worker;

pub use catalogue::{Catalogue, Listing, Origin, Stock};
pub use files::{
    check_output, has_extension, note_input, read_text, read_text_from, unreadable, unwritable,
};
pub use home::Home;
pub use memory::Learning;
pub use options::describe_kind;
pub use player::{BotSpec, Conditions, Limits, PlayerSpec, Timer, Timing, is_bot_file, tell_apart};
pub use settings::Settings;
pub use variant::VariantSpec;
pub use worker::{Task, TaskObserver, Workers, is_worker, serve, with_hang_check};
