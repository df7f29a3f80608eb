//! The board on the screen, with its cursor. It knows where it drew each cell, so it reads clicks.

mod art;
mod cell;
mod frame;
mod layout;
mod marks;
mod paths;
mod value;

use std::sync::Arc;

use itertools::iproduct;
use noughts_core::{Axis, Frame, Played, Threat, VariantInfo};
use noughts_sdk::{Cell, View};
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;

pub(super) use self::cell::Highlight;
use self::cell::Painter;
use self::layout::Layout;
pub(super) use self::marks::Marks;
use self::marks::Pieces;
pub(super) use self::value::Value;
use super::{Canvas, Step};

pub(super) struct Board {
    /// It is kept in view, whether or not it is drawn.
    pub cursor: Cell,
    across: Axis,
    down: Axis,
    /// For three axes: the boards in one row or in several, whichever is not in use.
    spare_axes: Option<(Axis, Axis)>,
    is_folded: bool,
    /// The pairs of cells that lines join, the lower first.
    pub paths: Arc<[[Cell; 2]]>,
    layout: Layout,
}

/// A position, with all that is highlighted in it.
pub(super) struct Picture<'a> {
    view: &'a View,
    marks: &'a Marks,
    /// One for each cell.
    pub highlights: Vec<Highlight>,
    /// The style of the player who is asked for a move.
    pub mover: Option<Style>,
}

impl<'a> Picture<'a> {
    pub(super) fn new(frame: &'a Frame, marks: &'a Marks, last: Option<&Played>) -> Self {
        let mut highlights = vec![Highlight::default(); frame.view.cells.len()];
        frame.forbidden.iter().for_each(|&cell| highlights[cell].threat = Some(Threat::Loses));
        frame.vanishing.iter().for_each(|&cell| highlights[cell].vanishing = true);
        for cell in last.into_iter().flat_map(|last| [last.parts.from, last.parts.to]).flatten() {
            highlights[cell].last = true;
        }
        Self { view: &frame.view, marks, highlights, mover: None }
    }
}

impl Board {
    pub(super) fn new(variant: &VariantInfo, marks: &Marks) -> Self {
        let (across, down) = Axis::both(&variant.notation);
        let shape = variant.notation.shape();
        let middle: Vec<_> = shape.sizes().iter().map(|size| (size - 1) / 2).collect();
        let paths =
            if marks.pieces == Some(Pieces::Stones) { paths::lattice(shape) } else { Vec::new() };
        let (cursor, spare_axes) =
            (shape.cell(&middle).unwrap_or(0), Axis::folded(&variant.notation));
        Self {
            cursor,
            across,
            down,
            spare_axes,
            is_folded: false,
            paths: paths.into(),
            layout: Layout::default(),
        }
    }

    /// The cursor stops at the edges.
    pub(super) fn step(&mut self, step: Step) {
        let moved = |axis: &Axis, by: isize| {
            let by = by * if step.whole_board { axis.per_board() as isize } else { 1 };
            let place = axis.place(self.cursor);
            let next = place.checked_add_signed(by).filter(|&next| next < axis.places());
            axis.offset(next.unwrap_or(place))
        };
        self.cursor = moved(&self.across, step.across) + moved(&self.down, step.down);
    }

    pub(super) fn cell_at(&self, place: Position) -> Option<Cell> {
        let column = self.across.offset(self.layout.columns.place_at(place.x)?);
        Some(column + self.down.offset(self.layout.rows.place_at(place.y)?))
    }

    /// The top cell of the column whose label or grid lines are at this place, where there is one board.
    pub(super) fn column_at(&self, place: Position) -> Option<Cell> {
        let (_, last_row) = self.layout.rows.iter().last()?;
        let is_one_board = self.across.places() * self.down.places() == self.cells_per_board();
        let column = self.layout.columns.place_at(place.x)?;
        (is_one_board && place.y < last_row).then(|| self.across.offset(column))
    }

    /// The number of the board that a cell is on.
    pub(super) fn board_of(&self, cell: Cell) -> usize {
        cell / self.cells_per_board()
    }

    fn cells_per_board(&self) -> usize {
        self.across.per_board() * self.down.per_board()
    }

    /// Whether some cells were out of view when it was last drawn.
    pub(super) fn scrolls(&self) -> bool {
        let Layout { columns, rows, .. } = &self.layout;
        columns.iter().count() < self.across.places() || rows.iter().count() < self.down.places()
    }

