//! Openings, one a line: our own lists of moves, or Gomocup's offsets from the centre.

use noughts_core::text::{counted, quoted};
use noughts_core::{Error, Result, Style, Variant};
use noughts_sdk::Move;

use crate::move_list;

/// `name` is what errors call the file.
pub fn read(variant: &Variant, text: &str, name: &str) -> Result<Vec<Vec<Move>>> {
    let lines = || (1..).zip(text.lines().map(str::trim)).filter(|(_, line)| !line.is_empty());
    // Where a cell is two numbers too, only a minus sign or a comma between pairs tells them apart.
    let may_have_offsets = variant.game.shape().sizes().len() == 2 && !variant.game.marks_fall();
    let with_offsets = lines().find(|(_, line)| may_have_offsets && is_surely_offsets(line));
    let opening = |line: &str| {
        let is_offsets = match variant.notation.style() {
            Style::Letters => {
                line.starts_with(|c: char| c.is_ascii_digit() || "-+".contains(c))
                    && !variant
                        .notation
                        .marks()
                        .iter()
                        .any(|mark| line.starts_with(&format!("{mark}@")))
            }
            _ => match with_offsets {
                Some((other, _)) if !is_surely_offsets(line) && numbers(line).count() > 2 => {
                    return Err(Error::bad_input(format!(
                        "this could be moves, but line {other} has offsets; write only one kind, and offsets as `0,0, 1,2`"
                    )));
                }
                found => found.is_some(),
            },
        };
        let (position, _) = match is_offsets {
            true => variant.after(cells_at_offsets(variant, line)?.iter().map(String::as_str))?,
            false => variant.after(move_list::split(variant, line))?,
        };
        let over = || Error::bad_input("this opening ends the game; shorten it, or remove it");
        position.turn().map(|_| position.history().to_vec()).ok_or_else(over)
    };
    let read = |(number, line)| opening(line).map_err(|error| error.at(format!("{name}:{number}")));
    match lines().map(read).collect::<Result<Vec<_>>>()? {
        none if none.is_empty() => {
            Err(Error::bad_input("it has no openings; write one on each line").at(name))
        }
        openings => Ok(openings),
    }
}

fn is_surely_offsets(line: &str) -> bool {
    let is_negative = |piece: &str| piece.starts_with('-');
    numbers(line).all(|piece| piece.parse::<i64>().is_ok())
        && (numbers(line).any(is_negative) || 2 * line.matches(',').count() > numbers(line).count())
}

fn numbers(line: &str) -> impl Iterator<Item = &str> {
    line.split(|c: char| c == ',' || c.is_whitespace()).filter(|piece| !piece.is_empty())
}

fn cells_at_offsets(variant: &Variant, line: &str) -> Result<Vec<String>> {
    let number = |piece: &str| {
        let why =
            || format!("{} is not a whole number; write offsets as `0,0, 1,-2`", quoted(piece));
        piece.parse::<isize>().map_err(|_| Error::bad_input(why()))
    };
    let numbers = numbers(line).map(number).collect::<Result<Vec<_>>>()?;
    let (pairs, []) = numbers.as_chunks() else {
        let has = counted(numbers.len(), "number");
        return Err(Error::bad_input(format!("it has {has}, and offsets come in pairs")));
    };
    let (shape, (columns, rows)) = (variant.game.shape(), variant.game.shape().board());
    let cell = |&[across, down]: &[isize; 2]| {
        let at = (columns / 2).checked_add_signed(across).zip((rows / 2).checked_add_signed(down));
        let why = || format!("the offset {across},{down} is off the board of {columns}x{rows}");
        let cell = at.and_then(|(column, row)| shape.cell(&[column, row]));
        cell.map(|cell| variant.notation.cell_name(cell)).ok_or_else(|| Error::bad_input(why()))
    };
    pairs.iter().map(cell).collect()
}
