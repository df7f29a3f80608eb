//! Lists of moves, with spaces between them or with none: `h8 i9`, `h8i9`, `4453`.

use noughts_core::{Style, Variant};

/// The names of the moves.
pub fn split<'a>(variant: &Variant, text: &'a str) -> Vec<&'a str> {
    let words: Vec<_> = text.split_whitespace().collect();
    match words[..] {
        [word] => joined(variant, word).unwrap_or(words),
        _ => words,
    }
}

/// As [`split`], but a score may follow moves that have no spaces, as in Pascal Pons's test sets.
pub fn split_before_score<'a>(variant: &Variant, text: &'a str) -> Vec<&'a str> {
    let moves = match text.split_whitespace().collect::<Vec<_>>()[..] {
        [word, score] if score.parse::<i64>().is_ok() => joined(variant, word),
        _ => None,
    };
    moves.unwrap_or_else(|| split(variant, text))
}

/// For a list that could not be played.
pub fn advice(variant: &Variant, text: &str) -> Option<&'static str> {
    let mut words = text.split_whitespace();
    (words.clone().count() > 1 && words.any(|word| joined(variant, word).is_some()))
        .then_some("Moves with no spaces must be the whole list.")
}

/// `None` unless the word is two or more moves.
fn joined<'a>(variant: &Variant, word: &'a str) -> Option<Vec<&'a str>> {
    let (notation, bytes) = (&variant.notation, word.as_bytes());
    let is_digits = |bytes: &[u8]| !bytes.is_empty() && bytes.iter().all(u8::is_ascii_digit);
    let moves: Vec<_> = match (notation.style(), notation.shape().sizes()) {
        (Style::Letters, _) => {
            let cells = bytes.chunk_by(|_, next| next.is_ascii_digit());
            let is_cell = |cell: &[u8]| cell[0].is_ascii_alphabetic() && is_digits(&cell[1..]);
            cells.clone().all(is_cell).then(|| cells.collect())?
        }
        (_, [..=9, _]) if notation.marks_fall() && is_digits(bytes) => bytes.chunks(1).collect(),
        _ => return None,
    };
    // Rules may have a move that looks like several.
    (moves.len() > 1 && variant.after([word]).is_err())
        .then(|| moves.into_iter().filter_map(|name| str::from_utf8(name).ok()).collect())
}
