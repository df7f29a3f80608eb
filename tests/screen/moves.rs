//! Each way of making a move, for each kind of move.

use crate::game;
use crate::pty::{DOWN, ESCAPE, LEFT, RIGHT, Session, UP};
use crate::support::Sandbox;

#[test]
fn clicks_arrows_letters_and_typing_all_play() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "");
    let cells = session.places("·");
    session.click(cells[2]).sees("1. X 0,2");
    session.press(&format!("{LEFT}{DOWN}\r")).sees("2. O 1,1");
    session.press("hk ").sees("3. X 0,0");
    session.press("2,2\r").sees("4. O 2,2");
    session.press(&format!("{UP}{UP}{UP}{LEFT}\r")).sees("(X) wins with the line 0,0 0,1 0,2");
}

#[test]
fn h8_is_a_move_and_h_alone_a_step() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku", "");
    session.press("h").sees("cursor g8");
    session.press("8").sees("your move: h8_").sees("cursor h8");
    session.press("\r").sees("1. X h8");
    session.press("llk\r").sees("2. O j9");
    session.press("hhl12\rK3\rn5\r").sees("3. X l12").sees("4. O k3").sees("5. X n5");
}

#[test]
fn a_key_that_is_also_a_column_waits_for_enter() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku", "h8");
    session.press("n").sees("Press Enter for \"new game\"");
    session.press("\r").sees("for a new one?");
}

#[test]
fn a_key_acts_on_press_alone() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "4x4", "");
    session.press("\x1b[1;1:1C\x1b[1;1:3C\x1b[13;1:1u\x1b[13;1:3u").sees("1. X 1,2");
    assert!(!session.sees("cursor 1,2").text().contains("taken"));
    session.press("j").sees("cursor 2,2");
}

#[test]
fn a_refused_move_gets_its_reason() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "1,1");
    session.press("\r").sees("1,1 is already taken by X");
    session.press("7,7\r").sees("off the board");
    session.press("0,9\x7f1\r").sees("2. O 0,1").loses("off the board");
}

#[test]
fn a_click_anywhere_in_a_column_drops_a_mark() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "connect4", "");
    let landings = session.places("•");
    assert_eq!(landings.len(), 7);
    session.click((landings[1].0, landings[1].1 - 9)).sees("1. X 2,6");
    session.press("\r").sees("2. O 2,5");
    session.press("7\r").sees("3. X 7,6");
}

#[test]
fn a_mark_is_picked_by_key_by_click_or_in_the_move() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "wild", "");
    session.press("\r").sees("choose:").press("o").sees("1. #1 O@2,2");
    session.press(&format!("{UP}\r")).click_on("[ X ]").sees("2. #2 X@2,1");
    session.press("x@1,3\r").sees("3. #1 X@1,3");
    session.press("3,3\r").sees("choose:").press(ESCAPE).loses("choose:");
    session.press(&format!("\r{RIGHT}\r")).sees("4. #2 O@3,3");
}

#[test]
fn a_number_is_picked_from_those_that_are_left() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "numerical", "1@1,1 2@1,2");
    session.press("\r").sees("[ 3 ]  5    7    9").press("7").sees("3. #1 7@2,2");
}

#[test]
fn a_mark_is_picked_up_and_slid() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "morris", "1,1 2,1 3,1 1,2 2,3 3,2");
    session.press("1,1\r").sees("move 1,1 to where?");
    let targets = session.places("•");
    assert_eq!(targets.len(), 1);
    session.click(targets[0]).sees("7. X 1,1-2,2");
    session.press("1,2-1,3\r").sees("8. O 1,2-1,3");
}

fn game_with_a_word(sandbox: &Sandbox) -> Session {
    sandbox.write("words.toml", "rules = 'words.lua'");
    sandbox.write(
        "words.lua",
        "return {
          summary = 'Words.', size = { 3, 3 }, words = { 'keep', 'rest' },
          moves = function(state)
            local moves = state:free_cells()
            moves[#moves + 1] = { word = 'keep' }
            moves[#moves + 1] = { word = 'rest' }
            return moves
          end,
          play = function(state, move) if move.to then state:place(move.to) end end,
          outcome = function() end,
        }",
    );
    game(sandbox, "words.toml", "")
}

#[test]
fn a_word_is_clicked_or_typed_though_it_begins_with_a_key() {
    let sandbox = Sandbox::new();
    let mut session = game_with_a_word(&sandbox);
    session.click_on("[ rest ]").sees("1. X rest");
    session.press("\rkeep\r").sees("2. O 2,2").sees("3. X keep");
    session.press("rest\r").sees("4. O rest");
}

#[test]
fn a_long_paste_is_played_in_order() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku --set size=20x20 --set line=20", "");
    let moves = (0..300)
        .map(|index| format!("{}{}\r", (b'a' + (index % 15) as u8) as char, index / 15 + 1));
    session.press(&moves.collect::<String>()).sees("300. O o20");
}

#[test]
fn a_click_on_a_columns_label_drops_a_mark() {
    let sandbox = Sandbox::new();
    game(&sandbox, "connect4", "").click_on("7").sees("1. X 7,6");
}

#[test]
fn the_rules_say_why_a_move_is_refused() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "ultimate", "1,1,2,2");
    session.press("1,1,3,3\r").sees("the last move sends you to the centre board");
}
