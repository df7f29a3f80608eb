//! Grids with every option, where the shortcuts apply.

use noughts_sdk::{Position, Proof, Rng, Search, Value};

use crate::support::{Grid, Oracle, analyse, play_on, play_soundly, rounds, solver, unlimited};

pub fn random_grid(rng: &mut Rng) -> Grid {
    let size: Vec<i64> = match rng.below(10) {
        0 => vec![3 + rng.below(12) as i64],
        1 | 2 => (0..3).map(|_| 2 + rng.below(3) as i64).collect(),
        3 => (0..2).map(|_| 6 + rng.below(12) as i64).collect(),
        _ => (0..2).map(|_| 2 + rng.below(5) as i64).collect(),
    };
    let cells = size.iter().product::<i64>() as usize;
    let odds = [("gravity", 3), ("wrap", 5), ("exact", 5), ("misere", 6)];
    let flags = odds.into_iter().filter(|&(_, odds)| rng.below(odds) == 0).map(|(flag, _)| flag);
    let flags = flags.collect();
    let blocked = if rng.below(3) == 0 { rng.below(cells / 3 + 1) } else { 0 };
    Grid {
        size,
        line: [1, 2, 3, 3, 3, 3, 4, 4, 4, 4, 5, 6][rng.below(12)],
        flags,
        blocked: (0..blocked).map(|_| rng.below(cells)).collect(),
        options: Vec::new(),
        move_limit: (rng.below(8) == 0).then(|| cells.saturating_sub(rng.below(6)).max(1)),
    }
}

#[test]
fn random_variants_agree_with_minimax() {
    let variants = rounds(2000);
    let (mut rng, mut seen, mut checked) = (Rng(variants), [0; 3], 0);
    while checked < variants {
        let grid = random_grid(&mut rng);
        let Ok(game) = grid.game() else { continue };
        let mut position = Position::start(&game).unwrap();
        let is_free = |cell: &&noughts_sdk::CellView| cell.mark.is_none() && !cell.blocked;
        let mut free = position.view().unwrap().cells.iter().filter(is_free).count();
        let target = if grid.flags.contains(&"gravity") && grid.size.len() == 2 { 11 } else { 8 };
        // Careless play nearly always leaves a win in one, which tests little.
        while free > target
            && (free < 40 && play_soundly(&mut position, &mut rng)
                || play_on(&mut position, &mut rng))
        {
            free -= 1;
        }
        if free > target {
            continue;
        }
        checked += 1;
        let search = Search { memory: [1 << 20, 2000][rng.below(2)], ..unlimited() };
        let (mut oracle, mut solver) = (Oracle::default(), solver(&game));
        let mut timed = noughts_solver::Solver::new(&game).unwrap();
        for _ in 0..3 {
            seen[oracle.check(&mut solver, &mut position, &search, &grid) as usize] += 1;
            if checked % 4 == 0 {
                crate::lengths::check(&mut timed, &mut position, &search, &grid);
            }
            play_on(&mut position, &mut rng);
        }
    }
    assert!(seen.iter().all(|&count| count > variants / 10), "{seen:?}");
}

#[test]
fn lengths_with_gravity_agree_with_minimax() {
    let mut rng = Rng(1);
    for round in 0..rounds(120) {
        let (size, line) =
            [([7, 6], 4), ([5, 5], 4), ([6, 4], 4), ([9, 7], 4), ([8, 5], 5)][round as usize % 5];
        let grid = Grid::new(&size, line, &["gravity"]);
        let (mut position, played) = (grid.start(), (size[0] * size[1]) as usize - 13);
        while position.history().len() < played {
            if !play_soundly(&mut position, &mut rng) {
                position = grid.start();
            }
        }
        let mut solver = noughts_solver::Solver::new(position.game()).unwrap();
        for _ in 0..4 {
            crate::lengths::check(&mut solver, &mut position, &unlimited(), &grid);
            play_on(&mut position, &mut rng);
        }
    }
}

