//! The scripts that we ship.

use std::collections::HashMap;

use noughts_sdk::{CellView, Ending, Game, Options, Position, Rng, Seats, Value};

use crate::support::*;

const BOTS: [&str; 4] = ["win-or-block", "line-counter", "alpha-beta", "monte-carlo"];

fn stock(name: &str) -> Game {
    rules(&file(&format!("scripts/rules/{name}.lua")), &Options::default()).unwrap()
}

fn example(name: &str, options: &Options) -> Game {
    rules(&file(&format!("examples/{name}.lua")), options).unwrap()
}

fn bot(name: &str) -> String {
    file(&format!("scripts/bots/{name}.lua"))
}

fn sequences(position: &mut Position, length: usize) -> usize {
    let moves = position.moves().unwrap();
    if length == 1 {
        return moves.len();
    }
    let count = |mv| {
        position.play(mv).unwrap();
        let count = sequences(position, length - 1);
        position.undo();
        count
    };
    moves.into_iter().map(count).sum()
}

/// For seat 1, in a game that cannot repeat. Positions with one `key` have one value.
fn value(
    position: &mut Position,
    key: fn(&Position) -> Vec<u8>,
    known: &mut HashMap<Vec<u8>, i32>,
) -> i32 {
    let Some(seat) = position.turn() else { return position.outcome().unwrap().winners.score(0) };
    if let Some(&value) = known.get(&key(position)) {
        return value;
    }
    let (sign, mut best) = (if seat == 0 { 1 } else { -1 }, -1);
    for mv in position.moves().unwrap() {
        position.play(mv).unwrap();
        best = best.max(sign * value(position, key, known));
        position.undo();
        if best == 1 {
            break;
        }
    }
    known.insert(key(position), sign * best);
    sign * best
}

/// Only the open boards matter, and neither their order nor how each is turned.
fn open_boards(position: &Position) -> Vec<u8> {
    let least_image = |board: &[CellView]| {
        let mut marks: [u8; 9] = std::array::from_fn(|cell| board[cell].mark.is_some().into());
        let (mirror, transpose) = ([2, 1, 0, 5, 4, 3, 8, 7, 6], [0, 3, 6, 1, 4, 7, 2, 5, 8]);
        let next_image = |map: [usize; 9]| {
            marks = map.map(|cell| marks[cell]);
            marks
        };
        [mirror, transpose].into_iter().cycle().take(8).map(next_image).min().unwrap()
    };
    let view = position.view().unwrap();
    let mut boards: Vec<_> =
        view.cells.chunks(9).filter(|board| !board[0].closed).map(least_image).collect();
    boards.sort_unstable();
    boards.into_iter().flatten().chain(position.turn().map(|seat| seat as u8)).collect()
}

fn winners(game: &Game, moves: &str) -> Option<Seats> {
    after(game, moves).outcome().map(|outcome| outcome.winners)
}

#[test]
fn wild_is_won_by_the_centre_alone() {
    let (game, mut known) = (stock("wild"), HashMap::new());
    assert_eq!(sequences(&mut after(&game, ""), 3), 18 * 16 * 14);
    let values = ["X@2,2", "X@1,1", "O@2,1"]
        .map(|mv| value(&mut after(&game, mv), |position| position.key().into(), &mut known) == 1);
    assert_eq!(values, [true, false, false]);
}

#[test]
fn notakto_is_won_on_one_board_and_lost_on_two() {
    for (boards, expected) in [(1, 1), (2, -1)] {
        let options = Options::default().with("boards", Value::Integer(boards));
        let game = rules(&file("scripts/rules/notakto.lua"), &options).unwrap();
        assert_eq!(value(&mut after(&game, ""), open_boards, &mut HashMap::new()), expected);
    }
    let game = stock("notakto");
    assert_eq!(after(&game, "1,1,1 2,1,1 3,1,1").moves().unwrap().len(), 24);
    let closed = after(&game, "1,1,1 1,2,2 1,3,3").view().unwrap();
    assert_eq!(closed.cells.iter().filter(|cell| cell.closed).count(), 9);
}

#[test]
fn order_wins_with_five_whoever_places_them() {
    let five = "X@1,1 X@2,1 X@3,1 X@4,1 O@6,6 X@5,1";
    assert_eq!(winners(&stock("order-chaos"), five), Some(Seats::only(0)));
    let mark = |column: usize, row: usize| ["X", "O"][(column / 2 + row) % 2];
    let full = (1..=6).flat_map(|row| {
        (1..=6).map(move |column| format!("{}@{column},{row} ", mark(column, row)))
    });
    assert_eq!(winners(&stock("order-chaos"), &full.collect::<String>()), Some(Seats::only(1)));
}

