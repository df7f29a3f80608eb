//! The portable kernels give what the vector ones do. `grid`'s tests hold both to the rules.

use noughts_kernels::{Columns, Instructions, Kernel, Scratch, Start};
use noughts_sdk::{Positional, Rng, Seats, Shape};

fn playouts(
    shape: &Shape,
    rule: Positional,
    seats: usize,
    instructions: Instructions,
) -> (Vec<Seats>, u64) {
    let blocked = vec![false; shape.cells()];
    let kernel = Kernel::new(shape, rule, &blocked, seats, instructions).unwrap();
    let mut marks = vec![0; kernel.words()];
    kernel.clear(&mut marks);
    let mut moves = match rule.gravity {
        true => Columns::new(shape, &blocked).bottoms,
        false => (0..shape.cells() as u16).collect(),
    };
    let owners = &vec![0; shape.cells()];
    let start =
        Start { marks: &marks, owners, turn: 0, moves: &mut moves, moves_left: shape.cells() };
    let (mut rng, mut winners) = (Rng(1), vec![Seats::NOBODY; 200]);
    kernel.playouts(start, &mut Scratch::default(), &mut rng, &mut winners);
    (winners, rng.0)
}

#[test]
fn every_kernel_plays_the_same_games_with_either_set_of_instructions() {
    let boards: [(&[usize], usize); 10] = [
        (&[3, 3], 3),
        (&[5, 5], 4),
        (&[7, 6], 4),
        (&[5, 5, 5], 5),
        (&[3, 3, 3, 3], 3),
        (&[4, 4, 4, 4], 4),
        (&[6, 6, 6], 4),
        (&[15, 15], 5),
        (&[48, 47], 5),
        (&[8, 8, 8], 4),
    ];
    for (size, length) in boards {
        for (seats, gravity, exact) in [(2, false, false), (2, true, false), (3, false, true)] {
            let rule = Positional { length, gravity, exact, ..Positional::default() };
            let [portable, fastest] =
                [Instructions::Portable, Instructions::Fastest].map(|instructions| {
                    playouts(&Shape::new(size).unwrap(), rule, seats, instructions)
                });
            assert_eq!(portable, fastest, "{size:?} {rule:?}");
            assert!(
                portable.0.iter().any(|&winners| winners != portable.0[0]),
                "{size:?} {rule:?}"
            );
        }
    }
}
