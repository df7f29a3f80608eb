//! Each kind of file, in each form that an editor or a shell saves it in.

use crate::WIN;
use crate::support::Sandbox;

const FOLDER: &str = "mes parties/été";

fn forms(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let windows = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let padded: String = text.lines().map(|line| format!(" \t{line}  \n")).collect();
    vec![
        ("a byte-order mark", format!("\u{feff}{text}").into()),
        ("CRLF", text.replace('\n', "\r\n").into()),
        ("UTF-16 from PowerShell", utf16(&windows, u16::to_le_bytes)),
        ("big-endian UTF-16", utf16(&windows, u16::to_be_bytes)),
        ("CR", text.replace('\n', "\r").into()),
        ("extra spaces", padded.into()),
        ("no last newline", text.trim_end().into()),
        ("blank lines at the end", format!("{text}\n \n\n").into()),
    ]
}

/// `FILE` in the command is the file. `others` are further spellings of the same.
#[track_caller]
fn reads_alike(sandbox: &Sandbox, file: &str, command: &str, text: &str, others: &[&str]) {
    let result = |bytes: &[u8]| {
        sandbox.write(file, bytes);
        let run = sandbox.run(&command.replace("FILE", &format!("'{file}'"))).succeeds();
        let mut objects = run.json_lines();
        objects.iter_mut().for_each(|object| drop(object["seconds"].take()));
        (objects, run.stderr)
    };
    let clean = result(text.as_bytes());
    let others = others.iter().map(|other| (*other, other.as_bytes().to_vec()));
    for (form, bytes) in forms(text).into_iter().chain(others) {
        assert_eq!(result(&bytes), clean, "{form}");
    }
}

#[test]
fn a_variant() {
    let text = "rules = 'grid'\nnotation = 'letters'\n[options]\nsize = [5, 4]\nblocked = ['c3']\n";
    let loud =
        "\nRules = ' GRID '\n\nNOTATION = 'Letters'\n[Options]\nSize = [5,4]\nblocked = [' C3']";
    let file = format!("{FOLDER}/Cinq.TOML");
    let command = "show FILE --moves ' A1  b2 ' --json";
    reads_alike(&Sandbox::new(), &file, command, text, &[loud]);
}

#[test]
fn a_bot_in_toml() {
    let text = "strategy = 'minimax'\n[options]\ndepth = 2\n";
    let loud = "STRATEGY = 'MiniMax '\n\n[OPTIONS]\nDepth = 2";
    let file = format!("{FOLDER}/bête.toml");
    reads_alike(&Sandbox::new(), &file, "think 4x4 FILE --seed 1 --json", text, &[loud]);
}

#[test]
fn the_settings() {
    let text = "[play]\nvariant = 'connect4'\nopponent = 'random'\nui = 'json'\n";
    let loud = "\n[Play]\nVariant = 'Connect4 '\n\nOPPONENT = ' Random'\nUI = 'JSON'";
    reads_alike(&Sandbox::new(), "home/noughts.toml", "play --seed 1", text, &[loud]);
}

#[test]
fn a_lua_bot() {
    let text = "-- Zoë's\nreturn { choose = function(game)\n  return game:parse('1,2')\nend }\n";
    let (file, script) = (format!("{FOLDER}/Zoë.LUA"), format!("#!/usr/bin/env lua\n{text}"));
    reads_alike(&Sandbox::new(), &file, "think 3x3 FILE --json", text, &[&script]);
}

#[test]
fn a_rules_script() {
    let (sandbox, text) = (Sandbox::new(), include_str!("../../scripts/rules/morris.lua"));
    sandbox.write(&format!("{FOLDER}/jeu.toml"), "rules = 'règles.lua'");
    let command = format!("perft '{FOLDER}/jeu.toml' 3 --json");
    reads_alike(&sandbox, &format!("{FOLDER}/règles.lua"), &command, text, &[]);
}

#[test]
fn a_list_of_positions() {
    let (file, text) = (format!("{FOLDER}/liste.txt"), "X@2,2 O@1,1\nX@1,1\n");
    let command = "solve wild --threads 1 --positions FILE";
    reads_alike(&Sandbox::new(), &file, command, text, &["x@2,2\t o@1,1\rx@1,1"]);
}

fn record(sandbox: &Sandbox) -> String {
    let command = "play 3x3 -p human:name=Zoë -p human --record first.jsonl";
    sandbox.run_with_input(command, WIN).succeeds();
    sandbox.read("first.jsonl")
}

