//! What every plugin has: an entry, options and faults.

use std::ffi::{c_char, c_void};

use super::{Rules, Strategy};

/// The one function that a library exports, under the name [`ENTRY`](super::ENTRY).
pub type Entry = unsafe extern "C" fn() -> *const Plugin;
/// Writes a line to the host's log. Any thread may call it, at any time.
pub type Log = unsafe extern "C" fn(text: *const c_char);
/// Gives the extension of this name, which lives as long as `object`, or null where there is none.
/// Null with a message in the fault is a failure.
pub type Extension = unsafe extern "C" fn(
    object: *mut c_void,
    name: *const c_char,
    fault: *mut Fault,
) -> *const c_void;

/// What the entry returns. It, and all that it points to, lives as long as the process.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plugin {
    /// The [`VERSION`](super::VERSION) that the plugin was built for.
    pub abi_version: u32,
    /// The size of this struct, in bytes.
    pub size: u32,
    /// Letters, digits, `_` and `-`.
    pub name: *const c_char,
    /// One line, for `noughts list`.
    pub about: *const c_char,
    /// The options that the plugin takes.
    pub options: *const OptionSpec,
    /// The length of `options`.
    pub option_count: u32,
    /// Exactly one of `rules` and `strategy` is set.
    pub rules: *const Rules,
    /// Null if the plugin is a set of rules.
    pub strategy: *const Strategy,
    /// The plugin's own, handed back to `create`.
    pub data: *const c_void,
}

/// Only in a [`Value`]: the user gave none, and there is no default.
pub const KIND_UNSET: u32 = 0;
/// A boolean, in [`Value::integer`].
pub const KIND_BOOL: u32 = 1;
/// A whole number, in [`Value::integer`].
pub const KIND_INTEGER: u32 = 2;
/// Any number, in [`Value::number`].
pub const KIND_NUMBER: u32 = 3;
/// A string, in [`Value::text`].
pub const KIND_TEXT: u32 = 4;
/// A list of whole numbers, in [`Value::integers`].
pub const KIND_INTEGERS: u32 = 5;
/// A list of cells, in [`Value::cells`].
pub const KIND_CELLS: u32 = 6;

/// An option that a plugin takes. The host checks what users give against it.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct OptionSpec {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// One of the `KIND_` constants.
    pub kind: u32,
    /// Letters, digits, `_` and `-`.
    pub name: *const c_char,
    /// What the option does, for users.
    pub help: *const c_char,
    /// Null if the option has no default.
    pub default_value: *const Value,
    /// The range of a number, or of each in a list. It holds only where `min < max`.
    pub min: f64,
    /// The upper end of that range, which is included.
    pub max: f64,
}

/// The value of an option.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    /// The size of this struct, in bytes.
    pub size: u32,
    /// One of the `KIND_` constants. It says which field holds the value.
    pub kind: u32,
    /// An integer, or a boolean as 0 or 1.
    pub integer: i64,
    /// For [`KIND_NUMBER`].
    pub number: f64,
    /// For [`KIND_TEXT`].
    pub text: *const c_char,
    /// For [`KIND_INTEGERS`].
    pub integers: *const i64,
    /// For [`KIND_CELLS`], as the user wrote them. [`FindCell`](super::FindCell) reads each.
    pub cells: *const *const c_char,
    /// The length of `integers` or `cells`.
    pub count: u32,
}

/// The callee went wrong.
pub const FAULT_FAILED: u32 = 0;
/// The callee cannot work with this game or these options.
pub const FAULT_REFUSED: u32 = 1;
/// A call to the rules failed. For a strategy, this is no forfeit.
pub const FAULT_RULES: u32 = 2;

/// Why a call failed. The caller provides it, zeroed. It never grows.
#[repr(C)]
pub struct Fault {
    /// One of the `FAULT_` constants.
    pub kind: u32,
    /// The option to blame, if there is one.
    pub option: [c_char; 64],
    /// What went wrong, for users.
    pub message: [c_char; 4096],
}
