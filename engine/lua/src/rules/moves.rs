//! A script's moves as numbers, whose meaning is the same in every position and interpreter.

use noughts_core::text;
use noughts_sdk::{Cell, Mark, Move, Seat};

use super::spec::Spec;
use crate::vm::{Answer, Ordinal, Push, Read, Record, Slot};

#[derive(Clone, Copy, Default)]
pub(super) struct Parts {
    pub to: Option<Cell>,
    pub mark: Option<Mark>,
    /// An index into the declared `words`.
    pub word: Option<usize>,
    pub from: Option<Cell>,
}

impl Spec {
    /// How many values each part can have, counting its absence, from the least significant.
    fn radixes(&self) -> [u64; 4] {
        let cells = self.info.shape.cells();
        [cells, self.info.marks.len(), self.settings.words.len(), cells]
            .map(|count| count as u64 + 1)
    }

    /// A cell, a word, or a table of parts.
    #[inline(always)]
    pub fn read_move(&self, value: Slot) -> Answer<Move> {
        match value.integer() {
            Some(cell) if (1..=self.info.shape.cells() as i64).contains(&cell) => Ok(cell as Move),
            _ => self.read_move_with_parts(value),
        }
    }

    fn read_move_with_parts(&self, value: Slot) -> Answer<Move> {
        let cell = |value: Slot| value.ordinal("a move's cell", self.info.shape.cells());
        let mut parts = Parts::default();
        if value.is_table() {
            value.each_pair(|key, value| {
                match key.bytes() {
                    Some(b"to") => parts.to = Some(cell(value)?),
                    Some(b"mark") => parts.mark = Some(self.read_mark(value)?),
                    Some(b"from") => parts.from = Some(cell(value)?),
                    Some(b"word") => parts.word = Some(self.read_word(value)?),
                    _ => return Err(key.unknown_field("a move", &["to", "mark", "from", "word"])),
                }
                Ok(())
            })?;
        } else if value.bytes().is_some() {
            parts.word = Some(self.read_word(value)?);
        } else {
            parts.to = Some(cell(value).map_err(|why| match value.number() {
                Some(_) => why,
                None => value.wrong("a move is a cell, a word or a table such as `{ to = cell }`"),
            })?);
        }
        if parts.to.is_none() && (parts.word.is_none() || parts.mark.or(parts.from).is_some()) {
            return Err("a move needs a `to` cell, unless it is only a word".into());
        }
        // The limits on cells and marks keep this far below 2^128.
        let digit = |part: Option<usize>| part.map_or(0, |part| part as u128 + 1);
        let [cells, marks, words, _] = self.radixes().map(u128::from);
        let number = digit(parts.to)
            + cells * (digit(parts.mark) + marks * (digit(parts.word) + words * digit(parts.from)));
        Move::try_from(number).ok().filter(|&mv| mv != Move::MAX).ok_or_else(|| {
            "this game has too many cells, marks and words to number its moves; use fewer".into()
        })
    }

    fn read_word(&self, value: Slot) -> Answer<usize> {
        let word = value.bytes().map(String::from_utf8_lossy);
        let word = word.ok_or_else(|| value.wrong("a move's word must be text"))?;
        self.settings.words.iter().position(|known| *known == word).ok_or_else(|| {
            let word = text::quoted(&word);
            format!("the word {word} is not declared; add it to `words = {{ ... }}`")
        })
    }

    /// `None` for a number that is not a move of this game.
    #[inline]
    pub fn parts(&self, mv: Move) -> Option<Parts> {
        if (1..=self.info.shape.cells()).contains(&(mv as Cell)) {
            return Some(Parts { to: Some(mv as Cell - 1), ..Parts::default() });
        }
        let mut rest = u64::from(mv);
        let [to, mark, word, from] = self.radixes().map(|radix| {
            let digit = rest % radix;
            rest /= radix;
            (digit as usize).checked_sub(1)
        });
        (rest == 0).then_some(Parts { to, mark, word, from })
    }

    /// The table that `play` and `outcome` get.
    pub fn move_table(&self, parts: Parts, mover: Seat) -> impl Push {
        Record(move |fields| {
            fields.set("seat", Ordinal(mover));
            parts.to.inspect(|&to| fields.set("to", Ordinal(to)));
            parts.from.inspect(|&from| fields.set("from", Ordinal(from)));
            parts.mark.inspect(|&mark| fields.set("mark", self.info.marks[mark].as_str()));
            parts.word.inspect(|&word| fields.set("word", self.settings.words[word].as_str()));
        })
    }
}
