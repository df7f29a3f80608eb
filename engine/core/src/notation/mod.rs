//! The names of cells and moves, from the axes and the rules' description of a move alone.

mod axis;
mod cells;
mod reading;

use std::sync::Arc;

pub use axis::Axis;
pub use cells::Style;
use noughts_sdk::{Cell, Fault, Game, Move, MoveParts, Position, Shape};
pub(crate) use reading::is_short_for;
use serde::{Deserialize, Serialize};

/// How cells and moves are written in one variant. It needs no rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "Fields", into = "Fields")]
pub struct Notation {
    style: Style,
    shape: Shape,
    marks: Arc<[String]>,
    marks_fall: bool,
}

#[derive(Serialize, Deserialize)]
struct Fields {
    style: Style,
    size: Vec<usize>,
    marks: Arc<[String]>,
    marks_fall: bool,
}

impl From<Notation> for Fields {
    fn from(Notation { style, shape, marks, marks_fall }: Notation) -> Self {
        Self { style, size: shape.sizes().into(), marks, marks_fall }
    }
}

impl TryFrom<Fields> for Notation {
    type Error = Fault;

    fn try_from(Fields { style, size, marks, marks_fall }: Fields) -> Result<Self, Fault> {
        let shape = Shape::new(&size)?;
        Ok(Self { style: style.or_numbers(&shape), shape, marks, marks_fall })
    }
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

    /// The axes of the board.
    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The text of each mark, such as `X`.
    pub fn marks(&self) -> &[String] {
        &self.marks
    }

    /// Marks fall down their column, so a move's row may be left out.
    pub fn marks_fall(&self) -> bool {
        self.marks_fall
    }

    /// How cells are written.
    pub fn style(&self) -> Style {
        self.style
    }

    /// Such as `2,3` or `h8`.
    pub fn cell_name(&self, cell: Cell) -> String {
        self.style.cell_name(&self.shape, cell)
    }

    /// The cell of this name.
    pub fn parse_cell(&self, text: &str) -> crate::Result<Cell> {
        self.style.parse_cell(&self.shape, text).map_err(crate::Error::bad_input)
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

    /// The name of a move, by its number.
    pub fn move_name(&self, position: &Position, mv: Move) -> noughts_sdk::Result<String> {
        Ok(self.name(&position.describe(mv)?))
    }
}
