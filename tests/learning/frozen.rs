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

#[test]
fn so_do_the_keys_and_moves_under_the_options_of_grid() {
    let (sandbox, frozen) = (Sandbox::new(), format!("'{REPOSITORY}'/tests/release/frozen"));
    sandbox
        .shell(&format!("cp {frozen}/0.1-learning/recall.lua {frozen}/0.1-formats/* ."))
        .succeeds();
    let variants = sandbox.read("variants.txt");
    assert_eq!(variants.lines().count(), 8);
    for variant in variants.lines() {
        sandbox.run(&format!("think {variant} recall.lua")).complains(&["all is as it was"]);
    }
}
