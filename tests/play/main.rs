//! The commands, the plain and JSON games and the configuration, through the real binary.

mod commands;
mod configuration;
mod json_game;
mod logging;
mod plain_game;
mod replay;
#[path = "../support/mod.rs"]
mod support;
