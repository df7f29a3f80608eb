//! `solve --proof` and `verify`.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::live::{Live, until};
use crate::support::{REPOSITORY, Sandbox};

const WON: &str = r#"{"noughts":"proof","version":1,"size":[3,3],"line":3,"options":{},"moves":["2,2","2,1"],"value":"win"}"#;

fn files(sandbox: &Sandbox) -> String {
    sandbox.shell("ls -A | grep -v '^home$' | xargs").stdout.trim().to_owned()
}

fn reason(sandbox: &Sandbox, name: &str, contents: impl AsRef<[u8]>) -> String {
    sandbox.write(name, contents);
    let answer = sandbox.run(&format!("verify {name} --json")).exits(1).json_lines().remove(0);
    assert_eq!(answer["valid"], false);
    answer["reason"].as_str().unwrap().to_owned()
}

#[test]
fn wins_losses_and_draws_are_proved_and_checked() {
    let sandbox = Sandbox::new();
    for (game, value, claim) in [
        (
            "4x4 --set size=5x5 --set line=4",
            "draw",
            "On 5×5 with line 4, from the empty board, it is a draw",
        ),
        ("4x4 --set size=6x5 --set line=4 --all", "win", "seat 1 wins"),
        ("4x4 --set size=7x7 --set line=5", "draw", "7×7"),
        (
            "connect4 --set size=6x4 --memory 1M",
            "loss",
            "line 4, gravity, from the empty board, seat 2 wins",
        ),
        ("misere --exact", "draw", "misere"),
        (
            "gomoku --moves 'h8 a1 i8 a3 j8 a5'",
            "win",
            "after 8,8 1,15 9,8 1,13 10,8 1,11, seat 1 wins",
        ),
        ("gomoku-exact --moves 'h8 a1 i8 a3 j8 a5 k8'", "loss", "seat 1 wins"),
        (
            "3x3 --set per_turn=[1,2] --set blocked='[\"0,2\"]'",
            "win",
            "per_turn [1, 2], blocked 3,1",
        ),
        ("3x3 --moves '0,0 1,0 0,1 1,1 0,2'", "loss", "seat 1 wins"),
    ] {
        for name in ["proof.txt", "proof.GZ"] {
            let solved = sandbox.json(&format!("solve {game} --proof {name}"));
            assert_eq!(
                (&solved["value"], &solved["proof"]),
                (&json!(value), &json!(name)),
                "{game}"
            );
            let checked = sandbox.json(&format!("verify {name}"));
            assert_eq!((&checked["valid"], &checked["value"]), (&json!(true), &json!(value)));
            assert!(checked["positions"].as_u64() > Some(0) && checked["seconds"].is_f64());
        }
        sandbox.run("verify proof.txt").succeeds().prints(&["The proof holds.", claim]);
    }
    assert_eq!(files(&sandbox), "proof.GZ proof.txt");
    sandbox.shell("gzip -d < proof.GZ | cmp - proof.txt").succeeds();
}

#[test]
fn the_first_line_is_the_claim() {
    let sandbox = Sandbox::new();
    sandbox.run("solve 3x3 --moves '1,1 0,1' --proof p").succeeds().prints(&["The proof is in p"]);
    let first: Value = sandbox.read("p").lines().next().unwrap().parse().unwrap();
    assert_eq!(first, WON.parse::<Value>().unwrap());
}

#[test]
fn what_cannot_be_proved_or_written_is_refused_before_the_search() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "rules = 'grid'\n[options]\nsize = [15, 15]\nline = 5");
    for (arguments, why) in [
        ("ultimate --proof p", "only a game with `rules = \"grid\"`"),
        ("renju --proof p", "`renju` cannot be proved"),
        ("vanishing --proof p", "`keep` cannot be proved"),
        ("gomoku --set swap=true --proof p", "`swap` cannot be proved"),
        ("gomoku --set max_moves=224 --proof p", "make it 225 or more"),
        ("gomoku --set size=33x32 --proof p", "1024 cells"),
        ("4d --seats 3 --proof p", "two seats"),
        ("gomoku --proof none/p", "folder does not exist"),
        ("gomoku --proof .", "ordinary file"),
        ("gomoku --proof -", "ordinary file"),
        ("gomoku --proof new/", "ordinary file"),
        ("mine.toml --proof mine.toml", "would write over"),
        ("gomoku --proof p --positions -", "cannot be used with"),
    ] {
        sandbox.run(&format!("solve {arguments}")).exits(2).complains(&[why]);
    }
    assert_eq!(files(&sandbox), "mine.toml");
}

#[test]
fn an_unfinished_proof_leaves_the_old_file_and_no_other() {
    let sandbox = Sandbox::new();
    sandbox.write("p", "old");
    sandbox.write("home/whole", "");
    sandbox.run("solve qubic --nodes 1000 --proof p").succeeds().prints(&["unknown", "No proof"]);
    // These nodes are enough for the value alone.
    let nodes = |more| {
        sandbox.json(&format!("solve connect4 --set size=6x5 --nodes 9999999 {more}"))["nodes"]
            .as_u64()
            .unwrap()
    };
    let nodes = nodes("").midpoint(nodes("--proof home/whole"));
    let short = sandbox.json(&format!("solve connect4 --set size=6x5 --nodes {nodes} --proof p"));
    assert_eq!((&short["value"], &short["proof"]), (&json!("draw"), &Value::Null));
    let limited = sandbox.shell("ulimit -f 1; noughts solve connect4 --set size=6x5 --proof p");
    limited.exits(2).complains(&["the proof cannot be written"]);
    let live = Live::start(&sandbox, "solve gomoku --threads 1 --proof p");
    let open_files = format!("ls -l /proc/{}/fd", live.pid().as_raw_nonzero());
    until(|| !cfg!(target_os = "linux") || sandbox.shell(&open_files).stdout.contains("deleted"));
    drop(live);
    assert_eq!((files(&sandbox), sandbox.read("p")), ("p".into(), "old".into()));
}

