//! `noughts new bot`, `rules` and `variant`, and the files for editors that come with them.

use std::path::Path;

use serde_json::{Value, json};

use crate::projects::{next_steps, shell};
use crate::support::{REPOSITORY, Sandbox};

#[test]
fn each_works_by_the_commands_that_it_prints() {
    let sandbox = Sandbox::new();
    for (command, seen) in [
        ("new bot mybot.lua", "mybot.lua: ok"),
        ("new rules sample-ü", "sample-ü.lua: ok"),
        ("new variant 5", "wins"),
    ] {
        shell(&sandbox, &next_steps(&sandbox.run(command).succeeds())).succeeds().prints(&[seen]);
    }
    sandbox.run("check mybot.lua --variant sample-ü.toml --games 2").succeeds();
}

#[test]
fn each_suggestion_in_the_variant_can_be_switched_on() {
    let sandbox = Sandbox::new();
    sandbox.run("new variant mine").succeeds();
    sandbox.write("mine.toml", sandbox.read("mine.toml").replace("\n# ", "\n"));
    sandbox.run("show mine.toml").succeeds().prints(&["gravity = true", "blocked = [\"2,2\"]"]);
}

#[test]
fn nothing_is_overwritten() {
    let sandbox = Sandbox::new();
    let precious = ["mine.toml", "taken/notes", ".luarc.json", ".noughts/variant.schema.json"];
    precious.iter().for_each(|file| drop(sandbox.write(file, "precious")));
    std::os::unix::fs::symlink("elsewhere", sandbox.path().join("link.lua")).unwrap();
    for (command, file) in [
        ("variant mine", "mine.toml"),
        ("rules mine", "mine.toml"),
        ("plugin taken", "taken"),
        ("bot link", "link.lua"),
    ] {
        sandbox.run(&format!("new {command}")).exits(2).complains(&[file, "exists already"]);
    }
    assert!(
        ["mine.lua", "elsewhere", "taken/src"]
            .iter()
            .all(|file| !sandbox.path().join(file).exists())
    );
    sandbox.run("new rules other").succeeds().prints(&["add \".noughts/types\""]);
    precious.iter().for_each(|file| assert_eq!(sandbox.read(file), "precious"));
}

#[test]
fn bad_names_are_refused() {
    let sandbox = Sandbox::new();
    for arguments in [
        "bot ../up",
        "bot ''",
        "rules 'a\"b'",
        "variant 'a b'",
        "plugin 4d",
        "plugin é",
        "bot x --c",
    ] {
        sandbox.run(&format!("new {arguments}")).exits(2);
    }
    assert_eq!(sandbox.path().read_dir().unwrap().count(), 0);
}

#[test]
fn a_script_gets_the_stubs_for_completion() {
    let sandbox = Sandbox::new();
    sandbox.run("new bot mine").succeeds();
    let settings: Value = serde_json::from_str(&sandbox.read(".luarc.json")).unwrap();
    let folder = sandbox.path().join(settings["workspace.library"][0].as_str().unwrap());
    let stubs: String = folder
        .read_dir()
        .unwrap()
        .map(|file| std::fs::read_to_string(file.unwrap().path()).unwrap())
        .collect();
    assert!(
        ["Bot", "Game", "Rules"].iter().all(|class| stubs.contains(&format!("@class {class}"))
            || stubs.contains(&format!("@class (exact) {class}")))
    );
}

#[test]
fn a_variant_names_a_schema_that_has_the_options_of_its_rules() {
    let sandbox = Sandbox::new();
    sandbox.run("new variant mine").succeeds();
    let variant = sandbox.read("mine.toml");
    let path = variant.lines().next().unwrap().strip_prefix("#:schema ").unwrap();
    let schema: Value = serde_json::from_str(&sandbox.read(path)).unwrap();
    let options = |rules: &str| {
        let mut cases = schema["allOf"].as_array().unwrap().iter();
        let case = cases.find(|case| case["if"]["properties"]["rules"]["const"] == rules).unwrap();
        case["then"]["properties"]["options"]["properties"].clone()
    };
    assert_eq!(options("grid")["gravity"]["type"], "boolean");
    assert_eq!(options("notakto.lua")["boards"]["default"], json!(3));
}

/// An unknown key is answered with all those that the reader knows.
#[test]
fn the_schemas_have_the_keys_that_the_readers_do() {
    let sandbox = Sandbox::new();
    sandbox.run("new variant mine").succeeds();
    for (kind, first_line) in [("variant", "rules = 'grid'"), ("bot", "strategy = 'mcts'")] {
        sandbox.write("odd.toml", format!("{first_line}\nqqqqqqqqqqqq = 1"));
        let complaint = sandbox.run("check odd.toml").exits(1).stderr;
        let mut read: Vec<_> = complaint
            .lines()
            .next()
            .unwrap()
            .split_once("; use ")
            .unwrap()
            .1
            .split('`')
            .skip(1)
            .step_by(2)
            .collect();
        let schema: Value =
            serde_json::from_str(&sandbox.read(&format!(".noughts/{kind}.schema.json"))).unwrap();
        let mut described: Vec<_> = schema["properties"].as_object().unwrap().keys().collect();
        read.sort();
        described.sort();
        assert_eq!(described, read);
    }
}

#[test]
fn the_published_schemas_are_current() {
    let sandbox = Sandbox::new();
    sandbox.run("new variant mine").succeeds();
    for kind in ["variant", "bot", "settings"] {
        let current = sandbox.read(&format!(".noughts/{kind}.schema.json"));
        let published = Path::new(REPOSITORY).join(format!("docs/schemas/{kind}.schema.json"));
        if std::env::var_os("UPDATE_SCHEMAS").is_some() {
            std::fs::write(&published, &current).unwrap();
        }
        let advice =
            "is stale; run `UPDATE_SCHEMAS=1 cargo test -p noughts --test plugins schemas`";
        assert!(
            std::fs::read_to_string(published).unwrap() == current,
            "the {kind} schema {advice}"
        );
    }
}
