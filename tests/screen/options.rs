//! What the options of `grid` add to the screen.

use crate::game;
use crate::support::Sandbox;

#[test]
fn the_marks_left_in_a_turn_count_down() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "connect6", "j10");
    session.sees("Marks left this turn: 2.").press("a1\r").sees("Marks left this turn: 1.");
}

#[test]
fn the_mark_that_vanishes_next_is_pointed_out() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "vanishing", "1,1 1,2 2,1 2,2 3,3 1,3");
    session.sees("Vanishes with this move (~): 1,1.");
    assert_eq!(session.places("~").len(), 3, "{}", session.text());
    session.press("3,1\r").sees("Vanishes with this move (~): 1,2.");
}

#[test]
fn a_forbidden_cell_is_pointed_out_and_losing_by_it_is_explained() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "renju", "f8 a1 g8 a3 h6 a5 h7 a15");
    session.sees("Forbidden (^): h8.");
    assert_eq!(session.places("^").len(), 2, "{}", session.text());
    session.press("h8\r").sees("(O) wins. The last move is forbidden: it makes two open threes.");
}

#[test]
fn lines_are_counted_to_the_end() {
    let sandbox = Sandbox::new();
    let mut session =
        game(&sandbox, "3x3 --set count_lines=true", "0,0 1,0 0,1 1,1 0,2 2,1 1,2 2,0");
    session.sees("Lines: X 1, O 0.").press("2,2\r").sees("(X) wins. Lines: X 2, O 0.");
}

#[test]
fn a_swap_is_offered_and_played() {
    let sandbox = Sandbox::new();
    let mut session = game(&sandbox, "3x3 --set swap=true", "1,1");
    session.sees("You may play swap.").press("swap\r").sees("(O) played swap.");
}
