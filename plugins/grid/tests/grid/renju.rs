//! Renju's forbidden moves, straight from their definitions, and the plugin's against those.

use std::collections::BTreeSet;

use noughts_sdk::{Cell, Rng};

use crate::referee::Referee;
use crate::variant::Variant;

fn with_mark<'a>(referee: &Referee<'a>, cell: Cell) -> Referee<'a> {
    let mut after = referee.clone();
    after.owners[cell] = Some(0);
    after
}

fn has_run(referee: &Referee, cell: Cell, fits: fn(usize) -> bool) -> bool {
    referee.directions().iter().any(|direction| fits(referee.run(cell, direction).0.len()))
}

fn free_cells_near(referee: &Referee, cell: Cell, direction: &[isize]) -> Vec<Cell> {
    let near =
        (-4..=4).filter_map(|steps| referee.shifted(cell, direction, steps, referee.variant.wrap));
    near.filter(|&near| referee.is_free(near)).collect()
}

/// The marks of a four through `cell`, once for each move that makes it a five.
fn fours(referee: &Referee, cell: Cell, direction: &[isize]) -> Vec<BTreeSet<Cell>> {
    let four = |gap| {
        let (mut run, _) = with_mark(referee, gap).run(cell, direction);
        (run.len() == 5 && run.remove(&gap)).then_some(run)
    };
    free_cells_near(referee, cell, direction).into_iter().filter_map(four).collect()
}

fn has_three(referee: &Referee, cell: Cell, direction: &[isize]) -> bool {
    free_cells_near(referee, cell, direction).into_iter().any(|next| {
        let after = with_mark(referee, next);
        matches!(&fours(&after, cell, direction)[..], [a, b] if a == b && a.contains(&next))
            && !has_run(&after, next, |length| length == 5)
            && !is_forbidden(referee, next)
    })
}

pub fn is_forbidden(before: &Referee, cell: Cell) -> bool {
    let (after, mut directions) = (with_mark(before, cell), before.directions());
    directions.truncate(4);
    let all_fours: BTreeSet<_> =
        directions.iter().flat_map(|way| fours(&after, cell, way)).collect();
    !has_run(&after, cell, |length| length == 5)
        && (has_run(&after, cell, |length| length > 5)
            || all_fours.len() > 1
            || directions.iter().filter(|way| has_three(&after, cell, way)).count() > 1)
}

/// Seat 1's marks are close together and seat 2's are spread out, so that threes and fours abound.
#[test]
fn the_forbidden_cells_of_crowded_boards_are_the_referees() {
    let mut reasons = BTreeSet::new();
    for seed in 0..12 {
        let (wrap, blocked) = (seed % 3 == 0, vec![13 * seed as usize % 121]);
        let variant = Variant { wrap, blocked, ..Variant::renju(&[11, 11]) };
        let (mut position, mut referee, mut rng) =
            (variant.start(), Referee::new(&variant), Rng(seed));
        for ply in 0..50 {
            let mut moves = referee.moves();
            if ply % 2 == 0 {
                moves.retain(|cell| (cell % 11 + 2) % 11 < 9 && cell / 11 < 7);
            }
            if ply % 8 == 0 {
                let mut expected = referee.moves();
                expected.retain(|&cell| is_forbidden(&referee, cell));
                let notes = position.context().cell_notes(position.state()).unwrap();
                assert_eq!(notes.forbidden, expected, "seed {seed}, ply {ply}");
            }
            loop {
                let cell = moves.swap_remove(rng.below(moves.len()));
                position.play(cell as u32).unwrap();
                if position.turn().is_some() {
                    break referee.play(cell);
                }
                reasons.insert(position.view().unwrap().status);
                position.undo();
            }
        }
    }
    assert_eq!(reasons.len(), 4, "a five and each kind of forbidden move: {reasons:?}");
}