#[test]
fn numerical_needs_a_full_line_of_fifteen() {
    let game = stock("numerical");
    assert_eq!(sequences(&mut after(&game, ""), 3), 45 * 32 * 28);
    assert_eq!(winners(&game, "9@1,1 6@2,1"), None);
    assert_eq!(winners(&game, "9@1,1 2@2,1 1@3,3 4@3,1"), Some(Seats::only(1)));
}

#[test]
fn morris_slides_along_lines_and_can_repeat() {
    let (game, placed) = (stock("morris"), "1,1 2,1 3,1 1,2 2,3 3,3");
    let position = after(&game, placed);
    let names = position
        .moves()
        .unwrap()
        .into_iter()
        .map(|mv| notation(&game).move_name(&position, mv).unwrap());
    assert_eq!(names.collect::<Vec<_>>(), ["1,1-2,2", "3,1-2,2", "3,1-3,2", "2,3-2,2", "2,3-1,3"]);
    let shuffle = " 3,1-3,2 1,2-1,3 3,2-3,1 1,3-1,2".repeat(2);
    let outcome = after(&game, &format!("{placed}{shuffle}")).outcome().unwrap();
    assert_eq!(outcome.ending, Ending::Repetition);
}

#[test]
fn the_examples_play_as_described() {
    let connect6 = example("connect6", &Options::default());
    let turns =
        ["", "1,1", "1,1 2,2", "1,1 2,2 3,3"].map(|moves| after(&connect6, moves).turn().unwrap());
    assert_eq!(turns, [0, 1, 1, 0]);
    let pente = after(&example("pente", &Options::default()), "1,1 2,2 9,9 3,3 4,4");
    assert_eq!(
        (pente.moves().unwrap().len(), &*pente.view().unwrap().status),
        (358, "Pairs captured: X 1, O 0.")
    );
    let vanishing = example("vanishing", &Options::default());
    assert_eq!(winners(&vanishing, "1,1 1,2 2,1 2,2 3,3 1,3 3,1"), None);
}

#[test]
fn every_stock_bot_wins_with_its_two_stones() {
    let game = example("connect6", &size(&[7, 2]));
    // Seat 2 has 3,2 to 6,2, and two stones to place.
    let mut position = after(&game, "1,2 3,2 4,2 1,1 3,1 5,2 6,2 5,1 7,1");
    position.commit();
    for name in BOTS {
        let mut position = position.clone();
        for _ in 0..2 {
            let chosen = choice(&bot(name), &position, 1, 3000).unwrap();
            position.play(notation(&game).parse(&position, &chosen).unwrap()).unwrap();
        }
        assert_eq!(
            position.outcome().map(|outcome| outcome.winners),
            Some(Seats::only(1)),
            "{name}"
        );
    }
}

#[test]
fn every_stock_bot_blocks_and_so_does_the_library_search() {
    let position = after(&grid(&size(&[3, 3])), "1,1 2,2 2,1");
    let searcher = bot_with("return (require('search').best_move(game, function() return 0 end))");
    for text in BOTS.map(bot).into_iter().chain([searcher]) {
        assert_eq!(choice(&text, &position, 1, 3000).unwrap(), "3,1", "{text}");
    }
}

/// Seat 1's score in one game between two scripts.
fn duel(game: &Game, scripts: [&str; 2], seed: u64, nodes: u64) -> i32 {
    let (mut position, mut seeds, watch) = (after(game, ""), Rng(seed), Watch::ample());
    let mut bots = scripts.map(|text| thinker(text, game).unwrap());
    while let Some(seat) = position.turn() {
        let mv = bots[seat].choose(&position, &watch.search(seeds.next_u64(), Some(nodes)));
        position.play(mv.unwrap_or_else(|fault| panic!("{fault}"))).unwrap();
    }
    position.outcome().unwrap().winners.score(0)
}

#[test]
fn every_stock_bot_plays_every_script() {
    let small = size(&[6, 6]);
    let games = ["wild", "notakto", "numerical", "morris"].map(stock).into_iter();
    let games = games.chain([
        example("connect6", &small),
        example("pente", &small),
        example("vanishing", &small),
    ]);
    for game in games {
        duel(&game, [&bot(BOTS[0]), &bot(BOTS[1])], 1, 20);
        duel(&game, [&bot(BOTS[2]), &bot(BOTS[3])], 1, 20);
    }
}

#[test]
fn counting_lines_beats_mere_blocking_in_four_dimensions() {
    let (game, counter, blocker) =
        (grid(&size(&[4, 4, 4, 4])), bot("line-counter"), bot("win-or-block"));
    assert!((0..4).all(|seed| duel(&game, [&blocker, &counter], seed, 10_000) == -1));
}
