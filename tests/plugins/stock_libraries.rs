//! Each stock plugin's shared library does exactly what its built-in copy does.

use serde_json::Value;

use crate::build::game;
use crate::support::{Sandbox, stock_library};

fn listed(sandbox: &Sandbox, flags: &str) -> Vec<Value> {
    sandbox.json(&format!("list {flags}"))["plugins"].as_array().unwrap().clone()
}

/// Counts and games that depend on this plugin.
fn behaviour(sandbox: &Sandbox, plugin: &Value, flags: &str) -> Vec<Value> {
    let name = plugin["name"].as_str().unwrap();
    let moves_of = |variant: &str, first: &str, second: &str| {
        let (moves, ended) = game(
            sandbox,
            &format!("{variant} -p {first} -p {second} --nodes 200 --time 60 {flags}"),
        );
        assert_eq!(ended["reason"], "rules");
        Value::from(moves)
    };
    if plugin["about"].as_str().unwrap().starts_with("Strategy") {
        let variants = if name == "patterns" {
            ["3x3", "gomoku", "renju"]
        } else {
            ["3x3", "connect4", "wild"]
        };
        return variants.map(|variant| moves_of(variant, name, "random")).into();
    }
    let variants: &[&str] = if name == "grid" { &["3x3", "connect4", "qubic"] } else { &[name] };
    let of_variant = |variant: &&str| {
        let counts = sandbox.json(&format!("perft {variant} 3 {flags}"))["counts"].clone();
        [counts, moves_of(variant, "mcts", "minimax")]
    };
    variants.iter().flat_map(of_variant).collect()
}

#[test]
fn loaded_and_built_in_plugins_agree() {
    let bare = Sandbox::new();
    let plugins = listed(&bare, "");
    assert!(plugins.len() >= 5);
    for plugin in plugins {
        let name = plugin["name"].as_str().unwrap();
        let (library, installed) = (stock_library(name), Sandbox::new());
        let flag = format!("--plugin {}", shlex::try_quote(library.to_str().unwrap()).unwrap());
        installed.write("home/plugins/renamed.so", std::fs::read(&library).unwrap());
        let expected = behaviour(&bare, &plugin, "");
        for (sandbox, flags) in [(&bare, flag.as_str()), (&installed, "")] {
            let entry = listed(sandbox, flags).into_iter().find(|entry| entry["name"] == name);
            assert_ne!(entry.unwrap()["source"], "built in");
            assert_eq!(behaviour(sandbox, &plugin, flags), expected, "{name} {flags}");
        }
    }
}
