//! A board of any shape, laid flat: its axes nest into one run across and one run down.

use noughts_core::Notation;
use noughts_sdk::{Cell, Shape};

/// The places along one direction of the screen, board after board.
pub(super) struct Axis {
    shape: Shape,
    /// The axis within a board. A lone row has none that runs down.
    inner: Option<usize>,
    /// The axes that arrange the boards, innermost first.
    outer: Vec<usize>,
    /// One for each place within a board.
    pub labels: Vec<String>,
    /// One for each board. They are empty where no axis arranges boards.
    pub board_labels: Vec<String>,
}

impl Axis {
    /// The one across and the one down.
    pub(super) fn both(shape: &Shape, notation: &Notation) -> (Self, Self) {
        let (across, down): (Vec<_>, Vec<_>) = shape.levels().unzip();
        let down: Vec<_> = down.into_iter().flatten().collect();
        (Self::new(shape, notation, &across), Self::new(shape, notation, &down))
    }

    fn new(shape: &Shape, notation: &Notation, axes: &[usize]) -> Self {
        let (inner, outer) = (axes.first().copied(), axes.get(1..).unwrap_or_default().to_vec());
        let labels_of = |axis| (0..shape.sizes()[axis]).map(move |at| notation.label(axis, at));
        let board_labels = outer.iter().fold(vec![String::new()], |within, &axis| {
            let name = notation.axis_name(axis);
            let joint = if name.len() == 1 { "=" } else { " " };
            let nest = |label: String| {
                let whole = move |rest| format!("{name}{joint}{label} {rest}").trim_end().into();
                within.iter().map(whole)
            };
            labels_of(axis).flat_map(nest).collect()
        });
        let labels = inner.map_or(vec![String::new()], |axis| labels_of(axis).collect());
        Self { shape: *shape, inner, outer, labels, board_labels }
    }

    pub(super) fn per_board(&self) -> usize {
        self.labels.len()
    }

    pub(super) fn places(&self) -> usize {
        self.labels.len() * self.board_labels.len()
    }

    fn axes(&self) -> impl DoubleEndedIterator<Item = usize> {
        self.inner.iter().chain(&self.outer).copied()
    }

    /// What a place adds to a cell's number.
    pub(super) fn offset(&self, mut place: usize) -> Cell {
        let (sizes, strides) = (self.shape.sizes(), self.shape.strides());
        self.axes().fold(0, |offset, axis| {
            let coord = place % sizes[axis];
            place /= sizes[axis];
            offset + coord * strides[axis]
        })
    }

    pub(super) fn place(&self, cell: Cell) -> usize {
        let coords = self.shape.coords(cell);
        self.axes().rev().fold(0, |place, axis| place * self.shape.sizes()[axis] + coords[axis])
    }
}
