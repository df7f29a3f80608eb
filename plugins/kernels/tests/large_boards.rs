//! On a large board a random game looks for lines only now and then.

use noughts_kernels::{Instructions, Kernel, Scratch, Start};
use noughts_sdk::{Positional, Rng, Seats, Shape};

#[test]
fn a_random_game_is_won_by_the_first_line_that_its_moves_make() {
    let boards: [(&[usize], usize); 6] = [
        (&[15, 15], 5),
        (&[19, 19], 7),
        (&[48, 47], 5),
        (&[64, 9], 3),
        (&[9, 40], 2),
        (&[8, 8, 8], 4),
    ];
    let (mut rng, mut results) = (Rng(1), std::collections::BTreeSet::new());
    for (size, length) in boards {
        let (shape, rule) =
            (Shape::new(size).unwrap(), Positional { length, ..Default::default() });
        let (cells, mut scratch) = (shape.cells(), Scratch::default());
        let kernel =
            Kernel::new(&shape, rule, &vec![false; cells], 2, Instructions::Fastest).unwrap();
        for _ in 0..300 {
            let (mut marks, mut owners) = (vec![0; kernel.words()], vec![0; cells]);
            kernel.clear(&mut marks);
            for _ in 0..rng.below(cells / 2) {
                let (cell, seat, mut next) = (rng.below(cells), rng.below(2), marks.clone());
                if owners[cell] == 0 && !kernel.claim(&mut next, seat, cell) {
                    (marks, owners[cell]) = (next, seat as u8 + 1);
                }
            }
            let mut moves =
                Vec::from_iter((0..cells as u16).filter(|&it| owners[it as usize] == 0));
            let (turn, moves_left) = (rng.below(2), rng.below(2 * moves.len()).min(moves.len()));
            let start =
                Start { marks: &marks, owners: &owners, turn, moves: &mut moves, moves_left };
            let mut winners = [Seats::NOBODY];
            kernel.playouts(start, &mut scratch, &mut rng, &mut winners);

            // The moves come back in the order of the game.
            let mut game = moves[..moves_left].iter().zip((turn..).map(|ply| ply % 2));
            let first = game.find(|&(&cell, seat)| kernel.claim(&mut marks, seat, cell.into()));
            assert_eq!(winners[0], first.map_or(Seats::NOBODY, |it| Seats::only(it.1)), "{size:?}");
            results.insert(winners[0].0);
        }
    }
    assert_eq!(results.len(), 3);
}
