//! What every screen has: a body, then a row each for a message, the prompt and the keys.

use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::{Action, Button, Canvas, Keys, take_bottom, take_top};

pub(super) struct Page {
    pub body: Rect,
    pub message: Rect,
    pub prompt: Rect,
    pub keys: Rect,
}

impl Page {
    /// `None`, with a notice drawn, in a window too small for anything else.
    pub(super) fn of(canvas: &mut Canvas) -> Option<Self> {
        let mut body = canvas.buffer.area;
        if body.width < 16 || body.height < 5 {
            canvas.lines(&mut { body }, canvas.wrap("Window too small", body.width), Style::new());
            return None;
        }
        if body.height >= 30 {
            body = body.inner(Margin::new(1, 1));
        }
        let (has_keys, spacing) = (body.height >= 8, u16::from(body.height >= 28));
        let mut row = |height| text_column(take_bottom(&mut body, height));
        let (keys, prompt, message, _) = (row(has_keys.into()), row(1), row(1), row(spacing));
        Some(Self { body, message, prompt, keys })
    }

    /// A message too long for its row also covers the rows above.
    pub(super) fn write_whole(&self, canvas: &mut Canvas, text: &str, style: Style) {
        let lines = canvas.wrap(text, self.message.width);
        let height = (lines.len() as u16).min(self.message.bottom());
        let mut area = Rect { y: self.message.bottom() - height, height, ..self.message };
        area.positions().for_each(|place| canvas.buffer[place].reset());
        canvas.buttons.retain(|(button, _)| !button.intersects(area));
        canvas.lines(&mut area, lines, style);
    }
}

/// The middle of an area, no wider than is easy to read.
pub(super) fn text_column(area: Rect) -> Rect {
    area.inner(Margin::new(1 + area.width.saturating_sub(110) / 2, 0))
}

/// A key, what it does, and the same for a click.
pub(super) struct Shortcut(String, String, Button);

impl Shortcut {
    pub(super) fn new(key: &str, label: &str, button: Button) -> Self {
        Self(key.to_owned(), label.to_owned(), button)
    }

    pub(super) fn named(keys: &Keys, action: Action, label: &str) -> Self {
        Self::new(&keys.name(action), label, Button::Action(action))
    }

    pub(super) fn of(keys: &Keys, action: Action) -> Self {
        Self::named(keys, action, &action.label())
    }
}

/// In a narrow row the first are left out, so the last should be help and quit.
pub(super) fn draw_shortcuts(canvas: &mut Canvas, mut row: Rect, mut shortcuts: &[Shortcut]) {
    let width = |Shortcut(key, label, _): &Shortcut| key.chars().count() + label.len() + 3;
    while shortcuts.len() > 1
        && shortcuts.iter().map(width).sum::<usize>() > usize::from(row.width) + 2
    {
        shortcuts = &shortcuts[1..];
    }
    for Shortcut(key, label, button) in shortcuts {
        canvas.button(&mut row, key, canvas.theme.accent, *button);
        canvas.button(&mut row, &format!(" {label}"), Style::new(), *button);
        canvas.write(&mut row, "  ", Style::new());
    }
}

/// A title with a line after it, in the top row of `area`, which it takes.
pub(super) fn draw_heading(canvas: &mut Canvas, area: &mut Rect, title: &str, style: Style) {
    let (mut row, theme) = (take_top(area, 1), canvas.theme);
    canvas.write(&mut row, title, style);
    if row.width > 1 {
        let rule = theme.glyph("─", "-").repeat(usize::from(row.width - 1));
        canvas.write(&mut row, &format!(" {rule}"), theme.faint);
    }
}

/// Puts what the match is waiting for in place of the prompt and the keys.
pub(super) fn draw_waiting(canvas: &mut Canvas, text: &str, keys: &Keys) {
    let Some(mut page) = Page::of(canvas) else { return };
    page.prompt.union(page.keys).positions().for_each(|place| canvas.buffer[place].reset());
    canvas.write(&mut page.prompt, text, canvas.theme.accent);
    draw_shortcuts(canvas, page.keys, &[Shortcut::of(keys, Action::Quit)]);
}
