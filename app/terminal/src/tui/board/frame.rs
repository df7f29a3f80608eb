//! What surrounds the cells: lines, labels, and arrows towards what is out of view.

use noughts_core::Axis;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::Board;
use super::layout::Viewport;
use crate::tui::Canvas;

impl Board {
    pub(super) fn draw_grid(&self, canvas: &mut Canvas) {
        let (layout, theme) = (&self.layout, canvas.theme);
        let light = [theme.glyph("│", "|"), theme.glyph("─", "-"), theme.glyph("┼", "+")];
        let heavy = [theme.glyph("┃", "#"), theme.glyph("━", "="), theme.glyph("╋", "#")];
        // Where the line before each place goes, for those that begin a board or for the others.
        let lines = |viewport: &Viewport, axis: &Axis, boards: bool, back: u16| -> Vec<u16> {
            let wanted = |&(place, _): &(usize, u16)| (place % axis.per_board() == 0) == boards;
            viewport.iter().skip(1).filter(wanted).map(|(_, start)| start - back).collect()
        };
        if layout.scale.grid {
            let xs = lines(&layout.columns, &self.across, false, 1);
            let ys = lines(&layout.rows, &self.down, false, 1);
            for (_, area) in self.boards_in_view() {
                draw_lines(canvas, area, &xs, &ys, light, theme.faint);
            }
        }
        let xs = lines(&layout.columns, &self.across, true, 1 + u16::from(layout.scale.grid));
        let ys = lines(&layout.rows, &self.down, true, 1);
        let (glyphs, style) =
            if layout.scale.grid { (heavy, Style::new()) } else { (light, theme.faint) };
        draw_lines(canvas, layout.cells, &xs, &ys, glyphs, style);
    }

    /// The labels of `lit`, a column and a row, stand out.
    pub(super) fn draw_labels(&self, canvas: &mut Canvas, lit: Option<(usize, usize)>) {
        let (layout, theme, across, down) = (&self.layout, canvas.theme, &self.across, &self.down);
        let (whole, cells, scale) = (layout.whole, layout.cells, layout.scale);
        let style = |is_lit| if is_lit { theme.accent } else { theme.faint };
        let (column, row) = lit.unzip();

        // Labels too long for their cells are thinned out, starting from the cursor's.
        let longest = across.labels.iter().map(String::len).max().unwrap_or(0) as u16;
        let every = usize::from((longest + 1).div_ceil(scale.width + u16::from(scale.grid)));
        for (place, x) in layout.columns.iter() {
            if place.abs_diff(column.unwrap_or(0)) % every == 0 {
                let label = &across.labels[place % across.per_board()];
                let x = x + (scale.width + 1).saturating_sub(label.len() as u16) / 2;
                canvas.put(x, cells.y - 1, label, style(column == Some(place)));
            }
        }
        for (place, y) in layout.rows.iter() {
            let label = &down.labels[place % down.per_board()];
            let x = cells.x - label.len() as u16 - 1;
            canvas.put(x, y + (scale.height - 1) / 2, label, style(row == Some(place)));
        }
        let board_style = |axis: &Axis, lit: Option<usize>, board| {
            let is_lit = lit.is_some_and(|place| place / axis.per_board() == board);
            if is_lit { theme.accent } else { Style::new() }
        };
        for (board, x, width) in layout.columns.boards(across) {
            let label = &across.board_labels[board];
            let short = label.trim_start_matches(|c: char| !c.is_ascii_digit());
            let label = if label.len() > width.into() { short } else { label };
            let style = board_style(across, column, board);
            canvas.centre(Rect::new(x, whole.y, width, 1), label, style);
        }
        for (board, y, height) in layout.rows.boards(down) {
            let style = board_style(down, row, board);
            canvas.put(whole.x, y + (height - 1) / 2, &down.board_labels[board], style);
        }
        for (first, area) in self.boards_in_view().filter(|_| self.is_folded) {
            let (board, y) = (self.board_of(first), area.y - if area.y == cells.y { 2 } else { 1 });
            let is_lit = lit.is_some() && board == self.board_of(self.cursor);
            canvas.centre(
                Rect { y, height: 1, ..area },
                &format!(" board {} ", board + 1),
                if is_lit { theme.accent } else { Style::new() },
            );
        }
    }

    /// Arrows towards the cells that are out of view, or nothing.
    pub(in crate::tui) fn hidden_sides(&self, canvas: &Canvas) -> String {
        let (columns, rows, theme) = (&self.layout.columns, &self.layout.rows, canvas.theme);
        let sides = [
            (columns.first > 0, theme.glyph("←", "<")),
            (rows.first > 0, theme.glyph("↑", "^")),
            (rows.end() < self.down.places(), theme.glyph("↓", "v")),
            (columns.end() < self.across.places(), theme.glyph("→", ">")),
        ];
        sides.into_iter().filter(|(hidden, _)| *hidden).map(|(_, arrow)| arrow).collect()
    }
}

/// Draws those of the vertical and horizontal lines that cross an area.
fn draw_lines(
    canvas: &mut Canvas,
    area: Rect,
    xs: &[u16],
    ys: &[u16],
    glyphs: [&str; 3],
    style: Style,
) {
    let [vertical, horizontal, crossing] = glyphs;
    for &y in ys.iter().filter(|y| (area.top()..area.bottom()).contains(y)) {
        canvas.put(area.x, y, &horizontal.repeat(area.width.into()), style);
    }
    for &x in xs.iter().filter(|x| (area.left()..area.right()).contains(x)) {
        for y in area.top()..area.bottom() {
            canvas.put(x, y, if ys.contains(&y) { crossing } else { vertical }, style);
        }
    }
}
