//! The three ways to write a cell.

use noughts_sdk::{Cell, Coords, MAX_AXES, Shape};
use serde::{Deserialize, Serialize};

use crate::text::quoted;

/// A way to write a cell.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[serde(rename_all = "kebab-case")]
pub enum Style {
    /// Coordinates from 1, in the order of the axes.
    #[default]
    Numbers,
    /// Row, then column, from 0.
    RowCol,
    /// A column letter, then a row from 1 at the bottom.
    Letters,
}

/// A cell or, where marks fall, a column.
#[derive(Clone, Copy)]
pub(super) enum Place {
    Cell(Cell),
    /// Its top cell.
    Column(Cell),
}

impl Style {
    #[doc(hidden)]
    pub const NAMES: [(&str, Self); 3] =
        [("numbers", Self::Numbers), ("row-col", Self::RowCol), ("letters", Self::Letters)];

    /// This style if it can name every cell of the board, and otherwise `Numbers`.
    #[must_use]
    pub fn or_numbers(self, shape: &Shape) -> Self {
        match (self, shape.sizes()) {
            (Self::RowCol, [_, _]) | (Self::Letters, [..=26, _]) => self,
            _ => Self::Numbers,
        }
    }

    #[doc(hidden)]
    pub fn parse_cell(self, shape: &Shape, text: &str) -> Result<Cell, String> {
        let (Place::Cell(cell) | Place::Column(cell)) = self.parse_place(shape, text, false)?;
        Ok(cell)
    }

    pub(super) fn label(self, shape: &Shape, axis: usize, coord: usize) -> String {
        match (self, axis) {
            (Self::Numbers, _) => (coord + 1).to_string(),
            (Self::RowCol, _) => coord.to_string(),
            (Self::Letters, 0) => char::from(b'a' + coord as u8).to_string(),
            (Self::Letters, _) => (shape.sizes()[axis] - coord).to_string(),
        }
    }

    pub(super) fn cell_name(self, shape: &Shape, cell: Cell) -> String {
        let coords = shape.coords(cell);
        let labels: Vec<_> = self
            .written_axes(shape)
            .into_iter()
            .map(|axis| self.label(shape, axis, coords[axis]))
            .collect();
        labels.join(if self == Self::Letters { "" } else { "," })
    }

    pub(super) fn format(self, shape: &Shape) -> String {
        match self {
            Self::Letters => "a column letter and a row number".to_owned(),
            _ => self
                .written_axes(shape)
                .into_iter()
                .map(|axis| axis_name(shape, axis))
                .collect::<Vec<_>>()
                .join(","),
        }
    }

    fn written_axes(self, shape: &Shape) -> Vec<usize> {
        if self == Self::RowCol { vec![1, 0] } else { (0..shape.sizes().len()).collect() }
    }

    pub(super) fn parse_place(
        self,
        shape: &Shape,
        text: &str,
        row_optional: bool,
    ) -> Result<Place, String> {
        let malformed =
            || format!("{} is not a cell; write {}", quoted(text.trim()), self.format(shape));
        let labels = self.split(text).ok_or_else(malformed)?;
        let mut axes = self.written_axes(shape);
        let whole = labels.len() == axes.len();
        if !whole && row_optional && labels.len() + 1 == axes.len() {
            axes.retain(|&axis| axis != labels.len());
        } else if !whole && self != Self::Letters {
            let numbers =
                |count| if count == 1 { "1 number".to_owned() } else { format!("{count} numbers") };
            let (text, given, needed) =
                (quoted(text.trim()), numbers(labels.len()), numbers(axes.len()));
            return Err(format!(
                "{text} has {given}, and a cell has {needed}: {}",
                self.format(shape)
            ));
        } else if !whole {
            return Err(malformed());
        }
        let mut coords: Coords = [0; MAX_AXES];
        for (axis, label) in axes.into_iter().zip(labels) {
            coords[axis] =
                self.coord(shape, axis, label).ok_or_else(|| self.off_board(shape, axis, text))?;
        }
        let cell = shape.cell(&coords).ok_or_else(malformed)?;
        Ok(if whole { Place::Cell(cell) } else { Place::Column(cell) })
    }

    /// The numbers in a cell's name. A column letter counts from 1.
    fn split(self, text: &str) -> Option<Vec<usize>> {
        let mut text = text.trim();
        for (open, close) in [('(', ')'), ('[', ']')] {
            text = text
                .strip_prefix(open)
                .and_then(|inner| inner.strip_suffix(close))
                .unwrap_or(text)
                .trim();
        }
        let mut labels = Vec::new();
        if self == Self::Letters {
            let letter = text.bytes().next().filter(u8::is_ascii_alphabetic)?;
            labels.push(usize::from(letter.to_ascii_lowercase() - b'a') + 1);
            text = text[1..].trim_start();
            if text.is_empty() {
                return Some(labels);
            }
            text = text.strip_prefix(',').unwrap_or(text);
        }
        for piece in text.split(',') {
            if piece.trim().is_empty() {
                return None;
            }
            for digits in piece.split_whitespace() {
                // A number too large to hold is only off the board.
                labels.push(
                    digits
                        .bytes()
                        .all(|byte| byte.is_ascii_digit())
                        .then(|| digits.parse().unwrap_or(usize::MAX))?,
                );
            }
        }
        Some(labels)
    }

    fn coord(self, shape: &Shape, axis: usize, label: usize) -> Option<usize> {
        let size = shape.sizes()[axis];
        let coord = match (self, axis) {
            (Self::RowCol, _) => Some(label),
            (Self::Letters, 1) => size.checked_sub(label),
            _ => label.checked_sub(1),
        };
        coord.filter(|&coord| coord < size)
    }

    fn off_board(self, shape: &Shape, axis: usize, text: &str) -> String {
        let mut ends = [0, shape.sizes()[axis] - 1].map(|coord| self.label(shape, axis, coord));
        if (self, axis) == (Self::Letters, 1) {
            ends.reverse();
        }
        format!(
            "{} is off the board: {} goes from {} to {}",
            quoted(text.trim()),
            axis_name(shape, axis),
            ends[0],
            ends[1]
        )
    }
}

pub(super) fn axis_name(shape: &Shape, axis: usize) -> &'static str {
    let names: &[&str] = match shape.sizes().len() {
        1 | 2 => &["column", "row"],
        3 => &["board", "column", "row"],
        4 => &["x", "y", "column", "row"],
        5 => &["u", "x", "y", "column", "row"],
        _ => &["u", "v", "x", "y", "column", "row"],
    };
    names[axis]
}
