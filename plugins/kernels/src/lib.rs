//! Code that several plugins share: lines, playouts and tactics for `positional/1` games, budgets and threads.

mod bits;
mod gravity;
mod instructions;
mod layout;
mod playouts;
mod pondering;
mod portion;
pub mod stacks;
mod tactics;
mod threads;
mod threats;

pub use bits::members;
pub use gravity::{Columns, NO_CELL};
pub use instructions::with_fastest_instructions;
pub use layout::{FREE, Layout};
pub use playouts::{Instructions, Kernel, Scratch, Start};
pub use pondering::{Pondering, ponder_option};
pub use portion::{Portion, share_of};
pub use tactics::Board;
pub use threads::{threads_of, with_helpers};
pub use threats::{Found, Limits, LineCounts, ThreatSearch};
