//! `noughts new plugin`, built outside the repository by the commands that it prints.

use std::path::Path;
use std::process::Command;

use crate::build::edited;
use crate::support::{BINARY, Run, Sandbox, assert_has};

const MANUAL: &str = include_str!("../../docs/plugins.md");

/// The commands under "Next:", as one script.
pub fn next_steps(run: &Run) -> String {
    let steps = run.stdout.split_once("Next:\n").unwrap().1.lines();
    steps.map(|line| line.split_once('#').unwrap().0.trim().to_owned() + "\n").collect()
}

/// With `noughts` installed, no network, and nothing typed.
pub fn shell(sandbox: &Sandbox, script: &str) -> Run {
    let folder = Path::new(BINARY).parent().unwrap().display();
    let mut sh = Command::new("sh");
    sh.args(["-ec", script]).current_dir(sandbox.path()).stdin(std::process::Stdio::null());
    sh.env("PATH", format!("{folder}:{}", std::env::var("PATH").unwrap()));
    sh.env("NOUGHTS_HOME", sandbox.path().join("home")).env("CARGO_NET_OFFLINE", "true");
    // Optimising the SDK would be most of these tests' time.
    sh.env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "0").env("RUSTFLAGS", "-Dwarnings");
    let output = sh.env_remove("CARGO_TARGET_DIR").env_remove("RUST_BACKTRACE").output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { status: output.status.code(), stdout: text(output.stdout), stderr: text(output.stderr) }
}

fn follow(sandbox: &Sandbox, command: &str) -> String {
    let steps = next_steps(&sandbox.run(command).succeeds());
    let run = shell(sandbox, &steps).succeeds().prints(&[": ok."]);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    format!("noughts {command}\n{steps}")
}

fn rebuild_with(sandbox: &Sandbox, name: &str, old: &str, new: &str) {
    let path = format!("{name}/src/lib.rs");
    sandbox.write(&path, edited(&sandbox.read(&path), old, new));
    shell(sandbox, &format!("cd {name}; cargo build --release")).succeeds();
}

#[track_caller]
fn assert_one_panic(run: Run, parts: &[&str]) {
    let run = run.exits(1).complains(parts);
    assert_eq!(run.stderr.matches("panicked").count(), 1, "{}", run.stderr);
    assert!(!run.stderr.contains("RUST_BACKTRACE"), "{}", run.stderr);
}

#[test]
fn a_strategy_in_rust() {
    let sandbox = Sandbox::new();
    let commands = follow(&sandbox, "new plugin mine");
    let code = sandbox.read("mine/src/lib.rs");
    assert_has(MANUAL, &[&commands, &code]);
    assert!(!code.contains("unsafe"));
    let think =
        "noughts think 3x3 mine/target/release/libmine.so --time 20 --moves '1,1 0,1 2,0 1,0'";
    shell(&sandbox, think).succeeds().prints(&["plays 0,2"]);

    rebuild_with(&sandbox, "mine", "position.undo();", "assert!(mv > 99, \"oh dear\");");
    assert_one_panic(
        shell(&sandbox, think),
        &["forfeits: the plugin panicked at src/lib.rs:", "oh dear"],
    );
}

#[test]
fn rules_in_rust() {
    let sandbox = Sandbox::new();
    follow(&sandbox, "new plugin My-game --rules");
    let run = |command: &str| {
        shell(
            &sandbox,
            &format!("cd My-game; noughts {command} --plugin target/release/libmy_game.so"),
        )
    };
    run("perft My-game.toml 6").succeeds().prints(&["54720"]);

    rebuild_with(&sandbox, "My-game", "state[mv as Cell] =", "state[mv as Cell + 99] =");
    assert_one_panic(
        run("perft My-game.toml 2"),
        &["panicked at src/lib.rs:", "index out of bounds"],
    );
    assert_one_panic(run("think My-game.toml mcts --threads 1"), &["index out of bounds"]);
    rebuild_with(
        &sandbox,
        "My-game",
        "Some(lines.clone())",
        "Some(lines.clone()).filter(|_| panic!(\"no lines\"))",
    );
    assert_one_panic(run("show My-game.toml"), &["no lines"]);
}

#[test]
fn a_strategy_and_rules_in_c() {
    follow(&Sandbox::new(), "new plugin mine --c");
    assert_has(MANUAL, &[&follow(&Sandbox::new(), "new plugin mine --c --rules")]);
}
