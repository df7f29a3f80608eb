//! Lua rules and Lua bots, behind the same interface as native ones.
//!
//! Nothing here reads a file: a script is passed in as text, with the modules that it may `require`.

mod board;
mod bot;
mod explain;
mod options;
mod rules;
mod sandbox;
mod vm;

pub use bot::{BotEnv, Helper, HelperFactory, Helpers, Repl, Reply, bot, bot_warnings};
pub use bot::{Learner, Memory, SharedMemory, learner};
pub use rules::{on_rules_warning, rules, rules_warnings};
pub use sandbox::check_syntax;
pub use vm::{on_stalled_rules, start_watchdog};
