//! The calls of a rules plugin.

use std::ffi::{c_char, c_void};

use super::{Extension, Fault, Log, Value};

/// The calls of a rules plugin.
///
/// A `game` is immutable and shared by all threads. A `context` belongs to the thread that opened
/// it. A `state` is `state_size` bytes, rounded up and aligned to 8, owned by the caller.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Rules {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The fewest players, at least 2.
    pub min_seats: u32,
    /// The most players.
    pub max_seats: u32,
    /// Makes a game. Any pointer but null stands for one.
    pub create:
        Option<unsafe extern "C" fn(setup: *const RulesSetup, fault: *mut Fault) -> *mut c_void>,
    /// Optional. Called once, after the game's last context has closed.
    pub destroy: Option<unsafe extern "C" fn(game: *mut c_void)>,
    /// The facts about a game. They live as long as the game.
    pub info: Option<unsafe extern "C" fn(game: *mut c_void) -> *const Info>,
    /// Optional, with `close`. Without them the game itself is every thread's context.
    pub open: Option<unsafe extern "C" fn(game: *mut c_void, fault: *mut Fault) -> *mut c_void>,
    /// Frees a context that `open` made.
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
    /// Says whose turn it is, or who has won.
    pub standing: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            standing: *mut Standing,
            fault: *mut Fault,
        ) -> bool,
    >,
    /// Says what is on each cell.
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
    /// Optional. Finds an extension of the game.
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

/// What rules are given to create a game. Valid during `create` only, except for `log`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct RulesSetup {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// How many will play, from `min_seats` to `max_seats`.
    pub seats: u32,
    /// The plugin's own [`data`](super::Plugin::data).
    pub data: *const c_void,
    /// One for each declared option, in order, checked and with defaults filled in.
    pub options: *const Value,
    /// The length of `options`.
    pub option_count: u32,
    /// Writes to the host's log. It may be kept.
    pub log: Option<Log>,
    /// The first argument of `find_cell`.
    pub host: *const c_void,
    /// Reads the cells that an option lists.
    pub find_cell: Option<FindCell>,
}

/// A required feature: a position can occur more than once in a game.
pub const FEATURE_REPEATS: u32 = 1;

/// The facts about a game, which never change.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Info {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// `FEATURE_` bits. A reader that finds an unknown bit refuses the game.
    pub features: u32,
    /// How many entries of `sizes` are used.
    pub axes: u32,
    /// The length of each axis. The last two are the columns and the rows of a board.
    pub sizes: [u32; 6],
    /// How many play.
    pub seats: u32,
    /// The name of each mark: 1 to 8 characters, with no space or `@`.
    pub marks: *const *const c_char,
    /// The length of `marks`.
    pub mark_count: u32,
    /// Mark `n` is seat `n`'s.
    pub seats_own_marks: bool,
    /// Marks fall down their column, so people may leave out a move's row.
    pub marks_fall: bool,
    /// The bytes in one state.
    pub state_size: u32,
    /// This many bytes at the start of two states are equal exactly when the positions are.
    pub key_size: u32,
    /// The most legal moves in any position.
    pub max_moves: u32,
    /// The rules in words.
    pub summary: *const c_char,
}

/// Whose turn it is, or who has won. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Standing {
    /// The seat to move, or `NONE` once the game is over.
    pub turn: u32,
    /// A bit for each seat that has won.
    pub winners: u64,
}

/// The cell is never part of the game.
pub const CELL_BLOCKED: u32 = 1;
/// The cell is no longer in play.
pub const CELL_CLOSED: u32 = 2;
/// The cell is on a line that ended the game.
pub const CELL_WINNING: u32 = 4;

/// What is on one cell. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CellView {
    /// The mark on the cell, or `NONE`.
    pub mark: u32,
    /// The mark that has won the region that this cell is in.
    pub claim: u32,
    /// Any of the `CELL_` bits.
    pub flags: u32,
}

/// A position as people see it. It comes with every cell empty and no status.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct View {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// One for each cell of the board.
    pub cells: *mut CellView,
    /// A line for the players.
    pub status: [c_char; 256],
}

/// What a move does. It comes with every part `NONE` and no word.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct MoveParts {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// The cell that a mark leaves.
    pub from: u32,
    /// The cell that gets a mark. Only a move that is a word alone has none.
    pub to: u32,
    /// Set only where the mover picks the mark.
    pub mark: u32,
    /// A letter, then letters, digits, `_` or `-`.
    pub word: [c_char; 32],
}