    /// Whether, as last drawn, a cell has room for its [`Value`] in words.
    pub(super) fn fits_words(&self) -> bool {
        self.layout.scale.width >= Value::WIDEST + 2
    }

    /// For a picture with no board in it, on which a click must not play.
    pub(super) fn hide(&mut self) {
        self.layout = Layout::default();
    }

    /// Lines across boards are straight only in one row, so that is left only for larger cells.
    fn fold_to_fit(&mut self, area: Rect, mark: u16) {
        let Some((across, down)) = &mut self.spare_axes else { return };
        let height = |axes| Layout::default().next(area, axes, mark, (0, 0)).scale.height;
        let (own, other) = (height((&self.across, &self.down)), height((across, down)));
        if other > own || other == own && self.is_folded {
            std::mem::swap(across, &mut self.across);
            std::mem::swap(down, &mut self.down);
            self.is_folded ^= true;
        }
    }

    /// Gives the part of `area` that is left for the panel.
    pub(super) fn draw(&mut self, canvas: &mut Canvas, area: Rect, picture: &Picture) -> Rect {
        self.fold_to_fit(area, picture.marks.width());
        let at = (self.across.place(self.cursor), self.down.place(self.cursor));
        self.layout = self.layout.next(area, (&self.across, &self.down), picture.marks.width(), at);
        let (scale, cells) = (self.layout.scale, &picture.view.cells);
        let has_cursor = picture.highlights[self.cursor].cursor;
        if self.paths.is_empty() {
            self.draw_grid(canvas)
        } else {
            self.draw_paths(canvas)
        }
        self.draw_labels(canvas, has_cursor.then_some(at));

        let restricted = cells.iter().zip(&picture.highlights).any(|(view, extra)| {
            view.mark.is_none() && !view.blocked && !view.closed && !extra.playable
        });
        let playable_style = picture.mover.filter(|_| restricted);
        let painter = Painter {
            marks: picture.marks,
            grid: scale.grid,
            has_paths: !self.paths.is_empty(),
            playable_style,
        };
        for ((row, y), (column, x)) in
            iproduct!(self.layout.rows.iter(), self.layout.columns.iter())
        {
            let cell = self.down.offset(row) + self.across.offset(column);
            let area = Rect::new(x, y, scale.width, scale.height);
            painter.draw(canvas, area, cells[cell], picture.highlights[cell]);
        }
        self.draw_claims(canvas, picture);
        self.layout.panel
    }

    /// A board that has been won is one large mark, until the cursor enters it.
    fn draw_claims(&self, canvas: &mut Canvas, picture: &Picture) {
        for (first, area) in self.boards_in_view() {
            let range = first..first + self.cells_per_board();
            let (cells, extras) = (&picture.view.cells[range.clone()], &picture.highlights[range]);
            if let Some(mark) = cells[0].claim
                && cells.iter().all(|cell| cell.claim == Some(mark) && cell.closed)
                && !extras.iter().any(|extra| extra.cursor)
            {
                let area = area.intersection(canvas.buffer.area);
                area.positions().for_each(|place| canvas.buffer[place].reset());
                let (symbol, style) = picture.marks.get(mark);
                let winning = cells.iter().any(|cell| cell.winning);
                if winning {
                    let shade = canvas.theme.shade().map(|shade| Style::new().bg(shade));
                    canvas.buffer.set_style(area, shade.unwrap_or(style.reversed()));
                }
                art::draw(canvas, area, symbol, style);
                if winning || extras.iter().any(|extra| extra.last) {
                    let y = area.y + area.height.saturating_sub(1) / 2;
                    canvas.put(area.x, y, if winning { "*" } else { "(" }, style);
                    let x = area.right().saturating_sub(1);
                    canvas.put(x, y, if winning { "*" } else { ")" }, style);
                }
            }
        }
    }

    /// The first cell of each, and the part of the screen that it has.
    fn boards_in_view(&self) -> impl Iterator<Item = (Cell, Rect)> {
        let (Layout { columns, rows, .. }, across, down) = (&self.layout, &self.across, &self.down);
        iproduct!(rows.boards(down), columns.boards(across)).map(
            |((row, y, height), (column, x, width))| {
                (
                    across.board_offset(column) + down.board_offset(row),
                    Rect::new(x, y, width, height),
                )
            },
        )
    }
}
