//! The order in which falling marks fill a board.

use noughts_sdk::{Cell, Shape};

/// In a table of cells: no cell.
pub const NO_CELL: u16 = u16::MAX;

/// Blocked cells are left out, as marks fall past them.
#[derive(Clone, Debug)]
pub struct Columns {
    /// For each column, board by board, its lowest cell.
    pub bottoms: Vec<u16>,
    /// For each cell, the next one up.
    pub above: Vec<u16>,
    /// For each cell, its column.
    pub column_of: Vec<u16>,
}

impl Columns {
    pub fn new(shape: &Shape, blocked: &[bool]) -> Self {
        let (columns, rows) = shape.board();
        let column = |cell: Cell| cell / (columns * rows) * columns + cell % columns;
        let mut bottoms = vec![NO_CELL; shape.cells() / rows];
        let mut above = vec![NO_CELL; shape.cells()];
        for cell in (0..shape.cells()).filter(|&cell| !blocked[cell]) {
            above[cell] = std::mem::replace(&mut bottoms[column(cell)], cell as u16);
        }
        Self {
            bottoms,
            above,
            column_of: (0..shape.cells()).map(|cell| column(cell) as u16).collect(),
        }
    }
}
