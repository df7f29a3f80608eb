use crate::pty::Session;
use crate::support::Sandbox;
use crate::{ADA_FIRST, WIN, standing, stored_games, with_ada};

fn win(sandbox: &Sandbox, games: usize) {
    sandbox.run_with_input(ADA_FIRST, (WIN.join("\n") + "\ny\n").repeat(games)).succeeds();
}

/// Ada wins by 0,2 if she goes on, and loses after 2,2.
fn leave(sandbox: &Sandbox) {
    sandbox.run_with_input(ADA_FIRST, WIN[..4].join("\n")).succeeds();
}

#[test]
fn a_set_up_game_is_saved_and_does_not_count_even_when_resumed() {
    let sandbox = with_ada();
    let set_up = format!("{ADA_FIRST} --moves '0,0 1,0'");
    sandbox.run_with_input(&set_up, "0,1\n1,1\n0,2\n").succeeds().prints(&["does not count"]);
    sandbox.run_with_input(&set_up, "0,1\n1,1\n").succeeds();
    sandbox.run_with_input("play --resume", "0,2\n").succeeds().prints(&["wins"]);
    assert_eq!((standing(&sandbox), stored_games(&sandbox)), ([1, 0, 0, 0], 2));
}

#[test]
fn a_win_by_forfeit_does_not_count() {
    let sandbox = with_ada();
    win(&sandbox, 1);
    sandbox.write("broken.lua", "return { choose = function() error('no') end }");
    sandbox
        .run_with_input("play -p @Ada -p broken.lua", "1,1\nforfeit\n")
        .succeeds()
        .prints(&["Ada (X) wins"]);
    assert_eq!((standing(&sandbox), stored_games(&sandbox)), ([1, 1, 1, 1], 2));
}

#[test]
fn a_game_that_is_left_ends_the_run_unless_it_is_resumed_and_won() {
    let sandbox = with_ada();
    win(&sandbox, 4);
    leave(&sandbox);
    win(&sandbox, 1);
    assert_eq!(standing(&sandbox), [1, 5, 5, 1]);
    sandbox.run_with_input("play --resume", "0,2\n").succeeds();
    assert_eq!(standing(&sandbox), [2, 6, 6, 6]);
}

#[test]
fn a_run_that_has_ended_is_not_brought_back() {
    let endings = [
        (ADA_FIRST, "resign\n"),
        (ADA_FIRST, "1,1\nundo\n"),
        ("play --resume -p human -p @Ada", "2,2\n1,2\n"),
    ];
    for (command, input) in endings {
        let sandbox = with_ada();
        win(&sandbox, 4);
        leave(&sandbox);
        sandbox.run_with_input(command, input).succeeds();
        sandbox.run_with_input("play --resume", "0,2\n");
        win(&sandbox, 1);
        let [level, .., streak] = standing(&sandbox);
        assert!(level == 1 && streak <= 2, "{command}, {input:?}: {streak}");
    }
}

#[test]
fn leaving_before_your_first_move_costs_nothing() {
    let sandbox = with_ada();
    win(&sandbox, 2);
    sandbox.run("play -p random -p @Ada").succeeds();
    assert_eq!(standing(&sandbox), [1, 2, 2, 2]);
}

#[test]
fn a_bot_can_take_the_seat_of_one_who_resigns_and_that_is_a_loss() {
    let sandbox = with_ada();
    win(&sandbox, 1);
    let mut session =
        Session::open(&sandbox, "play 4d -p @Ada -p human -p human -p human --nodes 50");
    session.press("r").sees("a bot takes my seat").press("b").sees("medium for Ada").sees(" 1. X ");
    session.press("q").ends(0);
    let resumed = sandbox.run_with_input("play --resume", "resign\n").succeeds();
    resumed.prints(&["medium for Ada (X)", "human (O) resigns"]);
    assert_eq!(standing(&sandbox), [1, 2, 1, 0]);
}
