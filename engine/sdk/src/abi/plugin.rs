//! What every plugin has: an entry, options and faults.

use std::ffi::{c_char, c_void};

use super::{Rules, Strategy};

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

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Plugin {
    pub abi_version: u32,
    pub size: u32,
    pub name: *const c_char,
    pub about: *const c_char,
    pub options: *const OptionSpec,
    pub option_count: u32,
    /// Exactly one of `rules` and `strategy` is set.
    pub rules: *const Rules,
    pub strategy: *const Strategy,
    /// The plugin's own, handed back to `create`.
    pub data: *const c_void,
}

pub const KIND_UNSET: u32 = 0;
pub const KIND_BOOL: u32 = 1;
pub const KIND_INTEGER: u32 = 2;
pub const KIND_NUMBER: u32 = 3;
pub const KIND_TEXT: u32 = 4;
pub const KIND_INTEGERS: u32 = 5;
pub const KIND_CELLS: u32 = 6;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct OptionSpec {
    pub size: u32,
    pub kind: u32,
    pub name: *const c_char,
    pub help: *const c_char,
    /// Null if the option has no default.
    pub default_value: *const Value,
    /// The range of a number, or of each in a list. It holds only where `min < max`.
    pub min: f64,
    pub max: f64,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Value {
    pub size: u32,
    pub kind: u32,
    /// An integer, or a boolean as 0 or 1.
    pub integer: i64,
    pub number: f64,
    pub text: *const c_char,
    pub integers: *const i64,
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

/// Lent by the caller, zeroed. It never grows.
#[repr(C)]
pub struct Fault {
    pub kind: u32,
    /// The option to blame, if there is one.
    pub option: [c_char; 64],
    pub message: [c_char; 4096],
}
