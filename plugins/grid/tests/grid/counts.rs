//! Counts that are known from elsewhere.

use std::collections::HashSet;

use noughts_sdk::{Position, Seats};

use crate::variant::Variant;

/// Visits every sequence of up to `depth` moves for as long as `visit` says to go on.
fn walk(
    position: &mut Position,
    depth: usize,
    moves: &mut Vec<u32>,
    visit: &mut impl FnMut(&Position) -> bool,
) {
    if visit(position) && depth > 0 {
        let first = moves.len();
        position.append_moves(moves).unwrap();
        for index in first..moves.len() {
            position.play(moves[index]).unwrap();
            walk(position, depth - 1, moves, visit);
            position.undo();
        }
        moves.truncate(first);
    }
}

fn sequences(variant: &Variant, depth: usize) -> Vec<usize> {
    let (mut counts, mut moves) = (vec![0; depth], Vec::new());
    walk(&mut variant.start(), depth - 1, &mut Vec::new(), &mut |position| {
        moves.clear();
        position.append_moves(&mut moves).unwrap();
        counts[position.history().len()] += moves.len();
        true
    });
    counts
}

fn positions(variant: &Variant) -> usize {
    let mut seen = HashSet::new();
    walk(&mut variant.start(), usize::MAX, &mut Vec::new(), &mut |position| {
        seen.insert(position.key().iter().fold(0u64, |key, &owner| key << 2 | u64::from(owner)))
    });
    seen.len()
}

#[test]
fn lines() {
    let count = |variant: Variant| variant.create().unwrap().lines().unwrap().unwrap().len();
    for (side, axes, lines) in [
        (3, 2, 8),
        (4, 2, 10),
        (3, 3, 49),
        (4, 3, 76),
        (5, 3, 109),
        (3, 4, 272),
        (4, 4, 520),
        (3, 6, 7448),
    ] {
        assert_eq!(count(Variant::new(&vec![side; axes], side)), lines);
    }
    assert_eq!(count(Variant::new(&[4, 4], 3)), 24);
    assert_eq!(count(Variant::connect_four(7, 6)), 69);
}

#[test]
fn move_sequences() {
    let expected = [9, 72, 504, 3024, 15120, 54720, 148_176, 200_448, 127_872];
    assert_eq!(sequences(&Variant::new(&[3, 3], 3), 9), expected);
    let expected = [7, 49, 343, 2401, 16807, 117_649, 823_536, 5_673_234];
    assert_eq!(sequences(&Variant::connect_four(7, 6), 8), expected);
}

#[test]
fn games_of_3x3() {
    let mut games = [0; 3];
    walk(&mut Variant::new(&[3, 3], 3).start(), 9, &mut Vec::new(), &mut |position| {
        if let Some(Seats(winners)) = position.outcome().map(|outcome| outcome.winners) {
            games[winners as usize] += 1;
        }
        true
    });
    assert_eq!(games, [46_080, 131_184, 77_904]);
}

#[test]
fn positions_of_small_games() {
    assert_eq!(positions(&Variant::new(&[3, 3], 3)), 5478);
    assert_eq!(positions(&Variant::connect_four(4, 4)), 161_029);
}

#[test]
#[ignore = "slow; run it with --release"]
fn positions_of_larger_games() {
    assert_eq!(positions(&Variant::new(&[4, 4], 4)), 9_722_011);
    assert_eq!(positions(&Variant::connect_four(5, 4)), 3_945_711);
}
