//! Runs the Lua pages. A block whose first line is a comment with a file's name is written to that
//! file, and each `$ noughts` line must print the lines under it.

use crate::support::{REPOSITORY, Sandbox, assert_has};

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{REPOSITORY}/{path}")).unwrap()
}

fn run_page(sandbox: &Sandbox, page: &str) {
    let mut commands = 0;
    for (language, body) in
        page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'))
    {
        let file =
            body.split_whitespace().nth(1).filter(|file| file.ends_with(&format!(".{language}")));
        file.inspect(|file| drop(sandbox.write(file, body)));
        for example in body.split("$ noughts ").skip(1) {
            let (arguments, expected) = example.split_once('\n').unwrap();
            let run = sandbox.run(arguments).exits(expected.starts_with("error:").into());
            assert_has(&(run.stdout + &run.stderr), &expected.lines().collect::<Vec<_>>());
            commands += 1;
        }
    }
    assert!(commands > 0);
}

#[test]
fn tutorial() {
    run_page(&Sandbox::new(), &read("docs/lua-tutorial.md"));
}

#[test]
fn writing_rules() {
    let (sandbox, page) = (Sandbox::new(), read("docs/lua-rules.md"));
    for name in ["connect6", "pente", "vanishing"] {
        let files = ["lua", "toml"].map(|ending| format!("examples/{name}.{ending}"));
        assert!(page.contains(&read(&files[0])), "the page's copy of {name}.lua is out of date");
        files.iter().for_each(|file| drop(sandbox.write(file, read(file))));
    }
    run_page(&sandbox, &page);
}
