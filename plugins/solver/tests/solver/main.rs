//! The solver, through the plugin interface, against a search that takes no shortcuts.

mod budgets;
mod grids;
mod lengths;
mod mazes;
mod proofs;
mod shortcuts;
mod support;
mod threats;