#[test]
fn a_failure_names_its_line_and_position() {
    let sandbox = Sandbox::new();
    for (steps, why) in [
        ("threats - 7 6\nend", "line 2: after 2,2 2,1 2,3: this `threats` does not hold"),
        ("prove - 0\nend\nend", "line 3: after 2,2 2,1 1,1 3,3: no step shows that seat 1 wins"),
        (
            "pairs - 0\nend",
            "pairs can show a draw, but never a win. A cell is its column and its row",
        ),
        ("threats - 0 3", "the file ends too soon"),
        ("threats - 0 3\nend\nend", "more after the last `end`"),
        ("threats - 0 3\nthreats - 0 3\nend", "more steps than replies"),
        ("threats 0 0 3\nend", "`0` is not one of the replies"),
        ("play - 4\nend", "a move is not legal"),
        ("play - 9\nend", "off the board"),
        ("threats - 99999999999999999999999\nend", "is no step"),
        ("\u{1b}[2J - 0\nend", "\\u{1b}[2j - 0\" is no step"),
    ] {
        let reason = reason(&sandbox, "p", format!("{WON}\n{steps}"));
        assert!(reason.contains(why), "{reason}");
    }
    sandbox.run("verify none").exits(2).complains(&["no such file"]);
    sandbox.run("verify .").exits(2).complains(&["cannot be read"]);
}

/// The corners are alike, but the first one's block has not ended when the second refers to it.
#[test]
fn a_position_cannot_rest_on_itself_or_on_a_later_one() {
    let sandbox = Sandbox::new();
    let lost = WON.replace(r#""2,2","2,1""#, r#""2,2""#).replace("win", "loss");
    let steps: String = [(0, 8), (8, 0)].map(|(a, b)| format!("play {a} {b}\n")).concat();
    assert!(
        reason(&sandbox, "p", format!("{lost}\n{steps}end"))
            .starts_with("line 2: after 2,2 1,1 3,3")
    );
    assert!(
        reason(&sandbox, "p", format!("{lost}\nprove 0 8\nplay *\nend\nend")).starts_with("line 4")
    );
}

#[test]
fn a_false_or_strange_claim_is_refused() {
    let sandbox = Sandbox::new();
    for (old, new, why) in [
        ("win", "draw", "ends too soon"),
        ("win", "unknown", "unknown variant"),
        ("\"version\":1", "\"version\":2", "\"version\": 1"),
        ("\"line\":3", "\"line\":3,\"line\":2", "duplicate field"),
        ("\"line\":3", "\"line\":18446744073709551615", "no line fits"),
        ("{}", "{\"keep\":3}", "unknown field `keep`"),
        ("{}", "{\"per_turn\":[0]}", "no game"),
        ("[3,3]", "[4294967296,4294967296]", "1024 cells"),
        ("\"2,1\"", "\"2,2\"", "not legal"),
        ("\"2,1\"", "\"0,1\"", "no cell"),
    ] {
        let reason =
            reason(&sandbox, "p", format!("{}\nthreats - 0 3\nend", WON.replace(old, new)));
        assert!(reason.contains(why), "{reason}");
    }
}

#[test]
fn a_damaged_or_endless_file_is_refused() {
    let sandbox = Sandbox::new();
    let zipped = |text: &[u8]| {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(text).unwrap();
        encoder.finish().unwrap()
    };
    let whole = zipped(format!("{WON}\nthreats - 0 3\nend\n").as_bytes());
    assert!(reason(&sandbox, "p.gz", &whole[..whole.len() - 1]).contains("cannot be read"));
    assert!(reason(&sandbox, "p", &whole).contains("ends in .gz"));
    assert!(reason(&sandbox, "p", "").contains("empty"));
    for (filler, why) in
        [("1", "65536 bytes"), ("\n", "blank lines"), ("threats * 0\n", "more steps")]
    {
        let endless = format!(
            "(echo '{WON}'; yes '{filler}' | tr -d '{}') | noughts verify -",
            if filler == "1" { "\\n" } else { "" }
        );
        sandbox.shell(&endless).exits(1).prints(&[why]);
    }
    sandbox.run("solve connect4 --set size=6x5 --proof large").succeeds();
    sandbox.run("verify large --memory 1M").exits(2).complains(&["larger --memory"]);
}

#[test]
fn a_proof_reads_as_people_save_it() {
    let sandbox = Sandbox::new();
    sandbox.write("p", format!("\u{feff}{WON} \r\n\r\n  THREATS\t-  0 3 \r\nEnd\r\n\r\n"));
    sandbox.run("verify p").succeeds();
    assert!(reason(&sandbox, "p", format!("{WON}\rthreats - 0 3\rend\r")).contains("LF or CRLF"));
}

#[test]
fn the_first_releases_proofs_still_hold() {
    let sandbox = Sandbox::new();
    for name in ["draw", "gravity"] {
        let file = format!("'{REPOSITORY}/tests/release/frozen/0.1-proofs/{name}.txt'");
        assert_eq!(sandbox.json(&format!("verify {file}"))["value"], "draw");
    }
}