#[test]
fn a_record_file() {
    let (sandbox, file) = (Sandbox::new(), format!("{FOLDER}/journal.jsonl"));
    let text = record(&sandbox);
    for command in ["replay FILE --json", "report FILE --json"] {
        reads_alike(
            &sandbox,
            &file,
            command,
            &text,
            &[&text.replace('\n', "\n\n").replace(r#""reason":"rules""#, r#""reason":" Rules""#)],
        );
    }
}

#[test]
fn piped_moves() {
    let sandbox = Sandbox::new();
    let play = |input: &[u8]| {
        sandbox.run_with_input("play 3x3 -p human -p human", input).succeeds().prints(&["wins"])
    };
    for (form, bytes) in forms(&format!("{WIN}n\n")) {
        assert_eq!(play(&bytes).stdout, play(format!("{WIN}n\n").as_bytes()).stdout, "{form}");
    }
}

#[test]
fn a_record_in_any_form_is_added_to() {
    let sandbox = Sandbox::new();
    for (form, bytes) in forms(&record(&sandbox)) {
        sandbox.write("saved.jsonl", &bytes);
        sandbox.run("play 3x3 -p random -p random --json --record saved.jsonl").succeeds();
        let run = sandbox.run("report saved.jsonl").succeeds().prints(&["2 games", "Zoë"]);
        assert_eq!(run.stderr, "", "{form}");
    }
}

#[test]
fn records_with_byte_order_marks_can_be_joined() {
    let sandbox = Sandbox::new();
    sandbox.write("both.jsonl", format!("\u{feff}{}", record(&sandbox)).repeat(2));
    assert_eq!(sandbox.run("report both.jsonl").succeeds().prints(&["2 games"]).stderr, "");
}

#[test]
fn a_record_in_another_encoding_gets_a_message_that_says_so() {
    let sandbox = Sandbox::new();
    let text = record(&sandbox);
    sandbox.write("latin.jsonl", text.chars().map(|c| c as u8).collect::<Vec<_>>());
    sandbox.run("report latin.jsonl").succeeds().complains(&["latin.jsonl:2", "not UTF-8"]);
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let unmarked: Vec<_> = text.encode_utf16().flat_map(bytes).collect();
        let path = sandbox.write("wide.jsonl", &unmarked);
        for command in ["report wide.jsonl", "play -p random -p random --record wide.jsonl"] {
            sandbox.run(command).exits(2).complains(&["wide.jsonl:1", "byte-order mark"]);
        }
        assert_eq!(std::fs::read(path).unwrap(), unmarked);
    }
}

#[test]
fn a_damaged_variant_line_is_named() {
    let sandbox = Sandbox::new();
    sandbox.write("edited.jsonl", record(&sandbox).replace("\"seats\":2", "\"seats\":NaN"));
    sandbox.run("replay edited.jsonl").exits(2).complains(&["edited.jsonl:1", "not valid JSON"]);
}

#[test]
fn a_last_line_that_an_editor_damaged_is_not_taken_for_an_incomplete_one() {
    let sandbox = Sandbox::new();
    let text = format!("{},", record(&sandbox).trim_end());
    sandbox.write("edited.jsonl", &text);
    sandbox.run("play -p random -p random --json --record edited.jsonl").succeeds();
    assert!(sandbox.read("edited.jsonl").starts_with(&format!("{text}\n")));
}

#[test]
fn a_file_in_another_encoding_is_refused_with_its_line() {
    let sandbox = Sandbox::new();
    for (file, command) in [
        ("v.toml", "show v.toml"),
        ("bot.lua", "think 3x3 bot.lua"),
        ("list.txt", "solve 3x3 --positions list.txt"),
        ("home/noughts.toml", "play"),
    ] {
        sandbox.write(file, b"\n-- F\xfcnf\n");
        sandbox.run(command).exits(2).complains(&[file, "line 2", "UTF-8"]);
        sandbox.write(file, b"x\0 \0=\0 \x001\0");
        sandbox.run(command).exits(2).complains(&[file, "byte-order mark"]);
        for bytes in [u32::to_le_bytes, u32::to_be_bytes] {
            let utf32 = "\u{feff}x = 1".chars().flat_map(|c| bytes(c.into()));
            sandbox.write(file, utf32.collect::<Vec<_>>());
            sandbox.run(command).exits(2).complains(&[file, "UTF-8"]);
        }
    }
}
