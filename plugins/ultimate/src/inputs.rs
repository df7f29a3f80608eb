//! What the network is told of a position, as the mover sees it. An input is a form at a place: a
//! free cell, an open board, or a line of boards.

use std::sync::LazyLock;

use crate::boards::Boards;
use crate::squares::{self, ALL, LINES, Prospects, Squares};

/// What a mark there does for each seat, whether it sends to a closed board, and whether it is on
/// the one board that is allowed.
const CELL_FORMS: usize = 3 * 3 * 2 * 2;
/// How near each seat is to winning it, finely.
const BOARD_FORMS: usize = 6 * 6;
/// The same coarsely, what winning it does for each seat, and whether the mover may or must play there.
const STAKE_FORMS: usize = 3 * 3 * 4 * 4 * 3;
/// For each seat, up to four cells there that do not lose at once and whether it can win the board.
/// Then whether the mover may or must play there.
const SAFETY_FORMS: usize = 10 * 10 * 3;
/// How many cells are free, how many of them send to a closed board, and the same.
const ROOM_FORMS: usize = 10 * 10 * 3;
const ALL_BOARD_FORMS: usize = BOARD_FORMS + STAKE_FORMS + SAFETY_FORMS + ROOM_FORMS;
/// A seat's step towards a board is from 0, if it can no longer win it, to this.
const WON: usize = 4;
const STEPS: usize = WON + 1;
/// For each seat, its steps towards the three boards.
const LINE_FORMS: usize = 2 * STEPS.pow(3);

const FIRST_BOARD: usize = 81 * CELL_FORMS;
const FIRST_LINE: usize = FIRST_BOARD + 9 * ALL_BOARD_FORMS;
/// This one is always on.
pub(crate) const BIAS: usize = FIRST_LINE + 8 * LINE_FORMS;
pub(crate) const INPUTS: usize = BIAS + 1;

/// One for each board, and one for the lines of boards.
pub(crate) const PARTS: usize = 10;
/// The most inputs that a part has.
pub(crate) const MAX_PART: usize = 2 * LINES.len() + 1;

/// Calls its argument with each input of a part.
pub(crate) type Part<'a> = &'a dyn Fn(&mut dyn FnMut(usize));

fn has(set: Squares, member: usize) -> usize {
    usize::from(set >> member & 1)
}

/// By the squares that two seats hold on a board, their steps towards it: three bits each.
static STEPS_TOWARDS: LazyLock<Box<[u8]>> = LazyLock::new(|| {
    let step = |own, other| match [own, other].map(squares::on_lines) {
        [0, 0] => squares::nearness(own, other) as u8,
        [0, _] => 0,
        _ => WON as u8,
    };
    let both =
        |own, other| if own & other == 0 { step(own, other) | step(other, own) << 3 } else { 0 };
    (0..=ALL).flat_map(|own| (0..=ALL).map(move |other| both(own, other))).collect()
});

/// By those six bits, whether each seat has lost the board, and then whether it is a mark short of
/// winning it. The answers are 16 bits apart, so that those of all boards make four sets.
const LOST_AND_WINNABLE: [u64; 64] = {
    let (mut table, mut both) = ([0; 64], 0);
    while both < table.len() {
        let (own, other) = (both & 7, both >> 3);
        table[both] = (own == 0) as u64
            | ((other == 0) as u64) << 16
            | ((own == WON - 1) as u64) << 32
            | ((other == WON - 1) as u64) << 48;
        both += 1;
    }
    table
};

/// The inputs that are on, in parts. Each has a place, and a key that is not 0 and settles its inputs.
#[inline(always)]
pub(crate) fn each_part(boards: Boards, mut on: impl FnMut(usize, u64, Part)) {
    let (mover, table) = (boards.turn(), &STEPS_TOWARDS[..1 << 18]);
    let held = |board| [boards.held(mover, board) & ALL, boards.held(mover ^ 1, board) & ALL];
    let (mut steps, mut sets) = (1 << 63, 0);
    for board in 0..9 {
        let [own, other] = held(board);
        let both = table[usize::from(own) << 9 | usize::from(other)];
        steps |= u64::from(both) << (6 * board);
        sets |= LOST_AND_WINNABLE[usize::from(both & 63)] << board;
    }
    on(9, steps, &move |on| lines(steps, on));
    let set = |nth: usize| (sets >> (16 * nth)) as Squares;
    let gains = Prospects::of(boards.won(mover), set(0));
    let harms = Prospects::of(boards.won(mover ^ 1), set(1));
    // The boards from which a seat wins the game at once. A closed one lets it play anywhere.
    let deciding = |prospects: Prospects, winnable: Squares| {
        let winning = prospects.0[2] & winnable;
        winning | (boards.closed() * Squares::from(winning != 0))
    };
    let targets = joined([boards.closed(), deciding(gains, set(2)), deciding(harms, set(3))]);
    let ([gain_low, gain_high], [harm_low, harm_high]) = (gains.level_bits(), harms.level_bits());
    let only = boards.allowed() * Squares::from(squares::count(boards.allowed()) == 1);
    let roles = joined([harm_low, harm_high, gain_low, gain_high, boards.allowed() ^ only, only]);
    for board in squares::members(ALL ^ boards.closed()) {
        let [own, other] = held(board);
        let sending = targets & (u64::from(ALL ^ own ^ other) * joined([1; 3]));
        // The product has the board's bit of each set in its top six bits.
        let role = (roles >> board & joined([1; 6])).wrapping_mul(0x0404_0404_0404_0000) >> 58;
        let key = joined([own, other]) | sending << 18 | role << 45 | 1 << 63;
        on(board, key, &move |on| open_board(board, key, on));
    }
}

