//! The rules and their extensions against the referee, on random variants.

use std::collections::BTreeSet;

use noughts_sdk::{Cell, Position, Rng, Seats};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::referee::Referee;
use crate::variant::Variant;

fn variants() -> impl Strategy<Value = Variant> {
    let sizes = (1..=6usize)
        .prop_flat_map(|axes| prop::collection::vec(1..=[70usize, 12, 5, 4, 3, 2][axes - 1], axes));
    let seats = prop_oneof![4 => Just(2), 2 => 3..=5usize, 1 => 6..=64usize];
    let flags = prop::array::uniform4(prop::bool::weighted(0.3));
    let blocked = prop::collection::vec(any::<usize>(), 0..4);
    let limit = prop::option::weighted(0.15, 1..40usize);
    (sizes, any::<usize>(), seats, flags, blocked, limit).prop_map(
        |(size, line, seats, [gravity, wrap, exact, misere], blocked, move_limit)| {
            let cells: usize = size.iter().product();
            let longest = size.iter().max().unwrap().min(&9);
            let blocked = blocked.iter().map(|cell| cell % cells).collect();
            // A line of one ends every game at once, so it is rare.
            let line = if line % 23 == 0 { 1 } else { 2 + line % longest };
            let plain = Variant::default();
            Variant {
                size,
                line,
                seats,
                gravity,
                wrap,
                exact,
                misere,
                blocked,
                move_limit,
                ..plain
            }
        },
    )
}

/// Small, since the referee is slow to count lines. Only those that the rules accept.
fn variants_with_options() -> impl Strategy<Value = Variant> {
    let sizes = prop_oneof![
        1 => prop::collection::vec(4..=12usize, 1),
        6 => prop::collection::vec(2..=6usize, 2),
        1 => prop::collection::vec(2..=3usize, 3),
    ];
    let seats = prop_oneof![4 => Just(2), 1 => 3..=4usize];
    let flags = prop::array::uniform9(prop::bool::weighted(0.25));
    let per_turn = prop_oneof![Just(vec![]), prop::collection::vec(1..=3usize, 1..4)];
    let (keep, limit) =
        (prop::option::weighted(0.4, 0..3usize), prop::option::weighted(0.15, 1..40usize));
    let blocked = prop::collection::vec(any::<usize>(), 0..2);
    (sizes, 2..=4usize, seats, flags, per_turn, keep, blocked, limit)
        .prop_map(|(size, line, seats, flags, per_turn, keep, blocked, move_limit)| {
            let [gravity, wrap, exact, misere, swap, caro, renju, maker_breaker, count_lines] =
                flags;
            let (size, line) =
                if renju { (size.iter().map(|it| it + 4).collect(), 5) } else { (size, line) };
            let cells: usize = size.iter().product();
            let (blocked, keep) =
                (blocked.iter().map(|cell| cell % cells).collect(), keep.map(|more| line + more));
            Variant {
                size,
                line,
                seats,
                gravity,
                wrap,
                exact,
                misere,
                blocked,
                per_turn,
                keep,
                swap,
                caro,
                renju,
                maker_breaker,
                count_lines,
                move_limit,
            }
        })
        .prop_filter("refused", |variant| variant.create().is_ok())
}

/// The variables and the notes.
fn check_details(position: &Position, referee: &Referee) {
    let (rules, state, variant) = (position.context(), position.state(), referee.variant);
    let own = referee.marks_of(referee.turn);
    let vanishing =
        own.first().filter(|_| Some(own.len()) == variant.keep && position.game().repeats());
    assert_eq!(rules.cell_notes(state).unwrap().vanishing, Vec::from_iter(vanishing.copied()));
    let age = |cell: Cell| {
        let marks = referee.owners[cell].map(|seat| referee.marks_of(seat)).unwrap_or_default();
        marks.iter().skip_while(|&&mark| mark != cell).count()
    };
    for (index, variable) in position.game().variables().unwrap().iter().enumerate() {
        let expected = match variable.name.as_str() {
            "marks_left" => vec![referee.marks_left()],
            "lines" => referee.line_counts(),
            _ => (0..referee.owners.len()).map(age).collect(),
        };
        let values = rules.variable(state, index).unwrap().into_iter().map(|it| it as usize);
        assert_eq!(values.collect::<Vec<_>>(), expected, "{}", variable.name);
    }
}

fn moves_of(position: &Position) -> Vec<Cell> {
    position.moves().unwrap().into_iter().map(|mv| mv as Cell).collect()
}

fn check_game(variant: &Variant, seed: u64) {
    let (mut position, mut referee, mut rng) = (variant.start(), Referee::new(variant), Rng(seed));
    while referee.winners().is_none() {
        assert_eq!(position.turn(), Some(referee.turn));
        if rng.below(8) == 0 {
            check_details(&position, &referee);
        }
        let mut moves = moves_of(&position);
        moves.sort_unstable();
        assert_eq!(moves, referee.moves());
        // A swap is the last of the moves.
        let is_early = variant.swap && position.history().len() < 4 && rng.below(2) == 0;
        let cell = moves[if is_early { moves.len() - 1 } else { rng.below(moves.len()) }];
        position.play(cell as u32).unwrap();
        referee.play(cell);
    }
    assert_eq!(position.outcome().map(|outcome| outcome.winners), referee.winners());
    for (cell, view) in position.view().unwrap().cells.iter().enumerate() {
        let expected = (
            referee.owners[cell],
            variant.blocked.contains(&cell),
            referee.winning.contains(&cell),
        );
        assert_eq!((view.mark, view.blocked, view.winning), expected, "cell {cell}");
    }
}

