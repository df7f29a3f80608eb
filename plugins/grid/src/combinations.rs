//! The options that have no one clear meaning together, or on some boards.

use noughts_sdk::{Fault, Result, Setup, Shape};

use crate::renju;

/// Two options, and why they cannot be combined. The first is blamed.
const CONFLICTS: [(&str, &str, &str); 13] = [
    ("keep", "gravity", "the marks above one that vanishes could stay or fall"),
    ("keep", "caro", "a mark that vanishes could give another seat a line"),
    ("keep", "renju", "a three or a four could vanish as it grows"),
    ("keep", "maker_breaker", "seat 2 wins on a full board, and marks vanish before that"),
    ("keep", "count_lines", "lines are counted on a full board, and marks vanish before that"),
    ("swap", "renju", "the seats have different rules, which a swap could exchange or not"),
    ("swap", "maker_breaker", "the seats have different aims, which a swap could exchange or not"),
    ("renju", "caro", "each has its own rule for which fives count"),
    ("renju", "gravity", "a three is open only if its cells can be played next"),
    ("renju", "misere", "its forbidden moves hold back a seat that wants a line"),
    ("renju", "count_lines", "a forbidden move ends the game before the board is full"),
    ("maker_breaker", "misere", "seat 1 cannot both need a line and lose by one"),
    ("maker_breaker", "count_lines", "each has its own rule for who wins"),
];

pub(crate) fn check(setup: &Setup, shape: &Shape, line: usize, places_one: bool) -> Result<()> {
    let (options, seats) = (&setup.options, setup.seats);
    let keep = options.integer("keep").map(|keep| keep as usize);
    let has = |name: &str| if name == "keep" { keep.is_some() } else { options.flag(name) };
    let refuse = |option, message: String| Err(Fault::refused(message).in_option(option));
    let conflict = |first, second, why| {
        refuse(
            first,
            format!("`{first}` cannot be combined with `{second}`: {why}; remove one of them"),
        )
    };
    if let Some(&(first, second, why)) = CONFLICTS.iter().find(|(a, b, _)| has(a) && has(b)) {
        return conflict(first, second, why);
    }
    let for_two = ["swap", "renju", "maker_breaker"].into_iter().find(|name| has(name));
    if let Some(name) = for_two.filter(|_| seats != 2) {
        return refuse(
            name,
            format!("`{name}` is for two seats, not {seats}; seat two players, or remove it"),
        );
    }
    if has("count_lines") && has("misere") && seats > 2 {
        let why = "with more than two seats, the fewest lines could win or the most could lose";
        return conflict("count_lines", "misere", why);
    }
    if let Some(keep) = keep.filter(|&keep| keep < line) {
        return refuse(
            "keep",
            format!(
                "with {keep} marks nobody can make a line of {line}; make `keep` {line} or more"
            ),
        );
    }
    let (axes, is_narrow) =
        (shape.sizes().len(), shape.sizes().iter().any(|&size| size < renju::SPAN));
    let needed = match has("renju") {
        true if !places_one => {
            return conflict(
                "renju",
                "per_turn",
                "threes and fours are threats only at one mark a turn",
            );
        }
        true if axes != 2 => format!("a board of two axes, not {axes}; change `size`"),
        true if line != renju::LINE => format!("a line of 5, not {line}; set `line = 5`"),
        true if has("wrap") && is_narrow => format!(
            "{} cells each way on a wrapped board, or a row would meet itself; make `size` larger",
            renju::SPAN
        ),
        _ => return Ok(()),
    };
    refuse("renju", format!("`renju` needs {needed}"))
}
