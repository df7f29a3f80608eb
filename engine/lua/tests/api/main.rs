//! The two Lua APIs, through the plugin interface.

mod bot_api;
mod iteration;
mod limits;
mod mistakes;
mod ordinary_lua;
mod rules_api;
mod rules_cache;
mod rules_defaults;
mod rules_symmetries;
mod sandbox;
mod stock;
mod stubs;
mod support;
mod warnings;
