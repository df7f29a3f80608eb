//! One tournament in several processes, merged by `report`.

use serde_json::json;

use crate::support::Sandbox;
use crate::{FIRST, games, played, timeless};

const ARENA: &str = "arena 3x3 first.lua random easy --openings 1 --games 18 --seed 7";

#[test]
fn shares_played_at_the_same_time_make_the_whole() {
    check_shares(|command| format!("printf '%s\\n' 1 2 3 4 | xargs -P 4 -I {{}} {command}"));
}

#[test]
#[ignore = "needs GNU parallel; run `cargo test recipe -- --ignored`"]
fn recipe_for_gnu_parallel_makes_the_whole() {
    check_shares(|command| format!("parallel --jobs 4 {command} ::: 1 2 3 4"));
}

/// `for_each_share` makes a shell line that runs a command four times at once, with 1 to 4 for `{}`.
fn check_shares(for_each_share: fn(&str) -> String) {
    let sandbox = Sandbox::new();
    sandbox.write("first.lua", FIRST);
    let whole = timeless(sandbox.json(&format!("{ARENA} --out whole.jsonl")));
    // First each share has a file of its own, then all write to one at once.
    for out in ["share-{}.jsonl", "shared.jsonl"] {
        let command = format!("noughts {ARENA} --jobs 1 --shard {{}}/4 --out {out}");
        sandbox.shell(&for_each_share(&command)).succeeds();
    }
    assert!(
        (1..=4).all(
            |share| (12..=18).contains(&games(&sandbox, &format!("share-{share}.jsonl")).len())
        )
    );
    assert_eq!(played(&sandbox, "shared.jsonl"), played(&sandbox, "whole.jsonl"));
    for files in [
        "shared.jsonl",
        "share-4.jsonl share-2.jsonl share-1.jsonl share-3.jsonl",
        "share-1.jsonl whole.jsonl share-1.jsonl shared.jsonl",
    ] {
        assert_eq!(timeless(sandbox.json(&format!("report {files}"))), whole, "{files}");
    }

    sandbox
        .run("report share-1.jsonl share-2.jsonl share-4.jsonl")
        .succeeds()
        .complains(&["share 3/4 is missing"]);
    let fourth = sandbox.read("share-4.jsonl");
    sandbox.write("share-4.jsonl", &fourth[..fourth.len() - 10]);
    let partial = sandbox.json("report share-1.jsonl share-2.jsonl share-4.jsonl");
    assert_eq!(partial["missing_shards"], json!(["3/4", "4/4"]));
    assert_eq!(partial["missing_games"], games(&sandbox, "share-3.jsonl").len() + 1);
}

#[test]
fn other_seeds_are_merged_and_other_settings_are_not() {
    let sandbox = Sandbox::new();
    for (file, arguments) in
        [("a", "3x3 --seed 1"), ("b", "3x3 --seed 2"), ("c", "3x3 --nodes 5"), ("d", "4x4")]
    {
        sandbox.run(&format!("arena {arguments} random easy --games 4 --out {file}")).succeeds();
    }
    assert_eq!(sandbox.json("report a b")["games"], 8);
    sandbox.run("report a c").exits(2).complains(&["`--nodes` was 5"]);
    sandbox.run("report a d").exits(2).complains(&["d:3", "--variant"]);
    assert_eq!(sandbox.json("report a d b --variant 4X4")["games"], 4);
    sandbox.run("report a d --variant 4x5").exits(2).complains(&["`4x4`"]);
    sandbox.run("report a nothing").exits(2).complains(&["nothing: there is no such file"]);
}
