//! The names of cells and moves, from the axes and the rules' description of a move alone.

mod cells;
mod reading;

use std::sync::Arc;

pub use cells::Style;
use noughts_sdk::{Cell, Game, Move, MoveParts, Position, Shape};

#[derive(Clone, Debug)]
pub struct Notation {
    style: Style,
    shape: Shape,
    marks: Arc<[String]>,
    marks_fall: bool,
}

impl Notation {
    /// A board that does not fit `style` gets `numbers`.
    pub fn new(style: Style, game: &Game) -> Self {
        let shape = *game.shape();
        Self {
            style: style.or_numbers(&shape),
            shape,
            marks: game.marks().into(),
            marks_fall: game.marks_fall(),
        }
    }

    pub fn style(&self) -> Style {
        self.style
    }

    pub fn cell_name(&self, cell: Cell) -> String {
        self.style.cell_name(&self.shape, cell)
    }

    pub fn parse_cell(&self, text: &str) -> Result<Cell, String> {
        self.style.parse_cell(&self.shape, text)
    }

    /// What the board's edge calls a place on an axis.
    pub fn label(&self, axis: usize, coord: usize) -> String {
        self.style.label(&self.shape, axis, coord)
    }

    /// How a cell is written, such as `row,column`.
    pub fn format(&self) -> String {
        self.style.format(&self.shape)
    }

    /// What [`Notation::format`] calls an axis.
    pub fn axis_name(&self, axis: usize) -> &'static str {
        cells::axis_name(&self.shape, axis)
    }

    /// `MARK@FROM-TO:word`, with the parts that the move has.
    pub fn name(&self, parts: &MoveParts) -> String {
        let Some(to) = parts.to else { return parts.word.clone().unwrap_or_default() };
        let mark = parts.mark.map(|mark| format!("{}@", self.marks[mark]));
        let from = parts.from.map(|from| format!("{}-", self.cell_name(from)));
        let word = parts.word.as_ref().map(|word| format!(":{word}"));
        [mark, from, Some(self.cell_name(to)), word].into_iter().flatten().collect()
    }

    pub fn move_name(&self, position: &Position, mv: Move) -> noughts_sdk::Result<String> {
        Ok(self.name(&position.describe(mv)?))
    }
}
