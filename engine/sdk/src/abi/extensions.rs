//! What a plugin may offer beyond the plain calls. Everything works without them.

use std::ffi::{CStr, c_void};

use super::{Fault, Search};

pub const LINES: &CStr = c"lines/1";
pub const POSITIONAL: &CStr = c"positional/1";
pub const SYMMETRIES: &CStr = c"symmetries/1";
pub const PLAYOUTS: &CStr = c"playouts/1";
pub const ESTIMATE: &CStr = c"estimate/1";
pub const ANALYSE: &CStr = c"analyse/1";

/// Geometry for the screen and for heuristics. It promises nothing about who wins.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Lines {
    pub size: u32,
    pub count: u32,
    /// `count + 1` offsets into `cells`: line `n` runs from `starts[n]` up to `starts[n + 1]`.
    pub starts: *const u32,
    pub cells: *const u32,
}

pub const POSITIONAL_GRAVITY: u32 = 1;
pub const POSITIONAL_MISERE: u32 = 2;
pub const POSITIONAL_EXACT: u32 = 4;
pub const POSITIONAL_WRAP: u32 = 8;

/// Promises that the game is exactly this: the seats take turns in order, a move's number is the
/// free cell that it claims, and the first straight run of `length` ends the game.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Positional {
    pub size: u32,
    /// Whoever meets a bit that they do not know uses the plain calls.
    pub flags: u32,
    pub length: u32,
}

/// Maps of the cells that turn every legal game into a legal game with the same result.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Symmetries {
    pub size: u32,
    pub count: u32,
    /// `count` maps, one after another, each with the image of every cell.
    pub maps: *const u32,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Playouts {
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

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Estimate {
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

pub const PROOF_UNKNOWN: u32 = 0;
pub const PROOF_WIN: u32 = 1;
pub const PROOF_DRAW: u32 = 2;
pub const PROOF_LOSS: u32 = 3;

/// What a move, or a position with its best move, is worth to the mover. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Verdict {
    pub mv: u32,
    pub proof: u32,
    /// From -1 to 1 where nothing is proved, or NaN.
    pub estimate: f64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Analyse {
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
