//! A position from a picture of its board, such as `xo./x.o/...`.

use noughts_core::text::{counted, listed, quoted};
use noughts_core::{Error, ErrorKind, Result, Variant};
use noughts_sdk::{Cell, Mark, Move, Position};

use crate::reach::Reach;

const FREE_SIGNS: [char; 3] = ['.', '_', '-'];
const BLOCKED_SIGN: char = '#';
/// How many more orders of the marks are compared with the first.
const OTHER_ORDERS: usize = 8;

/// One game that leads to a picture.
pub struct Pictured {
    pub moves: Vec<Move>,
    /// Another order of the same marks was seen to give another position.
    pub is_ambiguous: bool,
}

/// Only games in which every move adds one mark are tried.
pub fn read(variant: &Variant, text: &str) -> Result<Pictured> {
    let mut reach = Reach::new(variant, &marks(variant, text)?, true);
    let first = reach.find().map_err(|error| match error.kind {
        ErrorKind::BadInput => error.at("found no game that reaches this picture"),
        _ => error,
    })?;
    let others = if variant.game.positional().is_some() { 0 } else { OTHER_ORDERS };
    let others: Vec<_> = (0..others).map_while(|_| reach.find().ok()).collect();
    // Where the last move decides whether the game is over, it is taken to go on.
    let chosen =
        [&first].into_iter().chain(&others).find(|it| it.turn().is_some()).unwrap_or(&first);
    let differs = |other: &Position| other.turn().is_some() && other.key() != chosen.key();
    Ok(Pictured { moves: chosen.history().to_vec(), is_ambiguous: others.iter().any(differs) })
}

fn marks(variant: &Variant, text: &str) -> Result<Vec<(Cell, Mark)>> {
    let (shape, start) = (variant.game.shape(), Position::start(&variant.game)?.view()?);
    let ((columns, rows), mut signs) = (shape.board(), Vec::new());
    let text = noughts_core::encoding::without_mark(text);
    let parts = text.split(['/', '\n', '\r']).map(str::trim).filter(|part| !part.is_empty());
    for part in parts.clone() {
        let row = signs_of(part, variant.notation.marks())?;
        if parts.clone().nth(1).is_some() && ![columns, columns * rows].contains(&row.len()) {
            let has = counted(row.len(), "cell");
            let why = format!("{} has {has}, and a row has {columns}", quoted(part));
            return Err(Error::bad_input(why));
        }
        signs.extend(row);
    }
    if signs.len() != shape.cells() {
        return Err(Error::bad_input(format!(
            "it has {}, and the board has {}; write a free cell as `.`",
            counted(signs.len(), "cell"),
            shape.cells()
        )));
    }
    let mut marks = Vec::new();
    for (cell, sign) in signs.into_iter().enumerate() {
        match sign {
            Sign::Mark(mark) => marks.push((cell, mark)),
            Sign::Blocked if !start.cells[cell].blocked => {
                let name = variant.notation.cell_name(cell);
                let why = format!("{name} is not blocked in this variant; write it as `.`");
                return Err(Error::bad_input(why));
            }
            Sign::Blocked | Sign::Free => {}
        }
    }
    Ok(marks)
}

enum Sign {
    Mark(Mark),
    Free,
    Blocked,
}

fn signs_of(mut text: &str, marks: &[String]) -> Result<Vec<Sign>> {
    let mut signs = Vec::new();
    while let Some(first) = text.chars().next() {
        let longest = |fits: &dyn Fn(&str, &str) -> bool| {
            let starts = |(_, name): &(Mark, &String)| {
                text.get(..name.len()).is_some_and(|it| fits(it, name))
            };
            marks.iter().enumerate().filter(starts).max_by_key(|(_, name)| name.len())
        };
        let mark = longest(&|typed, name| typed == name)
            .or_else(|| longest(&|typed, name| typed.replace('0', "O").eq_ignore_ascii_case(name)));
        signs.push(match (mark, first) {
            (Some((mark, _)), _) => Sign::Mark(mark),
            (None, BLOCKED_SIGN) => Sign::Blocked,
            _ if FREE_SIGNS.contains(&first) => Sign::Free,
            _ => {
                return Err(Error::bad_input(format!(
                    "{} is not a mark; the marks are {}, and a free cell is `.`",
                    quoted(&first.to_string()),
                    listed(marks, "and")
                )));
            }
        });
        text = text[mark.map_or(first.len_utf8(), |(_, name)| name.len())..].trim_start();
    }
    Ok(signs)
}
