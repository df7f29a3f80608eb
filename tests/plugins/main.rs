//! Plugins from the outside: real shared libraries, `noughts new` and `noughts check`.

mod bad_libraries;
mod build;
mod check;
mod conformance;
mod in_c;
mod new;
mod projects;
mod stock_libraries;
#[path = "../support/mod.rs"]
mod support;
