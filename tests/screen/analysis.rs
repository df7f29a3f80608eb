//! What each move is worth: in a hint, in the analysis view and in a replay.

use crate::game;
use crate::pty::{Launch, Session};
use crate::support::Sandbox;

#[test]
fn a_hint_marks_every_cell_with_its_proved_result() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "1,1");
    session.press("t").sees("Hint: try").sees("A draw with best play.");
    // Against the centre, the corners hold and the edges lose. The panel counts "draws" too.
    assert_eq!((session.places("draws").len(), session.places("loses").len()), (4 + 1, 4));
    let (x, y) = session.places("loses")[0];
    assert_eq!(session.screen().cell(y, x).unwrap().fgcolor(), vt100::Color::Idx(167));
    session.press("\r").loses("loses");
}

#[test]
fn the_view_follows_the_game_until_it_is_turned_off() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3", "1,1");
    session.press("a").sees("A draw with best play.");
    session.press("0,1\r").sees("X can force a win. The end is 5 moves away.").sees("in 5");
    session.press("0,0\r").sees("O loses to best play.");
    session.press("a").loses("loses");
}

#[test]
fn what_is_not_proved_is_marked_as_an_estimate() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "4d", "");
    session.press("a").sees("Not proved.  ~ an estimate");
    session.until("estimates", |screen| (2..=6).contains(&screen.contents().matches('~').count()));
    assert!(!session.text().contains(['▲', '▼']));
}

#[test]
fn small_cells_have_signs_that_need_no_colour() {
    let sandbox = Sandbox::new();
    let arguments = "play 3x3 -p human -p human --moves '0,0 1,0 0,1 1,1'";
    let launch = Launch::new(&sandbox, arguments).env("LANG", "C").env("NO_COLOR", "1");
    launch.size(80, 10).start().sees("quit").press("a").sees("+ wins  = draws  v loses");
}

#[test]
fn three_seats_have_no_analysis() {
    let sandbox = Sandbox::new();
    let mut session = Session::open(&sandbox, "play 4d -p human -p human -p human");
    session.press("a").sees("No analysis:");
}

#[test]
fn a_win_with_the_analysis_does_not_lengthen_the_run() {
    let sandbox = Sandbox::new();
    sandbox.run("profiles add Ada").succeeds();
    let mut session = Session::open(&sandbox, "play 3x3 -p @Ada -p human");
    session.press("a").sees("A draw with best play.");
    session.press("0,0\r1,0\r0,1\r1,1\r0,2\r").sees("Ada (X) wins").press("q").ends(0);
    let ada = &sandbox.json("profiles")[0];
    assert_eq!((ada["points"].as_u64(), ada["streak"].as_u64()), (Some(1), Some(0)));
}

#[test]
fn a_replay_goes_to_the_mistake() {
    let sandbox = Sandbox::new();
    let moves = "1,1\n0,1\n0,0\n2,2\n2,0\n0,2\n1,0\n";
    sandbox.run_with_input("play 3x3 -p human -p human", moves).succeeds();
    let mut session = Session::open(&sandbox, "replay");
    session.sees("t mistake").press("t").sees("Move 2 of 7");
    session.sees("human 2 (O) lost the game at move 2, with 0,1;");
}

#[test]
fn a_hint_on_a_large_board_has_few_estimates_and_can_be_dropped() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku --nodes 100", "h8");
    session.press("t").sees("Hint: try").sees("Not proved.");
    assert!(session.places("~").len() <= 6);
    session.press(crate::pty::ESCAPE).loses("Hint: try");
}

#[test]
fn where_nearly_every_move_loses_only_the_others_are_shown() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "gomoku", "a1 h8 b1 o15 c1 o1 d1");
    session.press("a\r").sees("moves lose");
    assert!(!session.text().contains('▼'));
}
