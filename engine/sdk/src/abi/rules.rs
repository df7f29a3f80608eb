//! The calls of a rules plugin.

use std::ffi::{c_char, c_void};

use super::{Extension, Fault, Log, Value};

/// A `game` is immutable and shared by all threads. A `context` belongs to the thread that opened
/// it. A `state` is `state_size` bytes, rounded up and aligned to 8, owned by the caller.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Rules {
    pub size: u32,
    pub min_seats: u32,
    pub max_seats: u32,
    pub create:
        Option<unsafe extern "C" fn(setup: *const RulesSetup, fault: *mut Fault) -> *mut c_void>,
    pub destroy: Option<unsafe extern "C" fn(game: *mut c_void)>,
    /// What it points to lives as long as the game.
    pub info: Option<unsafe extern "C" fn(game: *mut c_void) -> *const Info>,
    /// Optional, with `close`. Without them the game itself is every thread's context.
    pub open: Option<unsafe extern "C" fn(game: *mut c_void, fault: *mut Fault) -> *mut c_void>,
    pub close: Option<unsafe extern "C" fn(context: *mut c_void)>,
    /// Turns a zeroed state into the first position.
    pub start: Option<
        unsafe extern "C" fn(context: *mut c_void, state: *mut c_void, fault: *mut Fault) -> bool,
    >,
    /// Lists the moves of an unfinished game in a fixed order. `moves` has room for `max_moves`.
    pub moves: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            moves: *mut u32,
            count: *mut u32,
            fault: *mut Fault,
        ) -> bool,
    >,
    /// Makes a move that is known to be legal.
    pub play: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *mut c_void,
            mv: u32,
            fault: *mut Fault,
        ) -> bool,
    >,
    pub standing: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            standing: *mut Standing,
            fault: *mut Fault,
        ) -> bool,
    >,
    pub view: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            view: *mut View,
            fault: *mut Fault,
        ) -> bool,
    >,
    /// Optional. Without it, a move's number is the cell that it marks.
    pub describe: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            mv: u32,
            parts: *mut MoveParts,
            fault: *mut Fault,
        ) -> bool,
    >,
    /// Optional. Asked of the game.
    pub extension: Option<Extension>,
}

/// Reads a cell in the variant's notation, on a board of the given axes.
pub type FindCell = unsafe extern "C" fn(
    host: *const c_void,
    sizes: *const u32,
    axes: u32,
    text: *const c_char,
    cell: *mut u32,
    fault: *mut Fault,
) -> bool;

/// Valid during `create` only, except for `log`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RulesSetup {
    pub size: u32,
    pub seats: u32,
    pub data: *const c_void,
    /// One for each declared option, in order, checked and with defaults filled in.
    pub options: *const Value,
    pub option_count: u32,
    pub log: Option<Log>,
    pub host: *const c_void,
    pub find_cell: Option<FindCell>,
}

/// A required feature: a position can occur more than once in a game.
pub const FEATURE_REPEATS: u32 = 1;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Info {
    pub size: u32,
    /// Whoever meets a bit that they do not know refuses the game.
    pub features: u32,
    pub axes: u32,
    pub sizes: [u32; 6],
    pub seats: u32,
    pub marks: *const *const c_char,
    pub mark_count: u32,
    /// Mark `n` is seat `n`'s.
    pub seats_own_marks: bool,
    pub marks_fall: bool,
    pub state_size: u32,
    /// This many bytes at the start of two states are equal exactly when the positions are.
    pub key_size: u32,
    /// The most legal moves in any position.
    pub max_moves: u32,
    /// The rules in words.
    pub summary: *const c_char,
}

/// It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Standing {
    /// The seat to move, or `NONE` once the game is over.
    pub turn: u32,
    /// A bit for each seat that has won.
    pub winners: u64,
}

pub const CELL_BLOCKED: u32 = 1;
pub const CELL_CLOSED: u32 = 2;
pub const CELL_WINNING: u32 = 4;

/// It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CellView {
    pub mark: u32,
    /// The mark that has won the region that this cell is in.
    pub claim: u32,
    pub flags: u32,
}

/// Comes with every cell empty and no status.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct View {
    pub size: u32,
    pub cells: *mut CellView,
    pub status: [c_char; 256],
}

/// Comes with every part `NONE` and no word.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MoveParts {
    pub size: u32,
    pub from: u32,
    pub to: u32,
    /// Set only where the mover picks the mark.
    pub mark: u32,
    pub word: [c_char; 32],
}
