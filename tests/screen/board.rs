//! What the board shows, at each size.

use crate::pty::{Launch, Session};
use crate::support::{Sandbox, assert_has};
use crate::{TWO_PEOPLE, game};

#[test]
fn all_of_4d_fits_in_80_by_24_and_each_cell_can_be_clicked() {
    let sandbox = Sandbox::new();
    sandbox.write("home/noughts.toml", "[screen]\nlight_lines = false");
    let mut session = game(&sandbox, "4d", "");
    assert_has(&session.text(), &["x=1", "x=4", "y=1", "y=4", "1  2  3  4", "cursor 2,2,2,2"]);
    let cells = session.places("·");
    assert_eq!(cells.len(), 256);
    session.click(cells[0]).sees("1. X 1,1,1,1");
    session.click(cells[255]).sees("2. O 4,4,4,4");
    session.click(cells[16 * 7 + 2]).sees("3. X 1,2,3,4");
}

#[test]
fn the_lines_through_the_cursor_light_up_across_the_boards() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "4d", "");
    let lit = |count| move |screen: &vt100::Screen| screen.contents().matches('•').count() == count;
    session.until("15 lines", lit(1 + 15 * 3));
    session.press("h").sees("cursor 2,2,1,2").until("8 lines", lit(1 + 8 * 3));
    session.press("\t").sees("Line 1 of 8: ").until("one line", lit(4));
    session.press("L").sees("cursor 3,2,1,2").loses("Line 1");
}

#[test]
fn marks_grow_with_the_window() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "1,1");
    let small = session.places("█").len();
    assert!(small > 9);
    session
        .resize(160, 60)
        .until("a larger mark", |screen| screen.contents().matches('█').count() > 4 * small);
    session.resize(30, 9).sees("[X]");
}

#[test]
fn the_last_move_and_the_winning_line_show_without_colour() {
    let sandbox = Sandbox::new();
    let arguments = format!("play gomoku {TWO_PEOPLE} --moves 'a1 a2 b1 b2 c1 c2 d1 d2'");
    let mut session = Launch::new(&sandbox, &arguments).env("NO_COLOR", "1").start();
    session.sees("○──○──○─(○)").press("e1\r").sees("*●**●**●**●**●*");
    let stream = session.stream();
    assert!(!stream.contains("38;") && !stream.contains("48;"), "{stream:?}");
}

#[test]
fn many_players_have_their_own_marks_and_the_mover_stays_in_view() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, &format!("play 4d {}", "-p human ".repeat(64)));
    let moves = (0..12).map(|index| format!("1,1,{},{}\r", index % 4 + 1, index / 4 + 1));
    session.press(&moves.collect::<String>()).sees("▸ K human 13").sees(" of 64");
    let (x, y) = session.sees(" X  O  A  B ").places(" X  O  A  B ")[0];
    let screen = session.screen();
    let colour =
        |at: u16| format!("{:?}", screen.cell(y + at / 4, x + 1 + at % 4 * 3).unwrap().fgcolor());
    assert_eq!((0..8).map(colour).collect::<std::collections::HashSet<_>>().len(), 8);
}

#[test]
fn a_large_board_scrolls_with_the_cursor() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku --set size=128x128", "");
    session.sees("←↑↓→").press("128,128\r").sees("[●]").sees("←↑").loses("↓");
    let (x, y) = session.places("[●]")[0];
    session.click((x - 2, y - 1)).sees("2. O 127,127");
    session.press("1,1\r").sees("3. X 1,1").sees("↓→").loses("←");
}

#[test]
fn ultimate_shows_the_open_board_and_the_won_one() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "ultimate", "2,2,1,1 1,1,2,2 2,2,2,1 2,1,2,2");
    assert_eq!((session.places("•").len(), session.places("█").len()), (7, 0));
    session.press("2,2,3,1\r").sees("cursor 3,1,").sees("█");
    assert_eq!(session.places("•").len(), 9);
}

#[test]
fn a_tiny_window_gets_a_notice_and_then_the_same_position() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku", "h8 i9");
    let before = session.text();
    session.resize(8, 4).sees("small");
    session.resize(2, 2).sees("Wi");
    session.resize(80, 24).sees(" quit");
    assert_eq!(session.text(), before);
}

#[test]
fn no_size_or_shape_breaks_the_screen() {
    let sandbox = Sandbox::new();
    let shapes = [
        "4d",
        "connect4",
        "4d --set size=[9] --set line=3",
        "4d --set size=2x2x2x2x2x3 --set line=3",
    ];
    for shape in shapes {
        let mut session = game(&sandbox, shape, "");
        for (columns, rows) in
            [(1, 1), (1, 40), (90, 1), (16, 5), (17, 8), (48, 6), (70, 5), (200, 60)]
        {
            let drawn = session.stream().matches("\x1b[2J").count();
            session.resize_unseen(columns, rows).until_cleared(drawn + 1);
        }
        session.resize(80, 24).press("\r").sees("1. X ").press("q").ends(0);
    }
}

#[test]
fn discs_stones_and_paths_follow_from_the_rules_and_can_be_turned_off() {
    let sandbox = Sandbox::new();
    game(&sandbox, "connect4", "4").sees("▄██▄").sees("X human ●");
    game(&sandbox, "morris", "").sees("╲").sees("╱").sees("┌───");
    game(&sandbox, "4x4 --set size=9x9", "0,0").sees("(●)");
    sandbox.write("home/noughts.toml", "[screen]\npieces = false");
    game(&sandbox, "gomoku", "a1").sees("(X)");
}

#[test]
fn qubic_fills_a_large_window_and_its_cells_can_be_clicked_there() {
    let sandbox = Sandbox::new();
    let mut session =
        Launch::new(&sandbox, &format!("play qubic {TWO_PEOPLE}")).size(140, 45).start();
    let [(x, top), (same, lower)] = ["board 1", "board 3"].map(|it| session.sees(it).places(it)[0]);
    assert!(x == same && lower > top + 15);
    session.click((x - 9, lower + 2)).sees("1. X 3,1,1");
}

#[test]
fn a_long_error_and_many_words_are_whole_at_80_by_24() {
    let sandbox = Sandbox::new();
    let words: Vec<_> = (1..=12).map(|number| format!("'quite-long-word-{number}'")).collect();
    let (words, why) = (words.join(","), "very ".repeat(30));
    let rules = format!(
        "size = {{3, 3}}, line = 3, words = {{{words}}}, play = function() end, moves = function() return {{{words}}} end"
    );
    sandbox.write(
        "own.lua",
        format!("return {{ {rules}, why_not = function() return '{why} wrong' end }}"),
    );
    sandbox.write("own.toml", "rules = 'own.lua'");
    let mut session = game(&sandbox, "own.toml", "");
    assert_eq!(session.places("[ quite-long-word").len(), 12);
    session.click_on("word-12 ]").sees("played quite-long-word-12").press("1,1\r").sees("wrong.");
}
