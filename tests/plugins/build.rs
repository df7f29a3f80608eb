//! Builds C plugins in a sandbox.

use std::process::Command;

use serde_json::Value;

use crate::support::{REPOSITORY, Sandbox};

pub const RULES: &str = include_str!("../../plugins/c/rules.c");
pub const STRATEGY: &str = include_str!("../../plugins/c/strategy.c");

pub fn compile(sandbox: &Sandbox, library: &str, source: &str) {
    let (output, source) = (sandbox.write(library, ""), sandbox.write("source.c", source));
    let mut cc = Command::new("cc");
    cc.args([
        "-std=gnu99",
        "-g",
        "-shared",
        "-fPIC",
        &format!("-I{REPOSITORY}/engine/sdk/include"),
    ]);
    let built = cc.arg(source).arg("-o").arg(output).output().unwrap();
    assert!(built.status.success(), "{}", String::from_utf8_lossy(&built.stderr));
}

#[track_caller]
pub fn edited(source: &str, old: &str, new: &str) -> String {
    assert!(source.contains(old), "{old:?} is not in the source");
    source.replacen(old, new, 1)
}

/// The sample strategy, with a statement at the top of `choose`.
pub fn strategy_that(statement: &str) -> String {
    let first_line = "const noughts_rules *rules = player->game->rules;";
    format!(
        "#include <unistd.h>\n{}",
        edited(STRATEGY, first_line, &format!("{statement}\n{first_line}"))
    )
}

/// The moves of one game between bots, and its `ended` event.
pub fn game(sandbox: &Sandbox, arguments: &str) -> (Vec<Value>, Value) {
    let run = sandbox.run(&format!("play {arguments} --ui json --seed 7")).succeeds();
    let moves = run.events("moved").iter().map(|event| event["move"].clone()).collect();
    (moves, run.events("ended").remove(0))
}
