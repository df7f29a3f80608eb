//! Lines from the middle of one cell to the middle of the next, in place of a grid between the cells.

use std::collections::BTreeMap;

use noughts_sdk::{Cell, Shape};

use super::Board;
use crate::tui::Canvas;

const JUNCTIONS: [&str; 16] =
    ["·", "─", "─", "─", "│", "┘", "└", "┴", "│", "┐", "┌", "┬", "│", "┤", "├", "┼"];
const LEFT: usize = 1;
const RIGHT: usize = 2;
const UP: usize = 4;
const DOWN: usize = 8;

/// Those of a board for stones: along its rows and columns.
pub(super) fn lattice(shape: &Shape) -> Vec<[Cell; 2]> {
    let (columns, cells) = (shape.board().0, 0..shape.cells());
    let across = cells.clone().filter(|cell| cell % columns > 0).map(|cell| [cell - 1, cell]);
    across.chain(cells.skip(columns).map(|cell| [cell - columns, cell])).collect()
}

impl Board {
    pub(super) fn draw_paths(&self, canvas: &mut Canvas) {
        let (theme, scale, area) = (canvas.theme, self.layout.scale, self.layout.cells);
        let [columns, rows] = [&self.layout.columns, &self.layout.rows]
            .map(|view| (view.first as i32, view.iter().next().map_or(0, |it| it.1)));
        let pitch = [scale.width, scale.height].map(|size| i32::from(size + u16::from(scale.grid)));
        // Where a mark of one character is drawn.
        let inset = [((scale.width - 1) / 2).max(1), (scale.height - 1) / 2].map(i32::from);
        let middle = |cell: Cell| {
            let x = i32::from(columns.1)
                + (self.across.place(cell) as i32 - columns.0) * pitch[0]
                + inset[0];
            (x, i32::from(rows.1) + (self.down.place(cell) as i32 - rows.0) * pitch[1] + inset[1])
        };
        let mut put = |(x, y): (i32, i32), glyph: &str| {
            if let (Ok(x), Ok(y)) = (x.try_into(), y.try_into())
                && area.contains((x, y).into())
            {
                canvas.put(x, y, glyph, theme.faint);
            }
        };
        let mut junctions = BTreeMap::<_, usize>::new();
        for &[from, to] in self.paths.iter() {
            let ((x, y), end) = (middle(from), middle(to));
            let (across, down) = (end.0 - x, end.1 - y);
            let (glyph, sides) = match (across.signum(), down) {
                (_, 0) => (theme.glyph("─", "-"), [RIGHT, LEFT]),
                (0, _) => (theme.glyph("│", "|"), [DOWN, UP]),
                (1, _) => (theme.glyph("╲", "\\"), [0, 0]),
                _ => (theme.glyph("╱", "/"), [0, 0]),
            };
            let steps = if down == 0 { across } else { down };
            (1..steps)
                .for_each(|step| put((x + across * step / steps, y + down * step / steps), glyph));
            *junctions.entry((x, y)).or_default() |= sides[0];
            *junctions.entry(end).or_default() |= sides[1];
        }
        junctions
            .into_iter()
            .for_each(|(place, sides)| put(place, theme.glyph(JUNCTIONS[sides], "+")));
    }
}
