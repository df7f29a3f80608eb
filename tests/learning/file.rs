//! The file `NAME.memory`.

use crate::support::{REPOSITORY, Sandbox};
use crate::{COUNT, names, recall, recall_in, with_bot};

const USERS: [&str; 3] =
    ["think 3x3 bot.lua", "train 3x3 bot.lua --games 1", "play 3x3 -p bot.lua -p random --learn"];

fn trained() -> (Sandbox, String) {
    let sandbox = with_bot("", &format!("{COUNT} memory.move = game:history()[1]"));
    sandbox.run("train 3x3 bot.lua --games 21").succeeds();
    let text = sandbox.read("bot.memory");
    (sandbox, text)
}

#[track_caller]
fn assert_refused(sandbox: &Sandbox, bytes: &[u8], message: &str) {
    let path = sandbox.write("bot.memory", bytes);
    for command in USERS {
        sandbox.run(command).exits(2).complains(&["bot.memory: ", message]);
    }
    assert_eq!(std::fs::read(path).unwrap(), bytes);
    assert_eq!(names(sandbox), ["bot.lua", "bot.memory"]);
}

#[test]
fn a_damaged_or_newer_file_is_refused_and_left_as_it_is() {
    let (sandbox, text) = trained();
    let last_line = text.trim_end().rfind('\n').unwrap();
    for damaged in
        [&text.replace(" 42", " 43"), &text[..=last_line], "", "return { games = 1 }", "\0"]
    {
        assert_refused(&sandbox, damaged.as_bytes(), "damaged");
    }
    assert_refused(&sandbox, text.replace("\"version\":1", "\"version\":2").as_bytes(), "newer");
}

#[test]
fn a_right_checksum_does_not_excuse_a_wrong_entry() {
    use sha2::{Digest, Sha256};
    let (sandbox, text) = trained();
    let heading = text.lines().nth(1).unwrap();
    for entries in ["0 1 m9", "0 t1 1", "0 1.0 1", "0 NaN 1", "0 1", "0 1 x0", "0 1 os.exit()"] {
        let body = format!("{heading}\n{entries}\n");
        let sum: String = Sha256::digest(&body).iter().map(|byte| format!("{byte:02x}")).collect();
        let text = format!("{{\"noughts\":\"memory\",\"version\":1,\"sha256\":\"{sum}\"}}\n{body}");
        let message = if entries.contains("m9") { "no move `m9`" } else { "is no entry" };
        assert_refused(&sandbox, text.as_bytes(), message);
    }
}

#[test]
fn in_a_tournament_a_damaged_memory_costs_only_its_own_bot() {
    let (sandbox, text) = trained();
    sandbox.write("bot.memory", &text[..text.len() / 2]);
    sandbox.run("arena 3x3 bot.lua random easy --games 2").succeeds().prints(&["damaged"]);
}

#[test]
fn check_blames_a_damaged_memory_and_not_the_variant() {
    let (sandbox, text) = trained();
    sandbox.write("bot.memory", &text[..text.len() / 2]);
    let run = sandbox.run("check bot.lua").exits(1).complains(&["damaged"]);
    assert!(!run.stderr.contains("--variant"), "{}", run.stderr);
}

#[test]
fn a_memory_that_is_named_in_place_of_its_bot_is_explained() {
    trained().0.run("repl 3x3 --memory bot.memory").exits(2).complains(&["name the bot itself"]);
}

#[test]
fn a_link_a_folder_and_a_file_past_the_limit_are_refused() {
    let (sandbox, text) = trained();
    for (setup, message) in [
        ("mv bot.memory other; ln -s other bot.memory", "it is a link"),
        ("rm bot.memory; ln -s missing bot.memory", "it is a link"),
        ("rm bot.memory; mkdir bot.memory", "not a file"),
        ("rmdir bot.memory; dd of=bot.memory bs=1048576 seek=65 count=0", "limit of 64 MiB"),
    ] {
        sandbox.shell(setup).succeeds();
        for command in USERS {
            sandbox.run(command).exits(2).complains(&[message]);
        }
    }
    assert_eq!(sandbox.read("other"), text);
}

#[test]
fn it_reads_alike_however_its_lines_were_saved() {
    let (sandbox, text) = trained();
    let windows = format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"));
    let utf16 = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [windows.into_bytes(), utf16, text.trim_end().into()] {
        sandbox.write("bot.memory", bytes);
        assert_eq!(recall(&sandbox, "memory.games"), "42");
    }
}

#[test]
fn a_full_disk_leaves_the_old_file() {
    let sandbox = with_bot("", "memory[#memory + 1] = ('a'):rep(1000)");
    sandbox.run("train 3x3 bot.lua --games 1").succeeds();
    let run = sandbox.shell("ulimit -f 8; noughts train 3x3 bot.lua --games 50");
    run.exits(1).complains(&["bot.memory: it cannot be written"]);
    assert_eq!(recall(&sandbox, "#memory >= 2"), "true");
    assert_eq!(names(&sandbox), ["bot.lua", "bot.memory"]);
}

#[test]
fn each_set_of_rules_and_options_has_its_own_table() {
    let sandbox = with_bot("", COUNT);
    let rules = std::fs::read_to_string(format!("{REPOSITORY}/scripts/rules/wild.lua")).unwrap();
    for (name, text) in [("a", rules.clone()), ("b", rules.clone()), ("c", rules + "-- edited")] {
        sandbox.write(&format!("{name}.lua"), text);
        sandbox.write(&format!("{name}.toml"), format!("rules = '{name}.lua'"));
    }
    let different = ["3x3", "misere", "3x3 --set line=2", "3x3 --set players=3", "wild", "a.toml"];
    for (games, variant) in (1..).zip(different) {
        sandbox
            .run(&format!("train {variant} bot.lua --against random --games {games}"))
            .succeeds();
    }
    let same = ["3x3 --set notation=letters --set wrap=false", "b.toml", "c.toml"];
    let recall = |variant| recall_in(&sandbox, variant, "memory.games");
    assert_eq!(different.map(recall), ["1", "2", "3", "4", "5", "6"]);
    assert_eq!(same.map(recall), ["1", "6", "nil"]);
}
