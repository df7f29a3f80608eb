use rustix::process::Signal;

use crate::pty::Session;
use crate::support::live::{Live, signal, until};
use crate::support::{Sandbox, assert_has};
use crate::{
    ADA_FIRST, WIN, database, json_move, recorded_games, standing, stored_games, with_ada,
};

#[test]
fn a_result_that_was_shown_survives_any_signal() {
    let (sandbox, mut shown) = (with_ada(), 0);
    let play = format!("{ADA_FIRST} --record games.jsonl");
    for sent in [Signal::KILL, Signal::TERM, Signal::HUP, Signal::INT].repeat(3) {
        for (ui, moves, result) in [
            ("plain", WIN.map(String::from), " wins with"),
            ("json", WIN.map(json_move), "\"ended\""),
        ] {
            let mut game = Live::start(&sandbox, &format!("{play} --ui {ui}"));
            game.send(&moves.join("\n"));
            game.expect(result);
            signal(&[game.pid()], sent);
            game.finish();
        }
        Session::open(&sandbox, &play)
            .press(&(WIN.join("\r") + "\r"))
            .sees("Ada (X) wins")
            .signal(Signal::KILL);
        shown += 3;
        assert_eq!(
            (standing(&sandbox)[1], recorded_games(&sandbox, "games.jsonl").len()),
            (shown, shown as usize)
        );
    }
}

#[test]
fn a_reader_does_not_block_a_save() {
    let sandbox = with_ada();
    let reader = database(&sandbox);
    reader.execute_batch("BEGIN; CREATE TEMP TABLE seen AS SELECT * FROM profiles").unwrap();
    assert_eq!(sandbox.run_with_input(ADA_FIRST, WIN.join("\n")).succeeds().stderr, "");
    assert_eq!(standing(&sandbox), [1, 1, 1, 1]);
}

#[test]
fn the_screen_takes_keys_and_holds_the_result_while_a_save_waits() {
    let sandbox = with_ada();
    let (mut session, writer) = (Session::open(&sandbox, ADA_FIRST), database(&sandbox));
    writer.execute_batch("BEGIN IMMEDIATE").unwrap();
    session.press(&(WIN.join("\r") + "\r")).sees("Saving the game");
    assert!(!session.text().contains("Ada (X) wins"));
    session.press("?").sees("move the cursor").press(" ");
    drop(writer);
    session.sees("Ada (X) wins");
    assert_eq!(stored_games(&sandbox), 1);
}

#[test]
fn a_record_that_cannot_be_written_is_an_error_that_gives_the_game() {
    let sandbox = with_ada();
    let run = sandbox.run_with_input(&format!("{ADA_FIRST} --record /dev/full"), WIN.join("\n"));
    run.exits(2).prints(&["wins"]).complains(&["/dev/full", "No space", &WIN.join(" ")]);
    assert_eq!(stored_games(&sandbox), 1);
}

#[test]
fn a_tournament_whose_file_is_taken_away_stops_and_loses_no_game() {
    for change in ["rm games.jsonl", "cp games.jsonl new && mv new games.jsonl"] {
        let sandbox = Sandbox::new();
        let arena = Live::start(
            &sandbox,
            "arena connect4 mcts:nodes=500 random --games 9999999 --out games.jsonl",
        );
        until(|| !recorded_games(&sandbox, "games.jsonl").is_empty());
        let before = recorded_games(&sandbox, "games.jsonl");
        sandbox.shell(change).succeeds();
        let (status, said) = arena.finish();
        assert_eq!(status, Some(1));
        assert_has(&said, &["deleted or replaced", "games.jsonl.recovered-1"]);
        let recovered = recorded_games(&sandbox, "games.jsonl.recovered-1");
        assert!(recovered.len() > before.len() && recovered.starts_with(&before));
    }
}

#[test]
fn a_database_that_is_taken_away_is_an_error_and_the_game_is_kept() {
    let sandbox = with_ada();
    let mut game = Live::start(&sandbox, &format!("{ADA_FIRST} --json"));
    game.send(&json_move("0,0"));
    let kept =
        || database(&sandbox).query_row("SELECT count(*) FROM unfinished", [], |row| row.get(0));
    until(|| kept() == Ok(1) && !sandbox.path().join("home/noughts.db-wal").exists());
    sandbox.shell("rm -r home").succeeds();
    game.send(&WIN.map(json_move)[1..].join("\n"));
    let (status, said) = game.finish();
    assert_eq!(status, Some(1));
    assert_has(&said, &["was removed", "This game is in a new one"]);
    assert_eq!(stored_games(&sandbox), 1);
}

#[test]
fn another_programs_database_is_called_that_whatever_its_version() {
    let sandbox = Sandbox::new();
    sandbox.write("home/noughts.db", "");
    database(&sandbox).execute_batch("CREATE TABLE later (text); PRAGMA user_version = 7").unwrap();
    sandbox.run("profiles").exits(2).complains(&["is another program's database"]);
}

#[test]
fn no_save_stores_nothing_but_the_record() {
    let sandbox = with_ada();
    let input = WIN.join("\n") + "\ny\n1,1\n";
    sandbox
        .run_with_input(&format!("{ADA_FIRST} --no-save --record games.jsonl"), input)
        .succeeds();
    assert_eq!((stored_games(&sandbox), recorded_games(&sandbox, "games.jsonl").len()), (0, 1));
    sandbox.run("play --resume").exits(2);
}
