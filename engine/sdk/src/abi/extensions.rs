//! What a plugin may offer beyond the plain calls. Everything works without them.

use std::ffi::{CStr, c_char, c_void};

use super::{Fault, MoveParts, Search};

/// The name of the rules' extension [`Lines`].
pub const LINES: &CStr = c"lines/1";
/// The name of the rules' extension [`Positional`].
pub const POSITIONAL: &CStr = c"positional/1";
/// The name of the rules' extension [`Positional`], where it may have [`POSITIONAL_CARO`] or [`POSITIONAL_RENJU`].
pub const POSITIONAL_2: &CStr = c"positional/2";
/// The name of the rules' extension [`Symmetries`].
pub const SYMMETRIES: &CStr = c"symmetries/1";
/// The name of the rules' extension [`Playouts`].
pub const PLAYOUTS: &CStr = c"playouts/1";
/// The name of the rules' extension [`Estimate`].
pub const ESTIMATE: &CStr = c"estimate/1";
/// The name of the rules' extension [`Variables`].
pub const VARIABLES: &CStr = c"variables/1";
/// The name of the rules' extension [`WhyNot`].
pub const WHY_NOT: &CStr = c"why-not/1";
/// The name of the rules' extension [`CellNotes`].
pub const CELL_NOTES: &CStr = c"cell-notes/1";
/// The name of the strategies' extension [`Analyse`].
pub const ANALYSE: &CStr = c"analyse/1";

/// Geometry for the screen and for heuristics. It promises nothing about who wins.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Lines {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// How many lines there are.
    pub count: u32,
    /// `count + 1` offsets into `cells`: line `n` runs from `starts[n]` up to `starts[n + 1]`.
    pub starts: *const u32,
    /// The cells of all the lines, one line after another.
    pub cells: *const u32,
}

/// Only the lowest free cell of a column can be claimed.
pub const POSITIONAL_GRAVITY: u32 = 1;
/// The run loses, and everyone else wins.
pub const POSITIONAL_MISERE: u32 = 2;
/// A longer run does not count.
pub const POSITIONAL_EXACT: u32 = 4;
/// Runs go off one edge and on at the opposite one.
pub const POSITIONAL_WRAP: u32 = 8;
/// Only in `positional/2`: a run of exactly `length` with other seats' marks at both ends does not count.
pub const POSITIONAL_CARO: u32 = 16;
/// Only in `positional/2`: the first seat needs exactly five, and loses by a move that renju forbids.
pub const POSITIONAL_RENJU: u32 = 32;

/// Promises that the game is exactly this: the seats take turns in order, a move's number is the
/// free cell that it claims, and the first straight run of `length` ends the game.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Positional {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// `POSITIONAL_` bits. A reader that finds an unknown bit uses the plain calls.
    pub flags: u32,
    /// How many marks in a straight run end the game.
    pub length: u32,
}

/// Maps of the cells that turn every legal game into a legal game with the same result.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Symmetries {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// How many maps there are.
    pub count: u32,
    /// `count` maps, one after another, each with the image of every cell.
    pub maps: *const u32,
}

/// Whole random games, faster than the plain calls can play them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Playouts {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// Plays `count` uniformly random games from an unfinished `state`, and gives the winners of
    /// each. One that is not over after `moves_left` moves is a draw. It advances `seed`.
    pub run: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            moves_left: u32,
            seed: *mut u64,
            winners: *mut u64,
            count: u32,
            fault: *mut Fault,
        ) -> bool,
    >,
}

/// A quick guess at who is winning, which a search uses in place of playouts.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Estimate {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// Guesses the result of an unfinished game of two seats: the mover's chance of a win less
    /// that of a loss, and the chance of a draw, which comes as 0.
    pub run: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            lead: *mut f64,
            draw: *mut f64,
            fault: *mut Fault,
        ) -> bool,
    >,
}

/// The parts of a position that are not on the board, by name. Each is a number or a list of them.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Variables {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// How many variables there are.
    pub count: u32,
    /// The name of each.
    pub names: *const *const c_char,
    /// The length of each list, or `NONE` for a single number.
    pub lengths: *const u32,
    /// Writes the number or numbers of one variable.
    pub read: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            index: u32,
            values: *mut i64,
            fault: *mut Fault,
        ) -> bool,
    >,
}

/// Tells a player why a move is refused.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WhyNot {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// `parts` is a move that is not legal in an unfinished `state`. Its cells and mark are the
    /// game's, but it may have any word. `reason` has `room` bytes, and comes empty; if it is left
    /// so, the engine gives a reason of its own.
    pub run: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            parts: *const MoveParts,
            reason: *mut c_char,
            room: u32,
            fault: *mut Fault,
        ) -> bool,
    >,
}

/// The mover may play there, but the rules forbid it, so it loses.
pub const NOTE_FORBIDDEN: u32 = 1;
/// Its mark leaves the board with the next move.
pub const NOTE_VANISHING: u32 = 2;

/// What the screen should point out on the board. No search asks for it, so it may be slow.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct CellNotes {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// Sets `NOTE_` bits for an unfinished `state`. `notes` has a zero for each cell.
    pub run: Option<
        unsafe extern "C" fn(
            context: *mut c_void,
            state: *const c_void,
            notes: *mut u32,
            fault: *mut Fault,
        ) -> bool,
    >,
}

/// Nothing is proved.
pub const PROOF_UNKNOWN: u32 = 0;
/// The mover wins with perfect play.
pub const PROOF_WIN: u32 = 1;
/// The game is a draw with perfect play.
pub const PROOF_DRAW: u32 = 2;
/// The mover loses against perfect play.
pub const PROOF_LOSS: u32 = 3;

/// What a move, or a position with its best move, is worth to the mover. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Verdict {
    /// The move that is judged or, for a position, its best move or `NONE`.
    pub mv: u32,
    /// One of the `PROOF_` constants.
    pub proof: u32,
    /// From -1 to 1 where nothing is proved, or NaN.
    pub estimate: f64,
}

/// Says what positions and moves are worth.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Analyse {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// Judges the position. If `count` is not 0, `moves` has that many verdicts, each with its
    /// move set, and it judges those too.
    pub run: Option<
        unsafe extern "C" fn(
            player: *mut c_void,
            search: *const Search,
            position: *mut Verdict,
            moves: *mut Verdict,
            count: u32,
            fault: *mut Fault,
        ) -> bool,
    >,
}
