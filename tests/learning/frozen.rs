//! A stored memory keeps its meaning: its format, which rules a table is for, and the keys and the
//! moves' numbers of the stock rules and of rules in Lua.

use crate::support::{REPOSITORY, Sandbox};

#[test]
fn a_memory_of_the_first_version_still_means_the_same() {
    let sandbox = Sandbox::new();
    sandbox.shell(&format!("cp '{REPOSITORY}'/tests/release/frozen/0.1-learning/* .")).succeeds();
    let variants = sandbox.read("variants.txt");
    assert_eq!(variants.lines().count(), 18);
    for variant in variants.lines() {
        let run = sandbox.run(&format!("think {variant} recall.lua"));
        assert!(run.stderr.contains("all is as it was"), "{variant}: {}", run.stderr);
    }
}
