//! How large the cells are, which of them are in view, and where the panel goes.

use itertools::Itertools;
use noughts_core::Axis;
use ratatui::layout::Rect;

const PANEL_NARROWEST: u16 = 20;
const PANEL_WIDEST: u16 = 40;
const GUTTER: u16 = 2;
const TALLEST_CELL: u16 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Scale {
    pub width: u16,
    pub height: u16,
    /// There are lines between the cells, not only between the boards.
    pub grid: bool,
}

impl Scale {
    /// From the largest down, for marks `mark` columns wide.
    fn all(mark: u16) -> impl Iterator<Item = Self> {
        let grid = (1..=TALLEST_CELL).rev().map(move |height| {
            let square = if matches!(height, 1 | 3) { 2 * height + 1 } else { 2 * height + 2 };
            Self { width: square.max(mark + 2), height, grid: true }
        });
        grid.chain([2, 1].map(|padding| Self { width: mark + padding, height: 1, grid: false }))
    }
}

/// The sizes along one direction of the screen.
#[derive(Clone, Copy)]
struct Spacing {
    cell: usize,
    gap: usize,
    board_gap: usize,
}

impl Spacing {
    fn both(scale: Scale) -> (Self, Self) {
        let gap = usize::from(scale.grid);
        (
            Self { cell: scale.width.into(), gap, board_gap: 1 + 2 * gap },
            Self { cell: scale.height.into(), gap, board_gap: 1 },
        )
    }

    fn start(self, axis: &Axis, place: usize) -> usize {
        place * (self.cell + self.gap) + place / axis.per_board() * (self.board_gap - self.gap)
    }

    fn span(self, axis: &Axis, first: usize, last: usize) -> usize {
        self.start(axis, last) + self.cell - self.start(axis, first)
    }

    /// Scrolls from `first` no further than it takes to have `cursor` in view.
    fn viewport(
        self,
        axis: &Axis,
        first: usize,
        cursor: usize,
        origin: u16,
        room: u16,
    ) -> Viewport {
        let fits = |first, last| self.span(axis, first, last) <= room.into();
        let mut first = (first.min(cursor)..cursor).find(|&at| fits(at, cursor)).unwrap_or(cursor);
        while first > 0 && fits(first - 1, axis.places() - 1) {
            first -= 1;
        }
        let start = |place| origin + (self.start(axis, place) - self.start(axis, first)) as u16;
        let visible = (first..axis.places()).take_while(|&place| fits(first, place));
        Viewport { first, starts: visible.map(start).collect(), cell: self.cell as u16 }
    }
}

/// The places of an axis that are in view.
#[derive(Default)]
pub(super) struct Viewport {
    pub first: usize,
    starts: Vec<u16>,
    cell: u16,
}

impl Viewport {
    /// Each place, and where on the screen it starts.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, u16)> + Clone {
        (self.first..).zip(self.starts.iter().copied())
    }

    pub(super) fn place_at(&self, at: u16) -> Option<usize> {
        let found = self.iter().find(|&(_, start)| (start..start + self.cell).contains(&at));
        found.map(|(place, _)| place)
    }

    /// The place after the last in view.
    pub(super) fn end(&self) -> usize {
        self.first + self.starts.len()
    }

    /// Each board in view, where on the screen its visible part starts, and that part's length.
    pub(super) fn boards(&self, axis: &Axis) -> Vec<(usize, u16, u16)> {
        let chunks = self.iter().chunk_by(|(place, _)| place / axis.per_board());
        let ends = chunks.into_iter().filter_map(|(_, board)| board.minmax().into_option());
        ends.map(|((place, first), (_, last))| {
            (place / axis.per_board(), first, last + self.cell - first)
        })
        .collect()
    }
}

#[derive(Default)]
pub(super) struct Layout {
    pub scale: Scale,
    pub columns: Viewport,
    pub rows: Viewport,
    /// The cells with their labels.
    pub whole: Rect,
    /// The cells alone.
    pub cells: Rect,
    /// Empty in a narrow window.
    pub panel: Rect,
}

impl Layout {
    /// The layout that follows this one, in `area` and with the cursor at a column and row.
    pub(super) fn next(
        &self,
        area: Rect,
        (across, down): (&Axis, &Axis),
        mark: u16,
        (column, row): (usize, usize),
    ) -> Self {
        let widest = |labels: &[String]| labels.iter().map(String::len).max().unwrap_or(0) as u16;
        let side = [&down.board_labels, &down.labels].map(|labels| widest(labels));
        let side = side[0] + u16::from(side[0] > 0) + side[1] + 1;
        let top = 1 + u16::from(across.board_labels.len() > 1 || widest(&across.board_labels) > 0);
        let size = |scale| {
            let (x, y) = Spacing::both(scale);
            (x.span(across, 0, across.places() - 1), y.span(down, 0, down.places() - 1))
        };
        let room =
            |panel: u16| (area.width.saturating_sub(side + panel), area.height.saturating_sub(top));
        let largest = |panel| {
            let (width, height) = room(panel);
            Scale::all(mark).find(|&at| size(at).0 <= width.into() && size(at).1 <= height.into())
        };
        let with_panel = PANEL_NARROWEST + GUTTER + 1;
        let has_panel = area.width >= 70 || (area.width >= 48 && largest(with_panel).is_some());
        let reserved = if has_panel { with_panel } else { 0 };
        let scrolling = Scale { width: mark + 2, height: 1, grid: false };
        let scale = largest(reserved).unwrap_or(scrolling);

        let (room, wanted) = (room(reserved), size(scale));
        let width = wanted.0.min(room.0.into()) as u16;
        let height = wanted.1.min(room.1.into()) as u16;
        let spare = area.width.saturating_sub(side + width);
        let panel = if has_panel { (spare - GUTTER - 1).min(PANEL_WIDEST) } else { 0 };
        let panel = panel - (panel.saturating_sub(28)).min(4);
        let gutter = ((spare - panel) / 2).clamp(GUTTER, 6).min(spare - panel);
        let x = area.x + (spare - panel - gutter) / 2;
        let y = area.y + (room.1 - height) / 2;
        let cells = Rect::new(x + side, y + top, width, height);
        let tall = (height + top).max(21).min(area.height);
        let (x_spacing, y_spacing) = Spacing::both(scale);
        let panel_y = area.y + (area.height - tall) / 2;
        Self {
            scale,
            columns: x_spacing.viewport(across, self.columns.first, column, cells.x, width),
            rows: y_spacing.viewport(down, self.rows.first, row, cells.y, height),
            whole: Rect::new(x, y, side + width, top + height),
            cells,
            panel: Rect::new(cells.right() + gutter, panel_y, panel, tall),
        }
    }
}
