//! The board, against the rules of `grid`.

use noughts_sdk::{Options, Position, Rng, Value};

use crate::pattern::{FIVE, FORBIDDEN};
use crate::{NETWORK, Patterns};

#[test]
fn the_board_knows_which_moves_end_the_game() {
    let (mut rng, mut seen) = (Rng(1), [0; 3]);
    for round in 0..240 {
        let (size, line, flags): (_, _, &[_]) = [
            ([9, 8], 5, &[][..]),
            ([8, 9], 5, &["exact"]),
            ([9, 9], 5, &["renju"]),
            ([8, 8], 4, &["caro"]),
            ([8, 8], 4, &["caro", "exact"]),
            ([40, 1], 3, &[]),
            ([12, 9], 7, &["exact"]),
            ([30, 3], 14, &["exact"]),
        ][round % 8];
        let blocked = (0..round % 3).map(|_| rng.below(size[0] as usize).to_string()).collect();
        let options = Options::default()
            .with("size", Value::Integers(size.to_vec()))
            .with("line", Value::Integer(line))
            .with("blocked", Value::Cells(blocked));
        let options = flags.iter().fold(options, |all, flag| all.with(flag, Value::Bool(true)));
        let cell = |_: &_, text: &str| Ok(text.parse().unwrap());
        let game = noughts_grid::plugin().create_game(2, &options, None, &cell).unwrap();
        let (mut position, mut patterns) =
            (Position::start(&game).unwrap(), Patterns::new(&game).unwrap().unwrap());
        let mut scores = Vec::new();
        loop {
            patterns.follow(&position, 1).unwrap();
            let (board, mut quiet) = (&mut patterns.boards[0], Vec::new());
            scores.push(board.judge(&NETWORK));
            for mv in position.moves().unwrap() {
                let (seat, shapes) = (
                    board.turn(),
                    [0, 1, 2, 3].map(|it| board.shape(mv as usize, board.turn(), it)),
                );
                position.play(mv).unwrap();
                let result = position.outcome().map(|outcome| outcome.winners.score(seat));
                position.undo();
                let level = board.pattern(mv as usize, seat).level();
                assert_eq!(
                    level == FIVE,
                    result == Some(1),
                    "{flags:?} {:?} {mv}",
                    position.history()
                );
                // It takes a false three for a true one, and errs in no other way.
                let threes = shapes.iter().filter(|it| (8..10).contains(*it)).count();
                assert!(
                    (level == FORBIDDEN) == (result == Some(-1))
                        || level == FORBIDDEN && threes > 1,
                    "{:?} {mv}",
                    position.history()
                );
                seen[(result.unwrap_or(0) + 1) as usize] += 1;
                quiet.extend(result.is_none().then_some(mv));
            }
            // Each seat keeps to its own rows for a while, so that long lines come up.
            let is_own = |mv: &u32| (*mv as i64 / size[0]) % 2 == board.turn() as i64;
            if line > 5 && quiet.iter().any(is_own) {
                quiet.retain(is_own);
            }
            let Some(&mv) = quiet.get(rng.below(quiet.len())) else { break };
            position.play(mv).unwrap();
        }
        while let Some(score) = scores.pop() {
            patterns.follow(&position, 1).unwrap();
            assert_eq!(patterns.boards[0].judge(&NETWORK), score);
            position.undo();
        }
    }
    assert!(seen.iter().all(|&count| count > 300), "{seen:?}");
}
