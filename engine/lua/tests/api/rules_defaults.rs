//! Rules that leave functions out, and `evaluate`.

use noughts_sdk::{Game, Options, Position, Seats};

use crate::support::*;

fn game(fields: &str) -> Game {
    rules(&format!("return {{ {fields} }}"), &Options::default()).unwrap()
}

fn names(position: &Position) -> String {
    let name = |mv| notation(position.game()).move_name(position, mv).unwrap();
    position.moves().unwrap().into_iter().map(name).collect::<Vec<_>>().join(" ")
}

/// The games that seat 1 wins, that seat 2 wins, and that are drawn.
fn results(position: &mut Position) -> [u32; 3] {
    if let Some(outcome) = position.outcome() {
        return [Seats::only(0), Seats::only(1), Seats::NOBODY]
            .map(|it| (it == outcome.winners).into());
    }
    position.moves().unwrap().into_iter().fold([0; 3], |sum, mv| {
        position.play(mv).unwrap();
        let more = results(position);
        position.undo();
        [0, 1, 2].map(|kind| sum[kind] + more[kind])
    })
}

#[test]
fn any_of_the_three_functions_may_be_left_out() {
    let functions = [
        "moves = function(state) local cells = state:free_cells() return { table.unpack(cells) } end,",
        "play = function(state, move) state:place(move.to) end,",
        "outcome = function(state, move)
          return state:find_line(move.to) and { winner = move.seat } or state:full() and { draw = true }
        end,",
    ];
    let native = results(&mut after(empty_3x3().game(), "1,1 2,1"));
    for given in 0..8 {
        let own: String =
            (0..3).filter(|bit| given >> bit & 1 == 1).map(|bit| functions[bit]).collect();
        let game = game(&format!("size = {{ 3, 3 }}, line = 3, {own}"));
        assert_eq!(results(&mut after(&game, "1,1 2,1")), native, "{own}");
    }
}

#[test]
fn the_defaults_follow_the_declarations() {
    let falling = game("size = { 3, 3 }, line = 3, gravity = true, blocked = { 9 }");
    assert!(!falling.repeats());
    assert_eq!(names(&after(&falling, "1,3")), "1,2 3,2 2,3");

    let sliding = game(
        "size = { 4 }, line = 3, marks = { 'A', 'B' }, words = { 'pass' },
        start = function(state) state:place(1, 'B') state:place(2, 'B') state:place(4, 'B') end,
        moves = function() return { 'pass', { from = 4, to = 3 }, { to = 3, mark = 'A' } } end",
    );
    let slid = after(&sliding, "pass 4-3");
    assert_eq!(slid.outcome().unwrap().winners, Seats::only(1));
    let cells = slid.view().unwrap().cells.into_iter().map(|cell| (cell.mark, cell.winning));
    assert!(cells.eq([(Some(1), true), (Some(1), true), (Some(1), true), (None, false)]));
    assert_eq!(after(&sliding, "A@3").outcome().unwrap().winners, Seats::NOBODY);
}

#[test]
fn a_line_away_from_the_move_wins_for_its_owner() {
    let game = game(
        "size = { 3, 3 }, line = 3,
        play = function(state, move) state:place(move.to) for cell = 7, 9 do state:place(cell, 2) end end",
    );
    // The second time, the result comes from the cache.
    for _ in 0..2 {
        assert_eq!(after(&game, "1,1").outcome().unwrap().winners, Seats::only(1));
    }
}

#[test]
fn a_default_is_never_a_guess() {
    for (text, expected) in [
        ("return { size = { 3 } }", "need a `line`"),
        ("return { size = { 3 }, line = 3, marks = { 'A', 'B' } }", "need a function `moves"),
        ("function play() end return { size = { 3 }, line = 3 }", "`play = play`"),
        (
            "return setmetatable({ size = { 3 }, line = 3 }, { __index = { outcome = print } })",
            "`outcome` is not in the table",
        ),
    ] {
        assert_has(rules(text, &Options::default()).err().unwrap().message(), &[expected]);
    }
}

fn lead(game: &Game, moves: &str) -> Option<f64> {
    let position = after(game, moves);
    position.context().estimate(position.state()).unwrap().map(|estimate| estimate.lead)
}

#[test]
fn evaluate_is_the_estimate_for_the_mover() {
    let game = game(
        "size = { 3, 3 }, line = 3,
        evaluate = function(state, seat) return state:free(5) and 0 or state:owner(5) == seat and 1 or -0.5 end",
    );
    assert_eq!(["", "2,2", "2,2 1,1"].map(|moves| lead(&game, moves)), [0.0, -0.5, 1.0].map(Some));
}

#[test]
fn an_evaluate_that_fails_is_dropped() {
    for evaluate in [
        "7",
        "function() return 7 end",
        "function() return 0 / 0 end",
        "function(board) return board[1] end",
        "function(state) state:place(1) return 0 end",
        "function() calls = calls + 1 return 0 end",
    ] {
        let text = format!(
            "local calls = 0 return {{ size = {{ 3, 3 }}, line = 3, evaluate = {evaluate} }}"
        );
        let game = rules(&text, &Options::default()).unwrap();
        assert_eq!(lead(&game, "1,1"), None, "{evaluate}");
    }
    let late = game(
        "size = { 19, 19 }, line = 5,
        evaluate = function(state) return (state:free(1) or state:free(2)) and 0.5 end",
    );
    assert_eq!(["", "1,1 2,1", ""].map(|moves| lead(&late, moves)), [0.5, 0.0, 0.0].map(Some));
}
