//! The stock strategies, called through the plugin interface.

mod budgets;
mod perfect_play;
mod plain_rules;
mod support;
mod tactics;
mod variety;
