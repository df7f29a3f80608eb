//! A move being typed, whose first letters may also be keys.

use noughts_core::{Legal, Style, VariantInfo};
use noughts_sdk::Cell;

const LONGEST: usize = 120;

#[derive(Default)]
pub(super) struct Typing {
    pub text: String,
    /// A letter that has just moved the cursor, and where from. It is text after all if the next
    /// character makes it the start of a move, as `8` does for `h`.
    pub stepped: Option<(char, Cell)>,
}

impl Typing {
    pub(super) fn push(&mut self, c: char) {
        if self.text.len() < LONGEST {
            self.text.push(c);
        }
    }

    pub(super) fn take(&mut self) -> String {
        std::mem::take(self).text
    }

    /// The cell that has been typed last, if it is whole.
    pub(super) fn cell(&self, variant: &VariantInfo) -> Option<Cell> {
        let cells = self.text.split(':').next()?;
        variant.notation.parse_cell(cells.rsplit(['@', '-']).next()?).ok()
    }
}

/// Whether the name of a move could begin with this text.
pub(super) fn begins_move(text: &str, variant: &VariantInfo, legal: &[Legal]) -> bool {
    let text = text.to_lowercase();
    let is_cell = match (variant.notation.style(), text.as_bytes()) {
        (Style::Letters, [letter @ b'a'..=b'z', rest @ ..]) => {
            usize::from(letter - b'a') < variant.notation.shape().board().0
                && rest.iter().all(u8::is_ascii_digit)
        }
        (Style::Letters, _) => false,
        (_, bytes) => bytes.first().is_some_and(u8::is_ascii_digit),
    };
    let begins = |name: &str| name.to_lowercase().starts_with(&text);
    let is_named = |Legal { parts, .. }: &Legal| match (parts.to, parts.mark, &parts.word) {
        (None, _, Some(word)) => begins(word),
        (_, Some(mark), _) => begins(&format!("{}@", variant.notation.marks()[mark])),
        _ => false,
    };
    !legal.is_empty() && (is_cell || legal.iter().any(is_named))
}
