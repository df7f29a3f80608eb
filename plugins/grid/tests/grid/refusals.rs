//! Games that cannot be played.

use noughts_sdk::{FaultKind, Options};

use crate::variant::Variant;

#[test]
fn an_impossible_game_is_refused_with_the_option_at_fault() {
    let small = || Variant::new(&[3, 3], 3);
    for (variant, option, words) in [
        (Variant::new(&[3, 3], 4), "line", "fits nowhere"),
        (Variant { wrap: true, ..Variant::new(&[2, 3], 7) }, "line", "6 or less"),
        (Variant { blocked: vec![0, 4, 8], ..small() }, "blocked", "no line of 3"),
        (Variant { seats: 10, ..small() }, "size", "10 seats"),
        (Variant { seats: 9, blocked: vec![0], ..small() }, "blocked", "8 free cells"),
        (Variant { keep: Some(2), ..small() }, "keep", "3 or more"),
        (Variant { keep: Some(3), gravity: true, ..small() }, "keep", "`gravity`"),
        (Variant { keep: Some(3), count_lines: true, ..small() }, "keep", "`count_lines`"),
        (Variant { swap: true, seats: 3, ..small() }, "swap", "two seats, not 3"),
        (Variant { maker_breaker: true, seats: 3, ..small() }, "maker_breaker", "two seats"),
        (Variant { maker_breaker: true, misere: true, ..small() }, "maker_breaker", "`misere`"),
        (Variant { count_lines: true, misere: true, seats: 3, ..small() }, "count_lines", "fewest"),
        (Variant { count_lines: true, caro: true, line: 1, ..small() }, "count_lines", "line of 1"),
        (Variant { per_turn: vec![1; 256], ..small() }, "per_turn", "1 to 255 numbers"),
        (Variant { renju: true, ..small() }, "renju", "line of 5, not 3"),
        (Variant::renju(&[5, 5, 5]), "renju", "two axes, not 3"),
        (Variant { wrap: true, ..Variant::renju(&[15, 10]) }, "renju", "11 cells each way"),
        (Variant { per_turn: vec![1, 2], ..Variant::renju(&[9, 9]) }, "renju", "`per_turn`"),
        (Variant::new(&[2; 7], 2), "size", "1 to 6 axes"),
        (Variant::new(&[], 2), "size", "1 to 6 axes"),
        (Variant::new(&[3, 0], 3), "size", "at least 1"),
        (Variant::new(&[129, 128], 5), "size", "past the limit"),
        (Variant::new(&[16384; 6], 5), "size", "past the limit"),
    ] {
        let fault = variant.create().err().unwrap_or_else(|| panic!("{variant:?} was accepted"));
        assert_eq!((fault.kind(), fault.option()), (FaultKind::Refused, Some(option)), "{fault}");
        assert!(fault.message().contains(words), "{fault}");
    }
}

#[test]
fn a_size_is_needed() {
    let game = noughts_grid::plugin().create_game(2, &Options::default(), None, &|_, _| Ok(0));
    assert!(game.err().unwrap().message().contains("size = [3, 3]"));
}

#[test]
fn the_seats_are_2_to_64() {
    let accepted =
        [1, 2, 64, 65].map(|seats| Variant { seats, ..Variant::new(&[9, 9], 3) }.create().is_ok());
    assert_eq!(accepted, [false, true, true, false]);
}