/// Each of these breaks the argument of some shortcut.
#[test]
fn variants_that_are_not_positional_agree_with_minimax() {
    let variants = rounds(400);
    let (mut rng, mut seen, mut checked) = (Rng(variants), [0; 3], 0);
    while checked < variants {
        let mut grid = random_grid(&mut rng);
        let flags = ["swap", "caro", "renju", "maker_breaker", "count_lines"];
        grid.flags.extend(flags.into_iter().filter(|_| rng.below(4) == 0));
        if rng.below(3) == 0 {
            grid.options.push(("per_turn", Value::Integers(vec![1 + rng.below(2) as i64, 2])));
        }
        let vanishes = rng.below(4) == 0;
        if vanishes {
            // Minimax remembers nothing where positions repeat, so the game must be short.
            (grid.size, grid.line, grid.move_limit) =
                (vec![3, 2], 2 + rng.below(2) as i64, Some(9));
            grid.blocked.clear();
            grid.options.push(("keep", Value::Integer(2)));
        }
        let Some(game) = grid.game().ok().filter(|game| game.positional().is_none()) else {
            continue;
        };
        let mut position = Position::start(&game).unwrap();
        let mut free = game.shape().cells() - grid.blocked.len();
        while free > 8 && play_on(&mut position, &mut rng) {
            free -= 1;
        }
        if free <= 8 {
            checked += 1;
            let value =
                Oracle::default().check(&mut solver(&game), &mut position, &unlimited(), &grid);
            seen[value as usize] += 1;
        }
    }
    assert!(seen.iter().all(|&count| count > variants / 20), "{seen:?}");
}

#[test]
fn one_table_serves_every_position_of_3x3() {
    fn visit(
        position: &mut Position,
        seen: &mut Vec<Vec<u8>>,
        check: &mut dyn FnMut(&mut Position),
    ) {
        let Err(place) = seen.binary_search(&position.key().to_vec()) else { return };
        seen.insert(place, position.key().to_vec());
        if position.turn().is_some() {
            check(position);
        }
        for mv in position.moves().unwrap() {
            position.play(mv).unwrap();
            visit(position, seen, check);
            position.undo();
        }
    }
    let mut start = Grid::new(&[3, 3], 3, &[]).start();
    let (mut oracle, mut solver, mut seen) = (Oracle::default(), solver(start.game()), Vec::new());
    visit(&mut start, &mut seen, &mut |position| {
        oracle.check(&mut solver, position, &unlimited(), &"3x3");
    });
    assert_eq!(seen.len(), 5478);
}

#[test]
fn known_results_from_the_empty_board() {
    let known: &[(&[i64], i64, &[&str], Proof)] = &[
        (&[3, 3], 3, &[], Proof::Draw),
        (&[3, 3], 3, &["misere"], Proof::Draw),
        (&[3, 3], 3, &["wrap"], Proof::Win),
        (&[4, 3], 3, &[], Proof::Win),
        (&[4, 4], 3, &[], Proof::Win),
        (&[3, 3, 3], 3, &[], Proof::Win),
        (&[4, 4], 4, &[], Proof::Draw),
        (&[5, 4], 4, &[], Proof::Draw),
        (&[6, 4], 4, &[], Proof::Draw),
        (&[5, 5], 4, &[], Proof::Draw),
        (&[6, 5], 4, &[], Proof::Win),
        (&[4, 4], 4, &["gravity"], Proof::Draw),
        (&[5, 4], 4, &["gravity"], Proof::Draw),
        (&[6, 4], 4, &["gravity"], Proof::Loss),
        (&[7, 4], 4, &["gravity"], Proof::Draw),
        (&[4, 5], 4, &["gravity"], Proof::Draw),
        (&[5, 5], 4, &["gravity"], Proof::Draw),
        (&[4, 6], 4, &["gravity"], Proof::Draw),
        (&[5, 6], 4, &["gravity"], Proof::Draw),
    ];
    for &(size, line, flags, value) in known {
        let grid = Grid::new(size, line, flags);
        assert_eq!(
            analyse(&grid.start(), &[], &unlimited()).position.proof,
            Some(value),
            "{grid:?}"
        );
    }
}
