//! Earlier names of items that were only renamed.

#[deprecated(note = "renamed to `BrokenBot`")]
pub use crate::arena::BrokenBot as Absent;
