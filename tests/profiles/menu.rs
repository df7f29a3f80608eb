use crate::support::Sandbox;
use crate::{ADA_FIRST, with_ada};

#[test]
fn three_enters_start_a_guests_game() {
    Sandbox::new()
        .run_with_input("", "\n\n\n")
        .succeeds()
        .prints(&["human (X) and medium (O)", "your move"]);
}

#[test]
fn a_profile_is_made_and_an_opponent_picked_by_number() {
    let run =
        with_ada().run_with_input("", "99\nnew\nada\nTicToe\nXO\n0\nconnect4\n1\n").succeeds();
    run.prints(&["Type a number", "already a profile", "Against whom?\n1- Nick name: Ada, experience level: 1, symbol: X, wins: 0\n2- Computer: medium", "Connect Four: TicToe (O) and Ada (X)"]);
}

#[test]
fn the_menu_goes_on_with_an_unfinished_game() {
    let sandbox = with_ada();
    sandbox.run_with_input(ADA_FIRST, "1,1\n").succeeds();
    sandbox.run_with_input("", "4\n").succeeds().prints(&[
        "4- Continue the unfinished game: Tic-tac-toe: Ada and human, at move 2",
        "1  . (X) .",
        "human (O), your move",
    ]);
}
