//! Runs the examples in the docs through a shell, since they have globs and GNU parallel in them.
//! A Lua block that begins with a file's name is written to that file. In a `console` block, the
//! lines under each command must be in its output.

use std::path::Path;
use std::process::Command;

use crate::support::{BINARY, REPOSITORY, Sandbox, assert_has};

fn run_examples(page: &str) {
    let (sandbox, text) =
        (Sandbox::new(), std::fs::read_to_string(format!("{REPOSITORY}/{page}")).unwrap());
    let path = format!(
        "{}:{}",
        Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    let mut commands = 0;
    for block in text.split("```").skip(1).step_by(2) {
        if let Some((file, script)) =
            block.strip_prefix("lua\n-- ").and_then(|rest| rest.split_once('\n'))
        {
            sandbox.write(file, format!("-- {file}\n{script}"));
        }
        for example in block.split("\n$ ").skip(1).filter(|_| block.starts_with("console")) {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let mut shell = Command::new("sh");
            shell
                .args(["-c", &format!("exec 2>&1; {command}")])
                .current_dir(sandbox.path())
                .env("PATH", &path);
            let output = shell
                .envs(["HOME", "NOUGHTS_HOME"].map(|name| (name, sandbox.path())))
                .output()
                .unwrap();
            let printed = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success(), "{command}\n{printed}");
            let lines = expected.lines().map(|line| line.trim_end_matches("...").trim_end());
            assert_has(&printed, &lines.collect::<Vec<_>>());
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn testing_bots() {
    run_examples("docs/testing-bots.md");
}

#[test]
fn records() {
    run_examples("docs/records.md");
}
