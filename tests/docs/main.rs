//! Runs the manual. A TOML or Lua block whose first line is a comment with a file's name is written
//! to that file. In a `console` block each `$` line goes to a shell, and the lines under it must be
//! in its output, where `...` stands for anything.

#[path = "../support/mod.rs"]
mod support;

use std::path::{Path, PathBuf};

use support::{REPOSITORY, Sandbox, assert_has, stock_library};

const EXAMPLES: [&str; 3] = ["connect6", "pente", "vanishing"];

fn read(path: impl AsRef<Path>) -> String {
    std::fs::read_to_string(Path::new(REPOSITORY).join(path)).unwrap()
}

fn pages() -> Vec<PathBuf> {
    let docs = std::fs::read_dir(format!("{REPOSITORY}/docs")).unwrap();
    let paths = docs.map(|entry| entry.unwrap().path());
    let pages = paths.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain([Path::new(REPOSITORY).join("README.md")]).collect()
}

/// Gives the number of commands.
fn run_examples(page: &Path) -> usize {
    let (sandbox, text, mut commands) = (Sandbox::new(), read(page), 0);
    let library = std::fs::read(stock_library("mcts")).unwrap();
    sandbox.write("target/release/libnoughts_mcts.so", library);
    for file in EXAMPLES.iter().flat_map(|name| ["lua", "toml"].map(|it| format!("{name}.{it}"))) {
        sandbox.write(&format!("examples/{file}"), read(format!("examples/{file}")));
    }
    for block in text.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        let file =
            body.split_whitespace().nth(1).filter(|it| it.ends_with(&format!(".{language}")));
        file.inspect(|file| drop(sandbox.write(file, body)));
        for example in block.split("\n$ ").skip(1).filter(|_| language == "console") {
            let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
            let run = sandbox.shell(&format!("exec 2>&1; {command}"));
            let fails = expected.starts_with("error:") || expected.contains("can be beaten");
            assert_eq!(run.status != Some(0), fails, "{page:?}: {command}\n{}", run.stdout);
            let parts = expected.lines().flat_map(|line| line.split("..."));
            assert_has(&run.stdout, &parts.map(str::trim_end).collect::<Vec<_>>());
            commands += 1;
        }
    }
    commands
}

#[test]
fn every_example_prints_what_its_page_says() {
    assert!(pages().iter().map(|page| run_examples(page)).sum::<usize>() > 30);
}

#[test]
fn the_page_on_rules_has_the_examples_as_they_are() {
    for name in EXAMPLES {
        assert!(
            read("docs/lua-rules.md").contains(&read(format!("examples/{name}.lua"))),
            "{name}"
        );
    }
}

#[test]
fn every_link_leads_somewhere_and_the_readme_has_every_page() {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-', "")
    };
    for page in pages() {
        let name = page.file_name().unwrap().to_str().unwrap();
        assert!(
            name == "README.md" || read("README.md").contains(&format!("(docs/{name})")),
            "{name}"
        );
        for link in read(&page).split("](").skip(1).map(|rest| rest.split(')').next().unwrap()) {
            let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_anchor = || read(&target).lines().any(|line| anchor(line) == wanted);
            assert!(target.exists() && (wanted.is_empty() || has_anchor()), "{name}: {link}");
        }
    }
}
