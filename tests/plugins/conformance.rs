//! The conformance test passes every stock variant, and fails on each kind of planted fault.

use noughts_core::{Notation, Recipe, RulesSource, Style, Variant, conformance};
use noughts_sdk::{Options, Value};

use crate::build::compile;
use crate::support::Sandbox;

#[test]
fn every_stock_variant_conforms() {
    let sandbox = Sandbox::new();
    let listed = sandbox.json("list");
    let names: Vec<_> = listed["variants"]
        .as_array()
        .unwrap()
        .iter()
        .map(|entry| entry["name"].as_str().unwrap())
        .collect();
    assert!(names.contains(&"ultimate") && names.contains(&"morris"));
    let run = sandbox.run(&format!("check --games 15 {}", names.join(" "))).succeeds();
    assert!(!run.stdout.contains("Note"), "{}", run.stdout);
    run.prints(&[
        "lines/1, positional/1, symmetries/1 or playouts/1",
        "parts lines/1, symmetries/1, playouts/1, estimate/1 or why-not/1",
    ]);
}

#[test]
fn the_options_of_grid_conform() {
    let sandbox = Sandbox::new();
    for options in [
        "size=4x3 --set wrap=true --set exact=true",
        "size=5x4 --set gravity=true --set 'blocked=1,1 2,3' --set players=3",
        "size=2x3x3 --set gravity=true --set misere=true --set wrap=true",
        "size=[7] --set line=2",
    ] {
        sandbox.run(&format!("check 3x3 --games 30 --set {options}")).succeeds();
    }
}

fn planted() -> Sandbox {
    let sandbox = Sandbox::new();
    compile(&sandbox, "libplanted.so", include_str!("c/planted.c"));
    sandbox.write("planted.toml", "rules = 'planted'");
    sandbox
}

#[track_caller]
fn assert_found(faults: &[(&str, &str)]) {
    let sandbox = planted();
    for (fault, message) in faults {
        println!("{fault}");
        sandbox
            .run(&format!("check libplanted.so --set fault={fault}"))
            .exits(1)
            .complains(&["libplanted.so", message]);
    }
}

#[test]
fn with_no_fault_planted_it_passes() {
    planted()
        .run("check libplanted.so")
        .succeeds()
        .prints(&["200 random games", "lines/1, positional/1, symmetries/1 or playouts/1"]);
}

#[test]
fn faults_in_moves_and_names() {
    assert_found(&[
        ("stuck", "no legal move"),
        ("refuses-legal-move", "not that one"),
        ("listed-twice", "listed twice"),
        ("same-name", "two moves have one name, 2,3"),
        ("changing-name", "is now named"),
    ]);
}

/// The engine makes the names, so this fault is planted in the notation: it is another board's.
#[test]
fn a_name_that_does_not_read_back() {
    let game = |side, blocked: std::ops::Range<usize>| {
        let blocked = Value::Cells(blocked.map(|cell| cell.to_string()).collect());
        let options = Options::default()
            .with("size", Value::Integers(vec![side; 2]))
            .with("blocked", blocked);
        noughts_grid::plugin()
            .create_game(2, &options, None, &|_, cell| Ok(cell.parse().unwrap()))
            .unwrap()
    };
    let recipe = Recipe {
        name: String::new(),
        title: String::new(),
        rules: RulesSource::Plugin("grid".into()),
        seats: 2,
        notation: Style::default(),
        max_moves: None,
        options: Default::default(),
    };
    let variant = Variant {
        recipe,
        game: game(4, 0..9),
        notation: Notation::new(Style::default(), &game(3, 0..0)),
    };
    let breach = conformance::check(&variant, 1, 5, &|| {}).unwrap_err();
    assert!(breach.what.contains("does not read back"), "{breach:?}");
}

#[test]
fn counts_and_cells_out_of_range() {
    assert_found(&[
        ("too-many-moves", "gave 9 moves, more than their `max_moves` of 4"),
        ("stray-cell", "gave cell 9"),
        ("stray-mark", "gave mark 2"),
        ("stray-turn", "seat 3 of 2"),
        ("stray-winner", "seat 3 of 2 a winner"),
        ("stray-line", "off the board"),
        ("overrun", "past the end of the state"),
    ]);
}

#[test]
fn faults_in_states_and_keys() {
    assert_found(&[
        ("chance", "two different states"),
        ("unsteady-order", "two different lists of moves"),
        ("writes-on-read", "should only read"),
        ("short-key", "two positions have one key"),
        ("long-key", "one position has two keys"),
        ("undeclared-repeat", "do not declare that positions repeat"),
    ]);
}

#[test]
fn games_that_do_not_begin_or_end() {
    assert_found(&[("over-at-once", "over before its first move"), ("endless", "no game ended")]);
    planted()
        .run("check libplanted.so --set fault=endless --set max_moves=20 --games 5")
        .succeeds();
}

#[test]
fn extensions_that_disagree_with_the_plain_calls() {
    assert_found(&[
        ("missing-line", "lacks the line"),
        ("line-twice", "twice"),
        ("failing-lines", "no lines today"),
        ("wrong-winning-cells", "hold none of the lines"),
        ("false-symmetry", "is no symmetry"),
        ("false-misere", "another turn or outcome"),
        ("false-gravity", "other legal moves"),
        ("biased-playouts", "disagrees with the plain calls"),
        ("unlimited-playouts", "disagrees with the plain calls: with a limit of"),
        ("unseeded-playouts", "two different results from one seed"),
        ("stuck-seed", "does not advance its seed"),
    ]);
}

#[test]
fn rules_that_take_their_process_down() {
    assert_found(&[
        ("crash", "SIGSEGV"),
        ("exit", "ended the process"),
        ("hang", "has not returned"),
    ]);
}

#[test]
fn a_fault_comes_with_a_command_that_shows_its_position() {
    let sandbox = planted();
    let run = sandbox.run("check libplanted.so --set fault=listed-twice").exits(1);
    let command = run.stderr.split_once("To see the position: noughts ").unwrap().1;
    let position = sandbox.json(command.trim());
    let legal = position["legal"].as_array().unwrap();
    assert_eq!((legal.len(), legal.first()), (8, legal.last()));
}
