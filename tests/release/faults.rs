//! A machine that fails. Kills are in `profiles`, `arena` and `lua`, and a lost terminal in `screen`.

use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use crate::WIN;
use crate::support::Sandbox;

const TALKERS: [&str; 15] = [
    "list",
    "show 4d",
    "think 3x3 easy",
    "perft 3x3 2",
    "solve 3x3",
    "audit 3x3 minimax",
    "arena 3x3 random --games 2",
    "play -p random -p random",
    "play -p random -p random --json",
    "replay",
    "profiles",
    "check 3x3",
    "bench 3x3 --round 0.001",
    "completions bash",
    "manual",
];
const ADA_WINS: &str = "play -p @Ada -p human --record games.jsonl";

fn with_a_game() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada").succeeds();
    sandbox.run_with_input(ADA_WINS, WIN).succeeds();
    sandbox.write("moves", WIN);
    sandbox
}

#[test]
fn a_closed_pipe_ends_each_command_quietly() {
    let sandbox = with_a_game();
    for arguments in TALKERS {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output =
            sandbox.command(arguments).stdin(Stdio::null()).stdout(writer).output().unwrap();
        let complaint = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && complaint.is_empty(), "{arguments}: {complaint}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn output_to_a_full_disk_is_an_error() {
    let sandbox = with_a_game();
    for arguments in TALKERS {
        sandbox.shell(&format!("noughts {arguments} >/dev/full")).exits(1).complains(&["No space"]);
    }
}

#[test]
fn a_full_disk_harms_no_profile_and_no_record() {
    let sandbox = with_a_game();
    let record = sandbox.read("games.jsonl");
    let run = sandbox.shell(&format!("ulimit -f 0; noughts {ADA_WINS} <moves")).exits(2);
    run.prints(&["Ada (X) wins"]).complains(&["not saved", "games.jsonl"]);
    assert_eq!(
        (sandbox.read("games.jsonl"), &sandbox.json("profiles")[0]["games"]),
        (record, &1.into())
    );
    sandbox.run_with_input(ADA_WINS, WIN).succeeds();
    assert_eq!(sandbox.json("profiles")[0]["games"], 2);
    assert_eq!(sandbox.json("report games.jsonl")["games"], 2);
}

#[test]
fn a_tournament_that_fills_the_disk_goes_on_when_there_is_room() {
    let (sandbox, arena) = (Sandbox::new(), "arena 3x3 random easy --nodes 50 --games 60 --seed 1");
    let full = sandbox.shell(&format!("ulimit -f 8; noughts {arena} --out games.jsonl"));
    full.exits(2).complains(&["games.jsonl", "cannot be written"]);
    let [resumed, unbroken] =
        [" --out games.jsonl", ""].map(|out| sandbox.json(&format!("{arena}{out}")));
    for field in ["games", "distinct", "wins_by_seat", "lengths"] {
        assert_eq!(resumed[field], unbroken[field]);
    }
}

#[test]
fn a_full_disk_leaves_the_old_grades() {
    let sandbox = Sandbox::new();
    sandbox.write("grades.csv", "last week's");
    let run =
        sandbox.shell("ulimit -f 0; noughts arena 3x3 random easy --games 2 --csv grades.csv");
    run.exits(2).complains(&["grades.csv"]);
    assert_eq!(sandbox.read("grades.csv"), "last week's");
}

#[test]
fn a_full_disk_leaves_no_half_of_a_new_file() {
    let sandbox = Sandbox::new();
    for arguments in ["new bot mine", "new plugin mine", "new plugin other --c"] {
        sandbox.shell(&format!("ulimit -f 0; noughts {arguments}")).exits(2);
        sandbox.run(arguments).succeeds();
    }
}

#[test]
fn a_home_that_is_missing_or_cannot_be_made_stops_no_game() {
    let sandbox = with_a_game();
    let play =
        |home| sandbox.shell(&format!("NOUGHTS_HOME={home} noughts play -p human -p human <moves"));
    assert_eq!(play("not/there/yet").succeeds().prints(&["wins"]).stderr, "");
    play("moves/below-a-file").succeeds().prints(&["wins"]).complains(&["not saved"]);
}

#[test]
fn a_read_only_home_stops_no_game_and_loses_none() {
    let sandbox = with_a_game();
    let home = sandbox.path().join("home");
    let permit = |folder, file| {
        std::fs::set_permissions(home.join("noughts.db"), PermissionsExt::from_mode(file)).unwrap();
        std::fs::set_permissions(&home, PermissionsExt::from_mode(folder)).unwrap();
    };
    permit(0o555, 0o444);
    // Permissions bind the superuser only once it has given up its powers.
    let humble =
        if rustix::process::geteuid().is_root() { "setpriv --bounding-set=-all" } else { "" };
    let run = sandbox.shell(&format!("{humble} noughts play -p @Ada -p human <moves"));
    permit(0o755, 0o644);
    run.exits(1).prints(&["Ada (X) wins"]).complains(&["noughts.db"]);
    assert_eq!(sandbox.json("profiles")[0]["games"], 1);
}
