//! The statistics of matches. `docs/testing-bots.md` gives the methods.

mod elo;
mod sprt;

pub use elo::{Rating, Samples};
pub use sprt::{Sprt, SprtState};
