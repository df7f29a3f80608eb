//! What follows a game: its review, puzzles, saved games and the way back to the menu.

use crate::game;
use crate::pty::{DOWN, END, ESCAPE, HOME, LEFT, Launch, RIGHT, Session, UP};
use crate::support::Sandbox;

const LOST_AT_MOVE_TWO: &str = "1,1\r0,1\r0,0\r2,2\r2,0\r1,0\r0,2\r";

#[test]
fn a_game_leads_to_its_review_then_to_moves_that_are_tried_then_to_a_bot_and_the_menu() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "");
    session.press(LOST_AT_MOVE_TWO).click_on("e: review").sees("Move 7 of 7").sees("1 mistake");
    session.press(UP).sees("Move 1 of 7").sees("0,1??").sees("draws").sees("█");
    session.press(RIGHT).sees("Move 2 of 7").press(LEFT).sees("Move 1 of 7");
    session.press("0,0\r").sees("Trying moves after move 1").press("2,2\r").sees("2,2 (tried)");
    session.press(ESCAPE).sees("Move 1 of 7").press(END).sees("Move 7 of 7");
    session.press(HOME).sees("Move 0 of 7").press(DOWN).sees("Move 1 of 7");
    session.press("p").sees("X medium").sees("human (O), your move").press("0,0\r").sees("3. X");
    session.press("m").sees("for the menu?").press("y").sees("Who is playing?");
    session.press("q").ends(0).is_restored();
    assert_eq!(sandbox.json("games").as_array().unwrap().len(), 2);
}

#[test]
fn a_saved_game_is_played_on_in_the_same_seats() {
    let sandbox = Sandbox::new();
    sandbox.run_with_input("play -p human:name=Ada -p best:skill=1", "1,1\nresign\n").succeeds();
    let mut session = Session::open(&sandbox, "review");
    session.sees("Move 2 of 2").press(LEFT).sees("Move 1 of 2").press("p");
    session.sees("Ada (X), your move").sees("O best:skill=1");
}

#[test]
fn a_review_leads_back_to_a_new_game() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "");
    session.press(LOST_AT_MOVE_TWO).sees("wins with").press("e").sees("Move 7 of 7");
    session.press("n").sees("your move").sees("O human 2");
}

#[test]
fn redo_a_draw_and_the_notice_that_nobody_can_win() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "0,0 0,1 0,2 1,1 1,0 2,0 2,1");
    session.sees("Nobody can win any more").press("u").loses("7. X");
    session
        .press("U")
        .sees("7. X 2,1")
        .press("d")
        .sees("offers a draw")
        .press("d")
        .sees("by agreement");
}

#[test]
fn the_menu_asks_guests_their_names_and_remembers_who_played_what() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, "");
    session
        .press("\r")
        .click_on("Connect Four")
        .sees("5- Computer: random")
        .press(END)
        .click_on("A guest");
    session
        .sees("your names")
        .press("Ada\rhard\r")
        .sees("Did you mean the bot `hard`?")
        .press("2\r");
    session
        .sees("X Ada")
        .sees("O hard")
        .sees("Ada (X), your move")
        .press("m")
        .sees("Who is playing?");
    session
        .press("\r\r\r")
        .sees("Player 1: Ada")
        .press("\rBob\r")
        .sees("O Bob")
        .sees("Connect Four");
}

#[test]
fn the_menu_suggests_an_even_game_and_has_the_whole_ladder() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada").succeeds();
    sandbox.run_with_input("play -p @Ada -p best:skill=5", "resign\n").succeeds();
    let mut session = Session::open(&sandbox, "");
    session.press("1\r\r").sees("1- Computer: best:skill=4, rated 1140. An even game");
    session
        .click_on("a step of the ladder")
        .sees("Which step?")
        .press("7\r")
        .sees("O best:skill=7");
}

#[test]
fn saved_games_are_filtered_exported_deleted_resumed_and_reviewed() {
    let sandbox = Sandbox::new();
    for (variant, input) in
        [("3x3", "1,1\nresign\n"), ("4x4", "1,1\n"), ("connect4", "4\nresign\n")]
    {
        sandbox
            .run_with_input(&format!("play {variant} -p human -p human:name=Bob"), input)
            .succeeds();
    }
    let mut session = Session::open(&sandbox, "");
    session
        .click_on("Saved games")
        .sees("connect4")
        .press("/3X\r")
        .loses("connect4")
        .sees("human won");
    session.press("x").sees("Wrote game-1.jsonl").press("x").sees("there already");
    session.press("\x1b[3~").sees("Delete game 1").press("y").sees("There are none");
    session.press("/\x7f\x7f\r\r").sees("Move 1 of 1").press("m").click_on("Saved games");
    session
        .sees("connect4")
        .press("\t")
        .sees("Unfinished games")
        .press("\r")
        .sees("Bob (O), your move");
    sandbox.run("replay game-1.jsonl").succeeds().prints(&["Bob (O) resigns"]);
    assert_eq!(sandbox.json("games").as_array().unwrap().len(), 2);
}

#[test]
fn a_puzzle_is_reached_from_the_menu_solved_with_a_hint_and_followed_by_another() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, "");
    session
        .click_on("Puzzles")
        .sees("Who is solving?")
        .press("\r\r")
        .click_on("Win in 1")
        .sees("your move");
    session
        .press("t")
        .sees("Hint: try")
        .press("\r")
        .sees("Solved.")
        .click_on("Next puzzle")
        .sees("your move");
    session.press("q").ends(0).is_restored();
}

#[test]
fn the_plain_game_has_line_editing_and_leaves_the_terminal_as_it_was() {
    let sandbox = Sandbox::new();
    let mut session =
        Launch::new(&sandbox, "play -p human -p human --ui plain --clock 0.1+0").start();
    session.sees("(X), your move:").press(&format!("1,2{LEFT}{LEFT}\x7f0\r")).sees("0  .  . (X)");
    // Only the editor draws the prompt, so it has the keyboard by the time that one shows.
    assert!(!session.stream().contains("\nhuman (X), your move:"));
    session.sees("(O), your move:").press(&format!("{UP}\r")).sees("0,2 is already taken");
    session.sees("Play again?").press("n\r").ends(0).is_restored();
}
