#![allow(dead_code)]
use noughts_core::*;
use noughts_sdk::{Game, Plugin, Thinker};
use std::{collections::BTreeMap, sync::Arc};
pub struct BotEnv {
    pub notation: Notation,
    pub seed: u64,
    pub helpers: Option<Helpers>,
    pub print: Arc<dyn Fn(&str) + Send + Sync>,
}
#[allow(clippy::type_complexity)]
pub struct Helpers {
    pub library: Arc<BTreeMap<String, String>>,
    pub bot: Arc<dyn Fn(&str, &Game) -> noughts_sdk::Result<Helper> + Send + Sync>,
}
pub struct Helper {
    pub thinker: Thinker,
    pub nodes: Option<u64>,
    pub seconds: Option<f64>,
}
pub fn rules(_: &Script, _: &BTreeMap<String, String>) -> noughts_sdk::Result<Plugin> {
    Err(noughts_sdk::Fault::failed("Lua is not built yet"))
}
pub fn bot(_: &Script, _: BotEnv) -> noughts_sdk::Result<Plugin> {
    Err(noughts_sdk::Fault::failed("Lua is not built yet"))
}
pub fn check_syntax(_: &Script) -> noughts_sdk::Result<()> {
    Err(noughts_sdk::Fault::failed("Lua is not built yet"))
}
pub fn on_stalled_rules(_: fn(&str) -> !) {}
