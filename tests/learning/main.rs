//! Bots that learn, through the real binary.

mod file;
mod frozen;
mod memory;
mod playing;
mod stock;
#[path = "../support/mod.rs"]
mod support;
mod training;

use support::Sandbox;

/// It counts its games in `finish`.
const COUNT: &str = "memory.games = (memory.games or 0) + 1";

/// A folder with `bot.lua`, which plays at random. Both pieces of Lua have `game` and `memory`.
fn with_bot(choose: &str, finish: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.lua", script(choose, finish));
    sandbox
}

fn script(choose: &str, finish: &str) -> String {
    format!(
        "return {{
choose = function(game) local memory, moves = game:memory(), game:moves()
{choose}
return moves[math.random(#moves)] end,
finish = function(game) local memory = game:memory()
{finish}
end }}"
    )
}

/// The value of an expression, with the `memory` that `bot.lua` has for a variant.
#[track_caller]
fn recall_in(sandbox: &Sandbox, variant: &str, expression: &str) -> String {
    let input = format!("memory = game:memory()\n{expression}\n");
    let run = sandbox.run_with_input(&format!("repl {variant} --memory bot.lua"), input).succeeds();
    assert_eq!(run.stderr, "");
    run.stdout.trim().to_owned()
}

#[track_caller]
fn recall(sandbox: &Sandbox, expression: &str) -> String {
    recall_in(sandbox, "3x3", expression)
}

/// The names in the folder, with the hidden ones.
fn names(sandbox: &Sandbox) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path()).unwrap();
    let mut names: Vec<_> =
        entries.map(|it| it.unwrap().file_name().into_string().unwrap()).collect();
    names.retain(|name| name != "home");
    names.sort();
    names
}
