//! The `grid` rules, called through the plugin interface.

mod counts;
mod endings;
mod random_variants;
mod referee;
mod refusals;
mod renju;
mod variant;
