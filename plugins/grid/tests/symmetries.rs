//! `symmetries/1`, seen through the plugin interface.

use std::collections::HashSet;

use noughts_sdk::{Game, MAX_TABLE_CELLS, Move, Options, Position, Result, Rng, Value};

fn grid(size: &[i64], line: i64, flags: &[&str], blocked: &[usize]) -> Result<Game> {
    let options = Options::default()
        .with("size", Value::Integers(size.to_vec()))
        .with("line", Value::Integer(line))
        .with("blocked", Value::Cells(blocked.iter().map(usize::to_string).collect()));
    let options = flags.iter().fold(options, |all, flag| all.with(flag, Value::Bool(true)));
    noughts_grid::plugin().create_game(2, &options, None, &|_, text| Ok(text.parse().unwrap()))
}

fn count(size: &[i64], line: i64, flags: &[&str], blocked: &[usize]) -> usize {
    let maps = grid(size, line, flags, blocked).unwrap().symmetries().unwrap().unwrap();
    assert_eq!(maps.iter().collect::<HashSet<_>>().len(), maps.len());
    maps.len()
}

#[test]
fn boards_have_their_known_groups() {
    assert_eq!(count(&[3, 3], 3, &[], &[]), 8);
    assert_eq!(count(&[6, 5], 4, &[], &[]), 4);
    assert_eq!(count(&[4, 4], 4, &[], &[]), 32);
    assert_eq!(count(&[4, 4], 3, &[], &[]), 8);
    assert_eq!(count(&[3, 3, 3], 3, &[], &[]), 48);
    assert_eq!(count(&[4, 4, 4], 4, &[], &[]), 192);
    assert_eq!(count(&[4, 4, 4], 4, &["exact", "misere"], &[]), 192);
    assert_eq!(count(&[4, 4, 4, 4], 4, &[], &[]), 1536);
    assert_eq!(count(&[7, 6], 4, &["gravity"], &[]), 2);
    assert_eq!(count(&[4, 4, 4], 4, &["gravity"], &[]), 8);
    assert_eq!(count(&[7, 6], 4, &["gravity", "wrap"], &[]), 14);
    // The lines of the 3x3 torus are those of the affine plane of order 3.
    assert_eq!(count(&[3, 3], 3, &["wrap"], &[]), 432);
    assert_eq!(count(&[3, 3], 3, &[], &[4]), 8);
    assert_eq!(count(&[3, 3], 3, &[], &[0]), 2);
}

#[test]
fn a_group_past_the_limit_gives_way_to_a_subgroup() {
    let order = count(&[3; 6], 3, &[], &[]);
    assert!(order > 64 && order * 729 <= MAX_TABLE_CELLS);
    assert_eq!(46_080 % order, 0);
}

#[test]
fn the_image_of_a_game_is_a_game_with_the_same_result() {
    let (mut rng, mut tried) = (Rng(1), 0);
    while tried < 300 {
        let side = 2 + rng.below(4) as i64;
        let axis = |rng: &mut Rng| if rng.below(3) > 0 { side } else { 1 + rng.below(5) as i64 };
        let size: Vec<_> = (0..=rng.below(3)).map(|_| axis(&mut rng)).collect();
        let cells = size.iter().product::<i64>() as usize;
        let flags: Vec<_> = ["gravity", "wrap", "exact", "misere"]
            .into_iter()
            .filter(|_| rng.below(3) == 0)
            .collect();
        let blocked: Vec<_> = (0..rng.below(2)).map(|_| rng.below(cells)).collect();
        let line = axis(&mut rng);
        let Ok(game) = grid(&size, line, &flags, &blocked) else { continue };
        tried += 1;
        let maps = game.symmetries().unwrap().unwrap();
        for _ in 0..10 {
            let map = &maps[rng.below(maps.len())];
            let [mut original, mut image] = [(); 2].map(|()| Position::start(&game).unwrap());
            let variant = format!("{size:?} {line} {flags:?} {blocked:?}");
            while original.turn().is_some() {
                let moves = original.moves().unwrap();
                let mv = moves[rng.below(moves.len())];
                let mapped = map[mv as usize] as Move;
                assert!(image.moves().unwrap().contains(&mapped), "{variant}");
                original.play(mv).unwrap();
                image.play(mapped).unwrap();
            }
            assert_eq!(original.outcome(), image.outcome(), "{variant}");
        }
    }
}
