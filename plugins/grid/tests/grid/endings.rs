//! Games whose ends are easy to get wrong.

use std::collections::HashSet;

use noughts_sdk::{Position, Seats};

use crate::variant::Variant;

const FIRST: Option<Seats> = Some(Seats(1));

fn winners(position: &Position) -> Option<Seats> {
    position.outcome().map(|outcome| outcome.winners)
}

#[test]
fn a_line_that_fills_the_board_wins() {
    let position = Variant::new(&[3, 3], 3).after("1,1 2,1 3,1 1,2 2,3 2,2 3,2 1,3 3,3");
    assert_eq!(winners(&position), FIRST);
}

#[test]
fn marks_with_a_gap_are_no_line() {
    let variant = Variant::new(&[5, 5], 3);
    assert_eq!(winners(&variant.after("1,3 1,1 2,3 5,5 5,3")), None);
    assert_eq!(winners(&variant.after("1,3 1,1 2,3 5,5 5,3 4,1 3,3")), FIRST);
}

#[test]
fn a_rising_diagonal_wins_on_an_oblong_board() {
    assert_eq!(winners(&Variant::new(&[5, 3], 3).after("5,1 1,1 3,3 1,2 4,2")), FIRST);
}

#[test]
fn a_line_does_not_run_on_into_the_next_row() {
    assert_eq!(winners(&Variant::new(&[4, 4], 3).after("3,1 1,4 4,1 4,4 1,2")), None);
}

#[test]
fn six_in_a_row_win_unless_the_line_must_be_exact() {
    let (gomoku, moves) =
        (Variant::new(&[15, 15], 5), "3,8 1,1 4,8 3,1 6,8 5,1 7,8 7,1 8,8 9,1 5,8");
    assert_eq!(winners(&gomoku.after(moves)), FIRST);
    assert_eq!(winners(&Variant { exact: true, ..gomoku }.after(moves)), None);
}

#[test]
fn a_diagonal_through_four_axes_wins() {
    let moves = "1,4,1,4 1,1,1,1 2,3,2,3 1,1,1,2 3,2,3,2 1,1,1,3 4,1,4,1";
    assert_eq!(winners(&Variant::new(&[4; 4], 4).after(moves)), FIRST);
}

#[test]
fn all_520_lines_of_4d_win() {
    let variant = Variant::new(&[4; 4], 4);
    let (start, mut lines) = (variant.start(), HashSet::new());
    // Along each axis a line stays at one of four places, rises or falls.
    for code in 0..6usize.pow(4) {
        let cell = |step: usize| {
            let coords =
                [0, 1, 2, 3].map(|axis| [0, 1, 2, 3, step, 3 - step][code / 6usize.pow(axis) % 6]);
            variant.shape().cell(&coords).unwrap() as u32
        };
        let mut line = [0, 1, 2, 3].map(cell);
        line.sort_unstable();
        if line[0] == line[3] || !lines.insert(line) {
            continue;
        }
        let (mut position, mut spare) = (start.clone(), (0..).filter(|cell| !line.contains(cell)));
        for cell in &line[..3] {
            position.play(*cell).unwrap();
            position.play(spare.next().unwrap()).unwrap();
        }
        assert_eq!(winners(&position), None);
        position.play(line[3]).unwrap();
        assert_eq!(winners(&position), FIRST);
        let cells = position.view().unwrap().cells;
        assert!((0..256).filter(|&cell| cells[cell as usize].winning).eq(line));
    }
    assert_eq!(lines.len(), 520);
}

#[test]
fn a_full_4d_board_with_no_line_is_a_draw() {
    let mut position = Variant { seats: 64, ..Variant::new(&[4; 4], 4) }.start();
    // In order, each seat would fill a line across the boards. Turning the last boards breaks those.
    for cell in (0..192).chain(193..256).chain([192]) {
        assert_eq!(winners(&position), None);
        position.play(cell).unwrap();
    }
    assert_eq!(winners(&position), Some(Seats::NOBODY));
}
