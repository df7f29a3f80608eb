//! How one cell looks. Each state has a character of its own, so that none needs colour.

use noughts_core::Threat;
use noughts_sdk::CellView;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{Marks, Value, art};
use crate::tui::Canvas;

/// What the screen adds to the rules' view of a cell.
#[derive(Clone, Copy, Default)]
pub(in crate::tui) struct Highlight {
    pub cursor: bool,
    pub last: bool,
    /// It may be played, or its mark picked up.
    pub playable: bool,
    /// On a line through the cursor.
    pub lit: bool,
    pub hinted: bool,
    /// Its mark has been picked up.
    pub held: bool,
    /// Its mark leaves the board with the next move.
    pub vanishing: bool,
    pub threat: Option<Threat>,
    /// The moves until the end, after the best move to it.
    pub length: Option<usize>,
    /// Of the best move to it.
    pub value: Option<Value>,
}

pub(super) struct Painter<'a> {
    pub marks: &'a Marks,
    pub grid: bool,
    /// Lines run through the cells, and show where one is free.
    pub has_paths: bool,
    /// The style of playable cells, where some free ones are not.
    pub playable_style: Option<Style>,
}

impl Painter<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, area: Rect, view: CellView, extra: Highlight) {
        let (theme, large) = (canvas.theme, area.height > 1);
        let value = extra.value.filter(|_| view.mark.is_none() && extra.threat.is_none());
        let label = value.map(|value| value.label(theme, area.width - 2));
        let (content, mut style) = match &label {
            Some((text, style)) => (text.as_str(), *style),
            None => self.content(canvas, view, extra),
        };
        let is_bare_estimate = matches!(value, Some(Value::Estimated(_))) && content.len() == 1;
        let sides = match extra {
            Highlight { held: true, .. } => Some(("{", "}", theme.accent)),
            Highlight { cursor: true, .. } if !large => {
                Some((if is_bare_estimate { "~" } else { "[" }, "]", theme.accent))
            }
            _ if view.winning => Some(("*", "*", style)),
            Highlight { hinted: true, .. } => Some((">", "<", theme.accent)),
            Highlight { threat: Some(_), .. } if view.mark.is_some() => {
                Some(("!", "!", theme.warning))
            }
            Highlight { vanishing: true, .. } => Some(("~", "~", theme.warning)),
            Highlight { last: true, .. } => Some(("(", ")", style)),
            _ if is_bare_estimate => Some(("~", "", style)),
            _ => None,
        };
        if self.has_paths && large && !content.is_empty() {
            area.intersection(canvas.buffer.area)
                .positions()
                .for_each(|place| canvas.buffer[place].reset());
        }
        if (view.winning || extra.cursor) && !large {
            style = if view.winning || view.mark.is_some() { style } else { theme.accent };
            canvas.buffer.set_style(area, style.reversed());
        } else if let Some(shade) = theme.shade().filter(|_| extra.lit || view.winning) {
            canvas.buffer.set_style(area, Style::new().bg(shade));
        } else if extra.lit && view.mark.is_some() && !large {
            style = style.underlined();
        }

        let tight = area.width < self.marks.width() + 2;
        let inside = Rect { x: area.x + 1, width: area.width - 2 + u16::from(tight), ..area };
        match view.mark {
            Some(_) if large => art::draw(canvas, area, content, style),
            _ if view.blocked && large => {
                let fill = content.repeat(area.width.into());
                area.rows().for_each(|row| canvas.put(row.x, row.y, &fill, style));
            }
            _ => canvas.centre(inside, content, style),
        }
        if let Some(length) = extra.length.filter(|_| value.is_some() && large && inside.width >= 5)
        {
            let below = Rect { y: area.y + area.height.div_ceil(2), height: 1, ..inside };
            canvas.centre(below, &format!("in {length}"), style);
        }
        if let Some((left, right, own)) = sides {
            let style = if extra.cursor && !large { style } else { own };
            let y = area.y + (area.height - 1) / 2;
            canvas.put(area.x, y, left, style);
            canvas.put(area.right() - 1, y, if tight { "" } else { right }, style);
        }
        if extra.cursor && large {
            draw_corners(canvas, area);
        }
    }

    fn content(&self, canvas: &Canvas, view: CellView, extra: Highlight) -> (&str, Style) {
        let (theme, dot) = (canvas.theme, canvas.theme.glyph("·", "."));
        let claimed = view.claim.map(|mark| self.marks.get(mark).1);
        match (view.mark.map(|mark| self.marks.on_board(mark)), extra.threat) {
            (Some((symbol, _)), _)
                if extra.vanishing || view.closed && !view.winning && !extra.last =>
            {
                (symbol, theme.faint)
            }
            (Some(mark), _) => mark,
            _ if view.blocked => (theme.glyph("░", "#"), theme.faint),
            (_, Some(Threat::Wins(seat))) => ("!", self.marks.badge(seat).1.reversed()),
            (_, Some(Threat::WinsInTwo(seat))) => ("2", self.marks.badge(seat).1),
            (_, Some(_)) => ("^", theme.warning),
            _ if view.closed => ("-", claimed.unwrap_or(theme.faint)),
            _ if let Some(style) = self.playable_style.filter(|_| extra.playable) => {
                (theme.glyph("•", "*"), style)
            }
            _ if extra.lit => (theme.glyph("•", ":"), theme.accent),
            _ if self.has_paths => ("", theme.faint),
            _ if extra.playable || !self.grid => (dot, theme.faint),
            _ => (" ", theme.faint),
        }
    }
}

fn draw_corners(canvas: &mut Canvas, area: Rect) {
    let (theme, right, bottom) = (canvas.theme, area.right() - 1, area.bottom() - 1);
    let corners =
        [(area.x, area.y, "┏"), (right, area.y, "┓"), (area.x, bottom, "┗"), (right, bottom, "┛")];
    for (x, y, corner) in corners {
        canvas.put(x, y, theme.glyph(corner, if x == right { "]" } else { "[" }), theme.accent);
    }
}
