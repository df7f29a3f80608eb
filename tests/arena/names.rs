//! Each bot has a row of its own, which says which bot it is.

use serde_json::Value;

use crate::support::Sandbox;
use crate::{FIRST, LAST, player};

const WITH_OPTION: &str = "return {
  options = { depth = { default = 1 } },
  choose = function(game) return game:moves()[1] end,
}";
const FLAGS: &str = "--against random --games 4 --seed 1";

/// In the order of the alphabet, without the opponent. Each must have played its own four games.
#[track_caller]
fn rows(standings: &Value) -> Vec<&str> {
    let players = standings["players"].as_array().unwrap().iter();
    let mut names: Vec<_> = players.map(|row| row["name"].as_str().unwrap()).collect();
    names.retain(|&name| name != "random");
    for name in &names {
        let counts = ["wins", "draws", "losses"].map(|it| player(standings, name)[it].as_u64());
        assert_eq!(counts.into_iter().sum::<Option<u64>>(), Some(4), "{name}");
        assert_eq!(player(standings, name)["forfeits"], 0, "{standings}");
    }
    names.sort_unstable();
    names
}

#[test]
fn in_one_run_and_in_merged_records() {
    for (first, second, names) in [
        ("alice/bot.lua", "bob/bot.lua", ["alice/bot", "bob/bot"]),
        ("alice/bot.lua", "copy/bot.lua", ["alice/bot", "copy/bot"]),
        ("a/src/bot.lua", "b/src/bot.lua", ["a/src/bot", "b/src/bot"]),
        ("c4.lua", "c4.lua:depth=2", ["c4", "c4:depth=2"]),
        ("c4.lua", "c4.toml", ["c4.lua", "c4.toml"]),
        ("ada.toml", "bo.toml", ["ada.toml", "bo.toml"]),
    ] {
        let sandbox = Sandbox::new();
        for file in ["alice/bot.lua", "copy/bot.lua", "a/src/bot.lua", "b/src/bot.lua"] {
            sandbox.write(file, FIRST);
        }
        sandbox.write("bob/bot.lua", LAST);
        sandbox.write("c4.lua", WITH_OPTION);
        sandbox.write("c4.toml", "strategy = 'random'");
        sandbox.write("ada.toml", "name = 'champion'\nstrategy = 'random'");
        sandbox.write("bo.toml", "name = 'champion'\nstrategy = 'minimax'");
        let arena =
            |bots: &str, out| sandbox.json(&format!("arena 3x3 {bots} {FLAGS} --out {out}"));
        assert_eq!(rows(&arena(&format!("{first} {second}"), "both")), names);
        arena(first, "first");
        arena(second, "second");
        for files in ["both", "first second", "second first first", "second both first"] {
            let merged = sandbox.json(&format!("report {files}"));
            assert_eq!(merged["games"], 8, "{first} {second}: {files}");
            if !files.contains("both ") {
                assert_eq!(rows(&merged), names, "{files}");
            }
        }
    }
}

#[test]
fn scripts_that_were_run_in_their_own_folders_are_known_by_their_records() {
    let sandbox = Sandbox::new();
    for (student, script) in [("alice", FIRST), ("bob", LAST)] {
        sandbox.write(&format!("{student}/bot.lua"), script);
        sandbox
            .shell(&format!("cd {student}; noughts arena 3x3 bot.lua {FLAGS} --out g"))
            .succeeds();
    }
    assert_eq!(rows(&sandbox.json("report alice/g bob/g")), ["bot (alice/g)", "bot (bob/g)"]);
}

#[test]
fn in_one_file_a_copy_is_another_bot_and_a_moved_script_is_the_same() {
    let sandbox = Sandbox::new();
    for student in ["alice", "bob"] {
        sandbox.write(&format!("{student}/bot.lua"), FIRST);
        sandbox.run(&format!("arena 3x3 {student}/bot.lua {FLAGS} --out g")).succeeds();
    }
    assert_eq!(rows(&sandbox.json("report g")), ["alice/bot", "bob/bot"]);
    let moved =
        sandbox.shell(&format!("mv alice al; noughts arena 3x3 al/bot.lua {FLAGS} --out g"));
    moved.succeeds().complains(&["0 to play"]);
    assert_eq!(rows(&sandbox.json("report g")), ["al/bot", "bob/bot"]);
}

#[test]
fn an_old_version_is_left_out_of_a_pipe_too() {
    let sandbox = Sandbox::new();
    for script in [FIRST, LAST] {
        sandbox.write("bot.lua", script);
        sandbox.run(&format!("arena 3x3 bot.lua {FLAGS} --out g")).succeeds();
    }
    let piped = sandbox.shell("cat g | noughts report /dev/stdin --json").succeeds().json_lines();
    assert_eq!((rows(&piped[0]), &piped[0]["outdated_games"]), (vec!["bot"], &4.into()));
}

#[test]
fn a_large_round_robin_has_its_pairings_only_in_csv_and_json() {
    let (sandbox, arena) = (Sandbox::new(), format!("arena 3x3 {}--games 2", "random ".repeat(50)));
    let run = sandbox
        .run(&format!("{arena} --csv all.csv"))
        .succeeds()
        .prints(&["random 50", "too many"]);
    assert!(run.stdout.lines().count() < 150);
    assert!(sandbox.read("all.csv").lines().all(|line| line.split(',').count() == 9 + 50));
    assert_eq!(
        player(&sandbox.json(&arena), "random 50")["against"].as_object().unwrap().len(),
        49
    );
}
