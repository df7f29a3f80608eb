use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use rusqlite::Connection;

use crate::support::Sandbox;
use crate::{ADA_FIRST, WIN, standing, with_ada};

fn database(sandbox: &Sandbox) -> Connection {
    Connection::open(sandbox.path().join("home/noughts.db")).unwrap()
}

fn stored_games(sandbox: &Sandbox) -> u64 {
    database(sandbox)
        .query_row("SELECT count(*) FROM games", [], |row| row.get::<_, u32>(0))
        .unwrap()
        .into()
}

#[test]
fn programs_that_run_at_once_lose_nothing() {
    let sandbox = Sandbox::new();
    std::thread::scope(|scope| {
        for nickname in ["Ada", "Bob", "Cy"] {
            let sandbox = &sandbox;
            scope.spawn(move || sandbox.run(&format!("profiles add {nickname}")).succeeds());
        }
    });
    let first = sandbox.json("profiles")[0]["nickname"].as_str().unwrap().to_owned();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                sandbox
                    .run_with_input(&format!("play -p @{first} -p human"), WIN.repeat(10))
                    .succeeds()
            });
        }
    });
    assert_eq!((standing(&sandbox), stored_games(&sandbox)), ([4, 30, 30, 30], 30));
}

#[test]
fn a_kill_loses_no_game_whose_level_was_shown() {
    let (sandbox, mut rng) = (with_ada(), noughts_sdk::Rng(1));
    let mut saved = 0;
    for _ in 0..200 {
        let mut child = sandbox
            .command(&format!("{ADA_FIRST} --record games.jsonl"))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        child.stdin.as_mut().unwrap().write_all(WIN.repeat(50).as_bytes()).unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let early: Vec<_> = lines.by_ref().take(10 + rng.below(120)).collect();
        std::thread::sleep(std::time::Duration::from_micros(rng.below(5000) as u64));
        child.kill().unwrap();
        child.wait().unwrap();
        let shown =
            early.into_iter().chain(lines).filter(|line| line.contains(" in a row.")).count()
                as u64;
        let [_, games, points, _] = standing(&sandbox);
        assert!(games >= saved + shown);
        assert_eq!((points, stored_games(&sandbox)), (games, games));
        saved = games;
    }
    assert!(saved > 0);
    let run = sandbox.run("report games.jsonl --json").succeeds();
    let recorded = run.json_lines()[0]["games"].as_u64().unwrap();
    // Each kill can fall between one game's two writes.
    assert!(recorded.abs_diff(saved) <= 200, "{recorded} of {saved}");
}

#[test]
fn a_failed_save_is_reported_and_changes_nothing() {
    let sandbox = with_ada();
    sandbox.run_with_input(ADA_FIRST, WIN).succeeds();
    database(&sandbox).execute_batch("CREATE TRIGGER full BEFORE UPDATE ON profiles BEGIN SELECT raise(FAIL, 'no room'); END").unwrap();
    let run = sandbox
        .run_with_input(ADA_FIRST, WIN)
        .exits(1)
        .complains(&["not saved", "no room", "earlier games are kept"])
        .prints(&["Play again?"]);
    assert!(!run.stdout.contains("in a row."));
    assert_eq!((&standing(&sandbox)[..3], stored_games(&sandbox)), (&[1, 1, 1][..], 1));
    database(&sandbox).execute_batch("DROP TRIGGER full").unwrap();
    sandbox.run_with_input("play --resume", "0,2\n").succeeds();
    assert_eq!((standing(&sandbox), stored_games(&sandbox)), ([1, 2, 2, 2], 2));
}

#[test]
fn a_database_that_is_not_ours_to_change_is_left_as_it_is() {
    let newer =
        |sandbox: &Sandbox| database(sandbox).pragma_update(None, "user_version", 3).unwrap();
    let garbage = |sandbox: &Sandbox| {
        drop(sandbox.write("home/noughts.db", "a shopping list, and a long one".repeat(50)))
    };
    let torn = |sandbox: &Sandbox| {
        let mut bytes = std::fs::read(sandbox.path().join("home/noughts.db")).unwrap();
        bytes[4096..8192].fill(0xff);
        sandbox.write("home/noughts.db", bytes);
    };
    for (spoil, cause) in
        [(&newer as &dyn Fn(&Sandbox), "newer version"), (&garbage, "damaged"), (&torn, "damaged")]
    {
        let sandbox = with_ada();
        spoil(&sandbox);
        let bytes = || std::fs::read(sandbox.path().join("home/noughts.db")).unwrap();
        let before = bytes();
        sandbox
            .run_with_input(ADA_FIRST, WIN)
            .succeeds()
            .complains(&[cause, "guest"])
            .prints(&["Ada (X) wins"]);
        sandbox.run_with_input("", "\n\n\n").succeeds().prints(&[cause, "your move"]);
        sandbox.run("profiles add Bob").exits(2).complains(&["noughts.db", cause]);
        assert!(before == bytes());
    }
}
