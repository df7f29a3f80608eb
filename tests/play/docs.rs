//! Runs the examples in the docs. A TOML or Lua block whose first line is a comment with a file's
//! name is written to that file. In a `console` block each `$ noughts` line is run, and the lines
//! under it must be in its output, where `...` stands for anything.

use crate::support::{REPOSITORY, Sandbox, assert_has, stock_library};

fn run_examples(page: &str) {
    let (sandbox, text) =
        (Sandbox::new(), std::fs::read_to_string(format!("{REPOSITORY}/{page}")).unwrap());
    sandbox
        .write("target/release/libnoughts_mcts.so", std::fs::read(stock_library("mcts")).unwrap());
    let mut commands = 0;
    for (language, body) in
        text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        let first_line = body.lines().next().unwrap_or_default();
        if let Some(file) =
            first_line.split(' ').nth(1).filter(|file| file.ends_with(&format!(".{language}")))
        {
            sandbox.write(file, body);
        }
        for example in body.split("$ noughts ").skip(1).filter(|_| language == "console") {
            let (arguments, expected) = example.split_once('\n').unwrap();
            let run =
                sandbox.run(arguments).exits(if expected.starts_with("error:") { 2 } else { 0 });
            assert_has(
                &(run.stdout + &run.stderr),
                &expected.lines().flat_map(|line| line.split("...")).collect::<Vec<_>>(),
            );
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn readme() {
    run_examples("README.md");
}

#[test]
fn variants() {
    run_examples("docs/variants.md");
}

#[test]
fn players() {
    run_examples("docs/players.md");
}

#[test]
fn profiles() {
    run_examples("docs/profiles.md");
}
