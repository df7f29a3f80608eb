//! The two Lua APIs, through the plugin interface.

mod bot_api;
mod limits;
mod mistakes;
mod rules_api;
mod rules_defaults;
mod sandbox;
mod stock;
mod stubs;
mod support;
