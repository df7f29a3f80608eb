//! The calls of a strategy plugin.

use std::ffi::{c_char, c_void};

use super::{Extension, Fault, Info, Log, Rules, Value};

/// The calls of a strategy plugin.
///
/// A `player` serves one seat for one game, on the thread that created it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Strategy {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// Makes a player, or refuses the game. Any pointer but null stands for a player.
    pub create:
        Option<unsafe extern "C" fn(setup: *const StrategySetup, fault: *mut Fault) -> *mut c_void>,
    /// Optional. Frees a player.
    pub destroy: Option<unsafe extern "C" fn(player: *mut c_void)>,
    /// Sets `mv` to a legal move.
    pub choose: Option<
        unsafe extern "C" fn(
            player: *mut c_void,
            search: *const Search,
            mv: *mut u32,
            fault: *mut Fault,
        ) -> bool,
    >,
    /// Optional. Finds an extension of the player.
    pub extension: Option<Extension>,
    /// Optional. Makes the player just as `create` did, for another game in any seat.
    pub restart: Option<unsafe extern "C" fn(player: *mut c_void, fault: *mut Fault) -> bool>,
}

/// What a strategy is given before its game. Valid during `create` only, except for `log` and `game`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct StrategySetup {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The plugin's own [`data`](super::Plugin::data).
    pub data: *const c_void,
    /// One for each declared option, in order, checked and with defaults filled in.
    pub options: *const Value,
    /// The length of `options`.
    pub option_count: u32,
    /// Writes to the host's log. It may be kept.
    pub log: Option<Log>,
    /// Valid until the player is destroyed.
    pub game: *const Game,
}

/// The game that a strategy is to play. It looks ahead by calling these rules.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Game {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// A game that reaches this many moves is a draw.
    pub move_limit: u32,
    /// The calls of the rules. Any optional one may be null.
    pub rules: *const Rules,
    /// What the rules' `create` returned.
    pub handle: *mut c_void,
    /// The facts about the game.
    pub info: *const Info,
    /// `retain` keeps `rules`, `handle` and `info` valid, past the player's end, until `release`.
    pub host: *const c_void,
    /// Called with `host`, to keep the game alive.
    pub retain: Option<unsafe extern "C" fn(host: *const c_void)>,
    /// Called with `host`, once for each `retain`.
    pub release: Option<unsafe extern "C" fn(host: *const c_void)>,
    /// The library that the rules came from, for messages, or null.
    pub file: *const c_char,
}

/// A position and a budget. Any thread may use its callbacks, until the call returns.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Search {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The most threads that the search should use.
    pub threads: u32,
    /// The position, which is unfinished. Copy it before playing on it.
    pub state: *const c_void,
    /// Every move from the start of the game.
    pub history: *const u32,
    /// The length of `history`.
    pub history_length: u32,
    /// The only source of randomness, if games are to be repeatable.
    pub seed: u64,
    /// `u64::MAX` where there is no node budget.
    pub nodes: u64,
    /// The most bytes that the search should use.
    pub memory: u64,
    /// The first argument of each callback.
    pub host: *const c_void,
    /// The seconds left. It drops to zero early when the answer is wanted at once.
    pub time_left: Option<unsafe extern "C" fn(host: *const c_void) -> f64>,
    /// Shows progress. The last report stands for the whole search.
    pub report: Option<unsafe extern "C" fn(host: *const c_void, report: *const Report)>,
    /// A line for the person watching.
    pub print: Option<unsafe extern "C" fn(host: *const c_void, text: *const c_char)>,
}

/// How a search is going.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Report {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The best move so far, or `NONE`.
    pub best: u32,
    /// The nodes used so far.
    pub nodes: u64,
    /// 0 if the search has none.
    pub depth: u32,
    /// Whether `score` is set.
    pub has_score: bool,
    /// Higher is better for the mover.
    pub score: f64,
}
