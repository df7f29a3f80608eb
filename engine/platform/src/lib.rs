//! All that is particular to Unix. A port to another system replaces this crate alone.
#![allow(unsafe_code)]

pub mod clock;
pub mod crash;
mod deprecated;
pub mod files;
pub mod library;
pub mod pipes;
pub mod process;
pub mod signals;
pub mod terminal;
pub mod thread;
