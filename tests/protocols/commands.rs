//! How a command is read, who may name one, and what becomes of its process.

use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, Instant};

use crate::mock_player;
use crate::support::Sandbox;

const CENTRE: &str = r#"#!/bin/sh
while read -r line; do case $line in *'"event":"turn"'*) echo '{"command":"move","move":"1,1"}';; esac; done
"#;

fn install(sandbox: &Sandbox, name: &str, text: &str) {
    std::fs::set_permissions(sandbox.write(name, text), PermissionsExt::from_mode(0o755)).unwrap();
}

#[test]
fn a_command_that_cannot_run_is_an_error_before_any_game() {
    let sandbox = Sandbox::new();
    sandbox.write("plain.py", "");
    install(&sandbox, "here", CENTRE);
    for (player, complaint) in [
        ("exec:command=./missing", "no program ./missing"),
        ("gomocup:command=pbrain-missing --fast", "no program `pbrain-missing`"),
        ("exec:command=./plain.py", "plain.py is not executable"),
        ("exec:command=here", "did you mean `./here`?"),
        ("exec:command=sh \"here", "never closed"),
        ("exec:command=", "the command is empty"),
        ("exec", "needs a command"),
        ("exec:python3 bot.py", "exec:command=python3 bot.py"),
        ("exec:loadng=3,command=./here", "did you mean `loading`?"),
        ("exec:loading=0,command=./here", "above 0"),
    ] {
        let run = sandbox.run(&format!("play gomoku -p random -p '{player}' --ui json"));
        assert_eq!(run.exits(2).complains(&[complaint]).stdout, "");
    }
    sandbox
        .run("arena 3x3 random exec:command=./missing --out games.jsonl")
        .exits(2)
        .complains(&["./missing"]);
    assert!(!sandbox.path().join("games.jsonl").exists());
}

#[test]
fn words_reach_the_program_and_no_shell() {
    let sandbox = Sandbox::new();
    sandbox.write("my bot.sh", format!("printf '[%s]' \"$@\" > words\n{CENTRE}"));
    let player = mock_player("exec", r#"sh "my bot.sh" $HOME a,time=1 "b c" > out ; touch made"#);
    assert_eq!(sandbox.json(&format!("think 3x3 {player}"))["move"], "1,1");
    assert_eq!(sandbox.read("words"), "[$HOME][a,time=1][b c][>][out][;][touch][made]");
    assert!(!sandbox.path().join("made").exists());
}

#[test]
fn only_a_file_in_the_users_own_folder_may_name_a_command() {
    let sandbox = Sandbox::new();
    let file =
        "strategy = \"exec\"\ntime = 60\n[options]\nloading = 60\ncommand = \"sh centre.sh\"\n";
    for folder in ["home/bots", "."] {
        sandbox.write(&format!("{folder}/mine.toml"), file);
        sandbox.write(&format!("{folder}/centre.sh"), format!("touch ran\n{CENTRE}"));
    }
    sandbox.run("think 3x3 mine.toml").exits(2).complains(&["mine.toml:1", "own `bots` folder"]);
    assert_eq!(sandbox.json("think 3x3 mine")["move"], "1,1");
    assert!(sandbox.path().join("home/bots/ran").exists());
    assert!(!sandbox.path().join("ran").exists());
}

#[test]
fn an_arena_sees_that_a_program_has_changed() {
    let sandbox = Sandbox::new();
    let arena = format!(
        "arena 3x3 random {} --games 2 --seed 1 --out games.jsonl",
        mock_player("exec", "sh bot.sh")
    );
    for (version, starts) in [("a", "aa"), ("a", "aa"), ("b", "aabb")] {
        sandbox.write("bot.sh", format!("printf {version} >> starts\n{CENTRE}"));
        assert_eq!(sandbox.json(&arena)["games"], 2);
        assert_eq!(sandbox.read("starts"), starts);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn nothing_is_left_running_and_an_exit_is_seen_through_open_pipes() {
    let sandbox = Sandbox::new();
    for (rest, status) in [("read -r line; exit 3", 1), (&format!("{CENTRE}sleep 600"), 0)] {
        sandbox.write("bot.sh", format!("sleep 600 &\necho $! > child\n{rest}"));
        let run = sandbox.run("think 3x3 'exec:time=60,loading=5,command=sh bot.sh'").exits(status);
        assert_eq!(run.stderr.contains("exited with status 3"), status == 1);
        let (stat, started) =
            (format!("/proc/{}/stat", sandbox.read("child").trim()), Instant::now());
        while std::fs::read_to_string(&stat).is_ok_and(|stat| !stat.contains(") Z")) {
            assert!(started.elapsed() < Duration::from_secs(30), "its child is still running");
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}
