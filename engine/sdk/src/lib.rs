//! The plugin interface of noughts.
//!
//! There is one interface, the C ABI in [`abi`]. A Rust plugin implements [`Rules`] or
//! [`Strategy`], wraps it in a [`Plugin`] and hands that to [`export!`]:
//!
//! ```
//! use noughts_sdk::{Manifest, Move, Plugin, Position, Result, Search, Strategy};
//!
//! struct First;
//!
//! impl Strategy for First {
//!     fn choose(&mut self, position: &mut Position, _: &Search) -> Result<Move> {
//!         Ok(position.moves()?[0])
//!     }
//! }
//!
//! fn plugin() -> Plugin {
//!     Plugin::strategy(Manifest::new("first", "Plays the first legal move."), |_| Ok(First))
//! }
//!
//! noughts_sdk::export!(plugin);
//! ```
//!
//! Seats, cells and marks count from 0 here. People see seats counted from 1.

#![deny(missing_docs)]

pub mod abi;
#[allow(unsafe_code)]
mod export;
mod fault;
#[allow(unsafe_code)]
mod ffi;
#[allow(unsafe_code)]
mod import;
mod lines;
mod manifest;
mod position;
mod positional;
mod repetition;
mod rng;
mod rules;
mod search;
mod seats;
mod shape;
pub mod source;
#[allow(unsafe_code)]
mod state;
mod strategy;
mod symmetry;

pub use export::{Exported, MoveSink, Setup, StrategySetup};
pub use fault::{Fault, FaultKind, Result};
pub use import::{CellFinder, Context, Game, Logger, Plugin, Thinker, set_logger};
pub use lines::Lines;
pub use manifest::{Kind, Manifest, OptionSpec, Options, Value};
pub use position::{Ending, Outcome, Position, Snapshot};
pub use rng::Rng;
pub use rules::{
    Blueprint, CellNotes, CellView, Estimate, Info, MoveParts, Positional, Restrictions, Rules,
    Standing, Variable, View,
};
pub use search::{Meter, Report, Search, Supervisor};
pub use seats::Seats;
pub use shape::{Coords, Direction, Shape};
pub use state::{State, StateBuf};
pub use strategy::{Analysis, Proof, Strategy, Verdict};
pub use symmetry::SymmetryGroup;

/// A move, numbered by the rules. What it means does not depend on the position.
pub type Move = u32;
/// A place in the turn order.
pub type Seat = usize;
/// A cell of the board, numbered as [`Shape`] describes.
pub type Cell = usize;
/// An index into the game's marks.
pub type Mark = usize;

/// The most axes that a board can have.
pub const MAX_AXES: usize = 6;
/// The most cells that a board can have.
pub const MAX_CELLS: usize = 16_384;
/// The most players in one game.
pub const MAX_SEATS: usize = 64;
/// The most kinds of mark in one game.
pub const MAX_MARKS: usize = 1024;
/// The most legal moves in one position.
pub const MAX_MOVES: usize = 1 << 20;
/// The most bytes in one state.
pub const MAX_STATE_SIZE: usize = 1 << 20;
/// The most cells in all the lines of `lines/1`, or in all the maps of `symmetries/1`.
pub const MAX_TABLE_CELLS: usize = 1 << 23;