/// Compares how often each result comes of `playouts/1` and of random plain calls.
fn check_playouts(variant: &Variant, seed: u64) {
    const GAMES: usize = 200;
    let (mut position, mut rng) = (variant.start(), Rng(seed));
    let play_randomly = |position: &mut Position, rng: &mut Rng| {
        while position.turn().is_some() {
            let moves = position.moves().unwrap();
            position.play(moves[rng.below(moves.len())]).unwrap();
        }
        position.outcome().unwrap().winners
    };
    play_randomly(&mut position, &mut rng);
    for _ in 0..=rng.below(if variant.swap { 64 } else { 8 }) {
        position.undo();
    }
    position.commit();
    let mut fast = [Seats::NOBODY; GAMES];
    let offered =
        position.context().playouts(position.state(), position.moves_left(), &mut rng, &mut fast);
    assert_eq!(offered.unwrap(), !position.game().repeats());
    if position.game().repeats() {
        return;
    }
    let plain = [(); GAMES].map(|()| play_randomly(&mut position.clone(), &mut rng));
    for result in fast.iter().chain(&plain).map(|winners| winners.0).collect::<BTreeSet<_>>() {
        let [a, b] = [&fast, &plain]
            .map(|games| games.iter().filter(|winners| winners.0 == result).count() as f64);
        let deviation = ((a + b) * (1.0 - (a + b) / (2 * GAMES) as f64)).sqrt();
        assert!(
            (a - b).abs() <= 4.5 * deviation,
            "{result:b} won {a} playouts and {b} plain games"
        );
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 400,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn games_go_as_the_referee_says(variant in variants(), seed: u64) {
        prop_assume!(variant.create().is_ok());
        check_game(&variant, seed);
    }

    #[test]
    fn lines_and_refusals_are_the_referees(variant in variants()) {
        let expected = Referee::new(&variant).lines();
        let open_cells = variant.shape().cells() - BTreeSet::from_iter(&variant.blocked).len();
        let game = variant.create();
        prop_assert_eq!(game.is_ok(), !expected.is_empty() && variant.seats <= open_cells);
        if let Ok(game) = game {
            let as_set = |line: &[u32]| line.iter().map(|&cell| cell as Cell).collect();
            let mut lines: Vec<BTreeSet<_>> = game.lines().unwrap().unwrap().iter().map(as_set).collect();
            lines.sort();
            prop_assert_eq!(lines, Vec::from_iter(expected));
        }
    }

    #[test]
    fn playouts_end_as_random_plain_games_do(variant in variants(), seed: u64) {
        prop_assume!(variant.create().is_ok());
        check_playouts(&variant, seed);
    }

    #[test]
    fn options_and_their_combinations_go_as_the_referee_says(variant in variants_with_options(), seed: u64) {
        (0..4).for_each(|game| check_game(&variant, seed ^ game));
        check_playouts(&variant, seed);
    }

    /// An old strategy plays a positional game without asking its rules.
    #[test]
    fn only_a_game_that_no_option_changes_is_called_positional(variant in variants_with_options()) {
        let Variant { swap, caro, renju, maker_breaker, count_lines, .. } = variant;
        let game = variant.create().unwrap();
        let is_changed = swap || caro || renju || maker_breaker || count_lines || game.repeats()
            || variant.per_turn.iter().any(|&marks| marks > 1);
        prop_assert_eq!(game.positional().is_some(), !is_changed);
    }

    #[test]
    fn symmetries_keep_the_result_under_every_option(variant in variants_with_options(), seed: u64) {
        let (maps, mut rng) = (variant.create().unwrap().symmetries().unwrap().unwrap(), Rng(seed));
        for _ in 0..10 {
            let (map, mut original, mut image) = (&maps[rng.below(maps.len())], variant.start(), variant.start());
            while let moves @ [_, ..] = &moves_of(&original)[..] {
                let mv = moves[rng.below(moves.len())];
                original.play(mv as u32).unwrap();
                image.play(*map.get(mv).unwrap_or(&mv) as u32).unwrap();
                prop_assert_eq!(original.outcome(), image.outcome());
            }
        }
    }
}

#[test]
fn options_agree_on_full_size_boards() {
    let gomoku = || Variant::new(&[15, 15], 5);
    let variants = [
        Variant { per_turn: vec![1, 2], ..Variant::new(&[19, 19], 6) },
        Variant { caro: true, exact: true, ..gomoku() },
        Variant { caro: true, swap: true, ..gomoku() },
        Variant { maker_breaker: true, ..Variant::renju(&[15, 15]) },
        Variant { exact: true, wrap: true, ..Variant::renju(&[11, 12]) },
        Variant::renju(&[15, 15]),
    ];
    for (seed, variant) in (0..).zip(variants.iter().cycle().take(18)) {
        check_game(variant, seed);
        check_playouts(variant, seed);
    }
}

#[test]
fn larger_boards_agree_too() {
    let boards: [(&[usize], usize); 7] = [
        (&[15, 15], 5),
        (&[24, 23], 4),
        (&[64, 3], 3),
        (&[70, 4], 4),
        (&[7, 7, 7], 3),
        (&[4; 4], 4),
        (&[3; 6], 3),
    ];
    for (seed, (size, line)) in (0..).zip(boards.into_iter().cycle().take(28)) {
        let [gravity, exact] = [seed / 7 % 2 == 1, seed / 14 == 1];
        let variant =
            Variant { gravity, exact, seats: 2 + seed as usize % 2, ..Variant::new(size, line) };
        check_game(&variant, seed);
        check_playouts(&variant, seed);
    }
}
