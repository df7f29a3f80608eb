//! `arena --book`.

use crate::support::Sandbox;
use crate::{as_people_save, games_of};

const ARENA: &str = "random random --book book.txt --jobs 1 --seed 1 --out games.jsonl";

/// Each game's first player, and its opening.
#[track_caller]
fn openings(variant: &str, book: impl AsRef<[u8]>) -> Vec<String> {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", book);
    sandbox.run(&format!("arena {variant} {ARENA}")).succeeds();
    let lines = sandbox.run("export games.jsonl --to jsonl").json_lines();
    let opening = |(game, line): (serde_json::Value, &serde_json::Value)| {
        let moves =
            game[2].as_str().unwrap().split(' ').take(line["opening"].as_u64().unwrap() as usize);
        format!("{}: {}", game[1][0].as_str().unwrap(), moves.collect::<Vec<_>>().join(" "))
    };
    games_of(&sandbox, "games.jsonl").into_iter().zip(&lines[1..]).map(opening).collect()
}

fn from_both_seats(openings: &[&str]) -> Vec<String> {
    openings.iter().flat_map(|it| [format!("random: {it}"), format!("random 2: {it}")]).collect()
}

#[test]
fn each_opening_is_played_from_every_seat_however_the_book_was_saved() {
    for book in as_people_save("0,0, 1,-2, -3,1\n2, -2, 1,-1\nH8 i9\na1b2c3\n") {
        assert_eq!(
            openings("gomoku", book),
            from_both_seats(&["h8 i10 e7", "j10 i9", "h8 i9", "a1 b2 c3"])
        );
    }
}

#[test]
fn where_cells_are_numbers_only_a_sign_or_a_comma_between_pairs_makes_offsets() {
    let large = "gomoku --set size=30x30";
    assert_eq!(openings(large, "1,1 2,2\n"), from_both_seats(&["1,1 2,2"]));
    assert_eq!(openings(large, "1,1\n0,0, 1,1\n"), from_both_seats(&["17,17", "16,16 17,17"]));
    assert_eq!(openings("connect4", "44\n3 5\n"), from_both_seats(&["4,6 4,5", "3,6 5,6"]));
}

#[test]
fn a_book_that_may_mix_cells_and_offsets_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", "1,1 0,0\n0,1, 0,0\n");
    sandbox
        .run(&format!("arena 3x3 {ARENA}"))
        .exits(2)
        .complains(&["book.txt:1:", "line 2 has offsets"]);
}

#[test]
fn more_games_go_round_the_book_again() {
    assert_eq!(openings("3x3 --games 6", "1,1\n0,0\n"), from_both_seats(&["1,1", "0,0", "1,1"]));
}

#[test]
fn a_bad_book_is_refused_before_any_game() {
    for (book, message) in [
        ("h8\n\n0,0, 1\n", "book.txt:3: it has 3 numbers"),
        ("0,0, 8,0\n", "book.txt:1: the offset 8,0 is off the board"),
        ("0,0, 1.5,0\n", "book.txt:1: `1.5` is not a whole number"),
        ("h8 h8\n", "book.txt:1: move 2"),
        ("a1a2b1b2c1c2d1d2e1\n", "book.txt:1: this opening ends the game"),
        ("\n", "book.txt: it has no openings"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("book.txt", book);
        sandbox.run(&format!("arena gomoku {ARENA}")).exits(2).complains(&[message]);
        assert!(!sandbox.path().join("games.jsonl").exists());
    }
}

#[test]
fn a_tournament_resumes_only_with_the_same_openings() {
    let (sandbox, arena) = (Sandbox::new(), format!("arena gomoku {ARENA}"));
    sandbox.write("book.txt", "h8 i10\n");
    sandbox.run(&arena).succeeds();
    sandbox.write("book.txt", "0,0, 1,-2\n");
    sandbox.run(&arena).succeeds().complains(&["0 to play"]);
    sandbox.write("book.txt", "h8 i9\n");
    sandbox.run(&arena).exits(2).complains(&["`--book` had other openings"]);
}