/// Nine bits each, the first lowest.
#[inline(always)]
fn joined<const COUNT: usize>(sets: [Squares; COUNT]) -> u64 {
    let mut word = 0;
    for (nth, set) in sets.into_iter().enumerate() {
        word |= u64::from(set) << (9 * nth);
    }
    word
}

#[inline(always)]
fn lines(steps: u64, on: &mut dyn FnMut(usize)) {
    for (index, line) in LINES.into_iter().enumerate() {
        for side in 0..2 {
            let step = |nth| (steps >> (6 * squares::nth(line, nth) + 3 * side)) as usize & 7;
            let form = (0..3).fold(side, |form, nth| STEPS * form + step(nth));
            on(FIRST_LINE + LINE_FORMS * index + form);
        }
    }
    on(BIAS);
}

/// The key has six sets: each seat's marks, the free cells that send to a closed board, those that
/// send to where each seat wins the game, and the board's stake and duty.
#[inline(always)]
fn open_board(board: usize, key: u64, on: &mut dyn FnMut(usize)) {
    let set = |nth: usize| (key >> (9 * nth)) as Squares & ALL;
    let (own, other, to_closed, to_deciding) = (set(0), set(1), set(2), [set(3), set(4)]);
    let (stake, duty) = (usize::from(set(5) % 16), usize::from(set(5) / 16));
    let prospects = [Prospects::of(own, other), Prospects::of(other, own)];
    let levels = prospects.map(Prospects::levels);
    let free = ALL ^ own ^ other;
    for square in squares::members(free) {
        let [gain, harm] = [0, 1].map(|side| levels[side](square).saturating_sub(1));
        let form = 4 * (3 * gain + harm) + 2 * has(to_closed, square) + duty / 2;
        on(CELL_FORMS * (9 * board + square) + form);
    }
    let fine = prospects.map(|Prospects([possible, threatening, winning])| {
        match [winning, threatening].map(squares::count) {
            [0, 0] => usize::from(possible != 0),
            [0, ways] => 2 + usize::from(ways > 4),
            [ways, _] => 4 + usize::from(ways > 1),
        }
    });
    let first = FIRST_BOARD + ALL_BOARD_FORMS * board;
    on(first + 6 * fine[0] + fine[1]);
    on(first + BOARD_FORMS + 9 * (3 * stake + duty) + 3 * (fine[0] / 2) + fine[1] / 2);
    let safety =
        |side: usize| 2 * squares::count(free ^ to_deciding[side ^ 1]).min(4) + fine[side] / 4;
    let first = first + BOARD_FORMS + STAKE_FORMS;
    on(first + 100 * duty + 10 * safety(0) + safety(1));
    on(first + SAFETY_FORMS + 100 * duty + 10 * squares::count(free) + squares::count(to_closed));
}

/// What an input becomes under one of the eight rotations and reflections.
pub(crate) fn turned(input: usize, way: usize) -> usize {
    let image = |square| squares::turned(square, way);
    let split = |first: usize, forms: usize| ((input - first) / forms, (input - first) % forms);
    match input {
        ..FIRST_BOARD => {
            let (cell, form) = split(0, CELL_FORMS);
            CELL_FORMS * (9 * image(cell / 9) + image(cell % 9)) + form
        }
        FIRST_BOARD..FIRST_LINE => {
            let (board, form) = split(FIRST_BOARD, ALL_BOARD_FORMS);
            FIRST_BOARD + ALL_BOARD_FORMS * image(board) + form
        }
        FIRST_LINE..BIAS => {
            let (index, form) = split(FIRST_LINE, LINE_FORMS);
            let step = |nth: usize| form / STEPS.pow(2 - nth as u32) % STEPS;
            let mut boards =
                [0, 1, 2].map(|nth| (image(squares::nth(LINES[index], nth)), step(nth)));
            boards.sort_unstable();
            let line: Squares = boards.iter().map(|(board, _)| 1 << board).sum();
            let index = LINES.iter().take_while(|&&other| other != line).count();
            let form =
                boards.iter().fold(form / STEPS.pow(3), |form, (_, step)| STEPS * form + step);
            FIRST_LINE + LINE_FORMS * index + form
        }
        _ => input,
    }
}
