//! A board of any shape, in two dimensions: its axes are combined into one across and one down.

use noughts_sdk::{Cell, Shape};

use super::Notation;

/// The places along one direction of a picture, board after board.
pub struct Axis {
    shape: Shape,
    /// The axis within a board, then those that arrange the boards. A single row has none down.
    axes: Vec<usize>,
    /// One for each place within a board.
    pub labels: Vec<String>,
    /// One for each board. They are empty where no axis arranges boards.
    pub board_labels: Vec<String>,
}

impl Axis {
    /// The one across and the one down.
    pub fn both(notation: &Notation) -> (Self, Self) {
        let (across, down): (Vec<_>, Vec<_>) = notation.shape().levels().unzip();
        (Self::new(notation, across), Self::new(notation, down.into_iter().flatten().collect()))
    }

    /// For three axes: the boards in several rows, if they fill them. They then have no labels of their own.
    pub fn folded(notation: &Notation) -> Option<(Self, Self)> {
        let &[boards, columns, rows] = notation.shape().sizes() else { return None };
        let down = (2..=boards.isqrt()).rfind(|down| boards % down == 0)?;
        // Cells have the same numbers in this shape.
        let shape = Shape::new(&[boards / down, down, columns, rows]).ok()?;
        let (mut across, mut down) = Self::both(&Notation { shape, ..notation.clone() });
        across.board_labels.iter_mut().chain(&mut down.board_labels).for_each(String::clear);
        Some((across, down))
    }

    fn new(notation: &Notation, axes: Vec<usize>) -> Self {
        let shape = *notation.shape();
        let labels_of = |axis| (0..shape.sizes()[axis]).map(move |at| notation.label(axis, at));
        let board_labels = axes.iter().skip(1).fold(vec![String::new()], |within, &axis| {
            let name = notation.axis_name(axis);
            let joint = if name.len() == 1 { "=" } else { " " };
            let nest = |label: String| {
                let whole = move |rest| format!("{name}{joint}{label} {rest}").trim_end().into();
                within.iter().map(whole)
            };
            labels_of(axis).flat_map(nest).collect()
        });
        let labels = axes.first().map_or(vec![String::new()], |&axis| labels_of(axis).collect());
        Self { shape, axes, labels, board_labels }
    }

    /// How many places one board has.
    pub fn per_board(&self) -> usize {
        self.labels.len()
    }

    /// How many places all the boards have.
    pub fn places(&self) -> usize {
        self.labels.len() * self.board_labels.len()
    }

    /// What a board adds to a cell's number.
    pub fn board_offset(&self, board: usize) -> Cell {
        self.offset(board * self.per_board())
    }

    /// What a place adds to a cell's number.
    pub fn offset(&self, mut place: usize) -> Cell {
        let (sizes, strides) = (self.shape.sizes(), self.shape.strides());
        self.axes.iter().fold(0, |offset, &axis| {
            let coord = place % sizes[axis];
            place /= sizes[axis];
            offset + coord * strides[axis]
        })
    }

    /// Where a cell is.
    pub fn place(&self, cell: Cell) -> usize {
        let coords = self.shape.coords(cell);
        self.axes.iter().rfold(0, |place, &axis| place * self.shape.sizes()[axis] + coords[axis])
    }
}
