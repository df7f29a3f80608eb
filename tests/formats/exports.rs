//! `noughts export`, and `show --svg`.

use serde_json::json;

use crate::games_of;
use crate::support::{Sandbox, assert_has};

const NAMES: [&str; 2] = ["1,2", "a]\\;B[aa] <b>&\u{1b}\n\u{ffff}"];

/// A file with one game of `gomoku`, whose players have the `NAMES`.
fn with_odd_names() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("arena gomoku random --games 1 --seed 1 --out plain.jsonl").succeeds();
    let mut lines = sandbox.run("export plain.jsonl --to jsonl").json_lines();
    lines[1]["players"] = json!(NAMES);
    sandbox.write("odd.jsonl", format!("{}\n{}\n", lines[0], lines[1]));
    sandbox
}

#[test]
fn games_come_back_from_each_format_as_they_went() {
    for variant in
        ["gomoku", "gomoku-exact", "renju", "caro", "caro --set exact=false --set size=30x9"]
    {
        let sandbox = Sandbox::new();
        sandbox
            .run(&format!(
                "arena {variant} random random --games 6 --seed 1 --jobs 1 --out own.jsonl"
            ))
            .succeeds();
        let export = "noughts export own.jsonl --to";
        sandbox
            .shell(&format!("{export} sgf > all.sgf && {export} psq --game 2 > second.psq"))
            .succeeds();
        let [mut own, mut sgf, psq] =
            ["own.jsonl", "all.sgf", "second.psq"].map(|it| games_of(&sandbox, it));
        assert_eq!(psq, sgf[1..2]);
        if variant.contains("--set") {
            assert_eq!(sgf[0][0], "caro-or-more-30x9");
            own.iter_mut().chain(&mut sgf).for_each(|game| game[0] = json!(null));
        }
        assert_eq!(own, sgf, "{variant}");
    }
}

#[test]
fn the_files_are_as_other_programs_write_them() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input("play renju -p human -p human --moves h8h12", "resign\n").succeeds();
    let sgf = "(;FF[4]GM[4]CA[UTF-8]SZ[15]RU[4]PB[human]PW[human 2]RE[W+R];B[hh];W[hd])\n";
    assert_eq!(sandbox.run("export --to sgf").stdout, sgf);
    let psq =
        "Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n8,4,0\r\nhuman\r\nhuman 2\r\n-1\r\n2,Renju\r\n";
    assert_eq!(sandbox.run("export --to PSQ").stdout, psq);
}

#[test]
fn no_format_turns_an_unknown_result_into_a_draw() {
    let sandbox = Sandbox::new();
    sandbox.write("open.sgf", "(;GM[4]SZ[15];B[hh])");
    for format in ["jsonl", "sgf", "psq"] {
        sandbox.shell(&format!("noughts export open.sgf --to {format} > copy.{format}")).succeeds();
        assert_eq!(games_of(&sandbox, &format!("copy.{format}"))[0][3], json!(null));
    }
    sandbox.run("export open.sgf --to svg").prints(&["is unknown"]);
}

#[test]
fn names_stay_text() {
    let (sandbox, escaped) = (with_odd_names(), "a]\\;B[aa] <b>&\\u{1b}\\n\u{ffff}");
    let original = games_of(&sandbox, "odd.jsonl").remove(0);
    for (format, first) in [("sgf", "1,2"), ("psq", "'1,2")] {
        sandbox.shell(&format!("noughts export odd.jsonl --to {format} > odd.{format}")).succeeds();
        let game = games_of(&sandbox, &format!("odd.{format}")).remove(0);
        assert_eq!(json!([game[1], game[2]]), json!([[first, escaped], original[2]]));
    }
    let svg = sandbox.run("export odd.jsonl --to svg").succeeds().stdout;
    assert_has(&svg, &["&lt;b&gt;&amp;\\u{1b}\\n"]);
    assert!(!svg.contains(['\u{1b}', '\u{ffff}']));
}

#[test]
fn a_game_that_a_format_cannot_hold_is_refused() {
    for (variant, format, message) in [
        ("3x3", "sgf", "five in a row"),
        ("connect6", "psq", "five in a row"),
        ("gomoku --set size=53x5", "sgf", "no board past 52x52"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("arena {variant} random --games 1 --out own.jsonl")).succeeds();
        let run =
            sandbox.run(&format!("export own.jsonl --to {format}")).exits(2).complains(&[message]);
        assert_eq!(run.stdout, "");
    }
}

#[test]
fn a_picture_of_any_variant_has_a_square_for_each_cell_and_a_number_for_each_move() {
    let sandbox = Sandbox::new();
    for variant in
        ["gomoku", "4d --seats 3", "ultimate", "morris", "vanishing", "wild", "3x3 --set size=[9]"]
    {
        sandbox.shell("rm -f own.jsonl").succeeds();
        sandbox
            .run(&format!("arena {variant} random --games 1 --seed 1 --out own.jsonl"))
            .succeeds();
        let svg = sandbox.run("export own.jsonl --to svg").succeeds().stdout;
        let size = sandbox.json(&format!("show {variant}"))["size"].clone();
        let cells: u64 = size.as_array().unwrap().iter().filter_map(|it| it.as_u64()).product();
        assert_eq!(
            svg.lines().filter(|it| it.starts_with("<rect") && it.contains("stroke")).count()
                as u64,
            cells
        );
        let moves = games_of(&sandbox, "own.jsonl")[0][2].as_str().unwrap().split(' ').count();
        let texts = svg.split("<text").filter(|it| !it.starts_with(" fill=\"#66666b\""));
        let numbers = texts.filter(|it| it.lines().nth(1).unwrap().parse::<usize>().is_ok());
        assert_eq!(numbers.count() + svg.matches("\u{a0}(").count(), moves, "{variant}");
    }
    sandbox
        .run("show 3x3 --set swap=true --moves '1,1 swap' --svg")
        .prints(&["2\u{a0}(swap)", "is to move"]);
}
