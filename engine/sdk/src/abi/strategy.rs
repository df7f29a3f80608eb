//! The calls of a strategy plugin.

use std::ffi::{c_char, c_void};

use super::{Extension, Fault, Info, Log, Rules, Value};

/// A `player` serves one seat for one game, on the thread that created it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Strategy {
    pub size: u32,
    pub create:
        Option<unsafe extern "C" fn(setup: *const StrategySetup, fault: *mut Fault) -> *mut c_void>,
    pub destroy: Option<unsafe extern "C" fn(player: *mut c_void)>,
    pub choose: Option<
        unsafe extern "C" fn(
            player: *mut c_void,
            search: *const Search,
            mv: *mut u32,
            fault: *mut Fault,
        ) -> bool,
    >,
    /// Optional. Asked of the player.
    pub extension: Option<Extension>,
    /// Optional. Makes the player just as `create` did, for another game in any seat.
    pub restart: Option<unsafe extern "C" fn(player: *mut c_void, fault: *mut Fault) -> bool>,
}

/// Valid during `create` only, except for `log` and `game`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct StrategySetup {
    pub size: u32,
    pub data: *const c_void,
    /// One for each declared option, in order, checked and with defaults filled in.
    pub options: *const Value,
    pub option_count: u32,
    pub log: Option<Log>,
    /// Valid until the player is destroyed.
    pub game: *const Game,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Game {
    pub size: u32,
    /// A game that reaches this many moves is a draw.
    pub move_limit: u32,
    pub rules: *const Rules,
    /// What the rules' `create` returned.
    pub handle: *mut c_void,
    pub info: *const Info,
    /// `retain` keeps `rules`, `handle` and `info` valid, past the player's end, until `release`.
    pub host: *const c_void,
    pub retain: Option<unsafe extern "C" fn(host: *const c_void)>,
    pub release: Option<unsafe extern "C" fn(host: *const c_void)>,
    /// The library that the rules came from, for messages, or null.
    pub file: *const c_char,
}

/// Valid during the call only. Any thread may use its callbacks until then.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Search {
    pub size: u32,
    pub threads: u32,
    pub state: *const c_void,
    /// Every move from the start of the game.
    pub history: *const u32,
    pub history_length: u32,
    pub seed: u64,
    /// `u64::MAX` where there is no node budget.
    pub nodes: u64,
    /// The most bytes that the search should use.
    pub memory: u64,
    pub host: *const c_void,
    /// Seconds. It drops to zero early when the answer is wanted at once.
    pub time_left: Option<unsafe extern "C" fn(host: *const c_void) -> f64>,
    /// The last report stands for the whole search.
    pub report: Option<unsafe extern "C" fn(host: *const c_void, report: *const Report)>,
    /// A line for the person watching.
    pub print: Option<unsafe extern "C" fn(host: *const c_void, text: *const c_char)>,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Report {
    pub size: u32,
    /// The best move so far, or `NONE`.
    pub best: u32,
    pub nodes: u64,
    /// 0 if the search has none.
    pub depth: u32,
    pub has_score: bool,
    /// Higher is better for the mover.
    pub score: f64,
}
