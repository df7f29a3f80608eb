//! Lua bots and rules through the real binary, with their workers.

mod broken_bots;
mod broken_rules;
mod games;
mod live;
mod ordinary_lua;
mod repl;
mod rules_extensions;
#[path = "../support/mod.rs"]
mod support;

/// A bot whose `choose` is `body`, on line 2.
fn bot_with(body: &str) -> String {
    format!("return {{ choose = function(game, options)\n{body}\nend }}\n")
}

const FIRST_MOVE: &str = "return game:moves()[1]";
