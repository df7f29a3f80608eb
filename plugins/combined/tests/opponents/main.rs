//! The stock strategies, called through the plugin interface.

mod budgets;
mod patterns;
mod perfect_play;
mod plain_rules;
mod reuse;
mod support;
mod tactics;
mod variety;
