//! An output never replaces an input, another output, or a file of another kind.

use crate::FIRST;
use crate::support::{Sandbox, stock_library};

#[test]
fn an_input_is_refused_under_any_of_its_names() {
    let sandbox = Sandbox::new();
    sandbox.write("bot.lua", FIRST);
    sandbox.write("bot/empty.lua", "");
    sandbox.write("mine.toml", "rules = 'ultimate'");
    sandbox.write("other.toml", "strategy = 'random'");
    sandbox.write("weights", "");
    sandbox.write("x.dylib", std::fs::read(stock_library("mcts")).unwrap());
    let program = "'exec:command=cat weights'";
    let arena = format!("arena mine.toml bot.lua other.toml {program} --plugin x.dylib");
    let play = |bot| format!("play mine.toml -p bot.lua -p {bot} --plugin x.dylib --json --record");
    for input in ["bot.lua", "bot/empty.lua", "mine.toml", "other.toml", "weights", "x.dylib"] {
        let read = || std::fs::read(sandbox.path().join(input)).unwrap();
        let before = read();
        sandbox.shell(&format!("ln -f {input} hard.csv; ln -sf {input} soft.csv")).succeeds();
        let play = play(if input == "weights" { program } else { "other.toml" });
        for command in [format!("{arena} --csv"), format!("{arena} --out"), play] {
            for name in [input, "hard.csv", "soft.csv"] {
                sandbox.run(&format!("{command} {name}")).exits(2).complains(&[name]);
                assert!(read() == before, "{command} {name}");
            }
        }
    }
}

#[test]
fn the_table_replaces_only_a_table() {
    let (sandbox, arena) = (Sandbox::new(), "arena 3x3 random --games 2");
    sandbox
        .run(&format!("{arena} --out new.csv --csv ./new.csv"))
        .exits(2)
        .complains(&["also uses"]);
    assert!(!sandbox.path().join("new.csv").exists());
    sandbox.run(&format!("{arena} --out games.csv")).succeeds();
    sandbox.run("report games.csv --csv games.csv").exits(2).complains(&["also uses"]);
    sandbox.write("notes.txt", "Dear class");
    sandbox.write("a.lua", FIRST);
    sandbox.write("empty.lua", "");
    for file in ["games.csv", "notes.txt", "a.lua", "empty.lua"] {
        let before = sandbox.read(file);
        sandbox
            .run(&format!("{arena} --csv {file}"))
            .exits(2)
            .complains(&[file, "would write over"]);
        assert_eq!(sandbox.read(file), before);
    }
    sandbox.write("old.csv", "a,b");
    for file in ["old.csv", "grades --bom", "grades", "grades"] {
        sandbox.run(&format!("{arena} --out games.csv --csv {file}")).succeeds();
    }
}

#[test]
fn a_byte_order_mark_is_written_only_if_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.run("arena 3x3 random:name=Zoë --games 2 --out g --csv plain.csv").succeeds();
    sandbox.run("report g --csv excel.csv --bom").succeeds();
    let plain = sandbox.read("plain.csv");
    assert!(plain.starts_with("name,") && plain.contains("Zoë"));
    assert_eq!(sandbox.read("excel.csv"), format!("\u{feff}{plain}"));
    sandbox.run("report g --bom").exits(2).complains(&["--csv"]);
}
