//! `noughts games`, and the move to schema 2.

use rusqlite::Connection;
use serde_json::{Value, json};

use crate::support::{REPOSITORY, Sandbox};
use crate::{ADA_FIRST, WIN, standing, with_ada};

fn numbers(sandbox: &Sandbox, flags: &str) -> Value {
    sandbox
        .json(&format!("games {flags}"))
        .as_array()
        .unwrap()
        .iter()
        .map(|game| game["number"].clone())
        .collect()
}

#[test]
fn a_game_keeps_one_number_from_its_first_move_and_none_is_used_twice() {
    let sandbox = with_ada();
    sandbox.run_with_input(ADA_FIRST, "0,0\n1,0\n").succeeds();
    sandbox.run_with_input("play 4x4 -p human:name=Bob -p human", "1,1\n").succeeds();
    sandbox.run_with_input("play connect4 -p human -p human:name=50%", "resign\n").succeeds();
    let first = &sandbox.json("games")[0];
    assert_eq!(
        json!([first["variant"], first["players"], first["finished"], first["winners"]]),
        json!(["3x3", ["Ada", "human"], false, null])
    );
    for (flags, wanted) in [
        ("--unfinished", json!([1, 2])),
        ("--variant CONNECT4", json!([3])),
        ("--player bo", json!([2])),
        ("--player %", json!([3])),
        ("--last 2", json!([2, 3])),
    ] {
        assert_eq!(numbers(&sandbox, flags), wanted, "{flags}");
    }
    sandbox.run_with_input("play --resume --game 1", "0,1\n1,1\n0,2\n").succeeds();
    assert_eq!(sandbox.json("games")[0]["winners"], json!([1]));
    assert_eq!(sandbox.json("replay")["variant"], "3x3");
    assert_eq!(sandbox.json("replay --game 2")["moves"], json!(["1,1"]));
    sandbox.run("export --game 3 --to jsonl").succeeds().prints(&["connect4", "resigned"]);
    sandbox.run("play --resume --game 1").exits(2).complains(&["is finished"]);
    sandbox.run("review --game 9").exits(2).complains(&["no saved game 9"]);

    sandbox.run("games delete 3 9").exits(2);
    sandbox.run("games delete 3 2").succeeds();
    sandbox.run_with_input("play", "resign\n").succeeds();
    assert_eq!(numbers(&sandbox, ""), json!([1, 4]));
}

#[test]
fn deleting_a_game_that_was_left_does_not_bring_a_streak_back() {
    let sandbox = with_ada();
    sandbox.run_with_input(ADA_FIRST, WIN.repeat(2) + "1,1\n").succeeds();
    sandbox.run("games delete 1 3").succeeds();
    assert_eq!(standing(&sandbox), [1, 2, 2, 0]);
}

/// The first release's database, with many more games.
fn old_database(sandbox: &Sandbox) -> Connection {
    let frozen =
        std::fs::read(format!("{REPOSITORY}/tests/release/frozen/0.1/noughts.db")).unwrap();
    let database = Connection::open(sandbox.write("home/noughts.db", frozen)).unwrap();
    let double = "INSERT INTO unfinished (recency, variant, game) SELECT recency, variant, game FROM unfinished;";
    database.execute_batch(&double.repeat(8)).unwrap();
    database
}

fn count(database: &Connection) -> i64 {
    database
        .query_row("SELECT (SELECT count(*) FROM games) + count(*) FROM unfinished", [], |row| {
            row.get(0)
        })
        .unwrap()
}

fn assert_whole(sandbox: &Sandbox, games: i64) {
    assert_eq!(numbers(sandbox, ""), Value::from_iter(1..=games));
    assert_eq!(sandbox.json("profiles")[0]["points"], 6);
}

#[test]
fn a_kill_at_any_time_leaves_the_old_schema_or_the_new_and_every_game() {
    let timed = Sandbox::new();
    drop(old_database(&timed));
    let began = std::time::Instant::now();
    timed.run("games").succeeds();
    let whole = began.elapsed();
    for step in 0..25 {
        let sandbox = Sandbox::new();
        let games = count(&old_database(&sandbox));
        let mut program =
            sandbox.command("games").stdout(std::process::Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole * step / 25);
        program.kill().and_then(|()| program.wait()).unwrap();
        assert_whole(&sandbox, games);
    }
}

#[test]
fn a_migration_that_fails_midway_changes_nothing() {
    let sandbox = Sandbox::new();
    old_database(&sandbox).execute_batch("CREATE TABLE notes (own)").unwrap();
    let before = std::fs::read(sandbox.path().join("home/noughts.db")).unwrap();
    assert_ne!(sandbox.run("games").status, Some(0));
    assert_eq!(std::fs::read(sandbox.path().join("home/noughts.db")).unwrap(), before);
}

#[test]
fn an_old_database_that_another_program_is_reading_can_be_read_as_it_is() {
    let sandbox = Sandbox::new();
    let database = old_database(&sandbox);
    database.execute_batch("BEGIN").unwrap();
    let games = count(&database);
    assert_whole(&sandbox, games);
    database.execute_batch("COMMIT").unwrap();
    assert_whole(&sandbox, games);
    assert_eq!(database.pragma_query_value(None, "user_version", |row| row.get(0)), Ok(2));
}
