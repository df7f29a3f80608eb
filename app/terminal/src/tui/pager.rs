//! A long text that takes the place of the board, and scrolls.

use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{Canvas, Input, Keys, draw_heading, text_column};

pub(super) struct Pager {
    title: String,
    text: String,
    /// The text's lines, for the width that they were last wrapped to.
    wrapped: (u16, Vec<String>),
    top: usize,
    height: usize,
}

impl Pager {
    pub(super) fn new(title: String, text: String) -> Self {
        Self { title, text, wrapped: (0, Vec::new()), top: 0, height: 1 }
    }

    pub(super) fn at_end(self) -> Self {
        Self { top: usize::MAX, ..self }
    }

    /// Whether the input was one that scrolls.
    pub(super) fn scroll(&mut self, input: Input, keys: &Keys) -> bool {
        let rows = match input {
            Input::Wheel(step) => step.down * 3,
            Input::Key(key) if let Some(rows) = keys.scroll(key, self.height as isize) => rows,
            _ => return false,
        };
        self.top = self.top.saturating_add_signed(rows);
        true
    }

    pub(super) fn draw(&mut self, canvas: &mut Canvas, area: Rect) {
        let mut area = text_column(area);
        if self.wrapped.0 != area.width {
            self.wrapped = (area.width, canvas.wrap(&self.text, area.width));
        }
        let lines = &self.wrapped.1;
        self.height = usize::from(area.height.saturating_sub(1));
        self.top = self.top.min(lines.len().saturating_sub(self.height));
        let title = match (self.top + 1, self.top + self.height, lines.len()) {
            (1, last, all) if last >= all => self.title.clone(),
            (first, last, all) => format!("{} (lines {first}-{last} of {all})", self.title),
        };
        draw_heading(canvas, &mut area, &title, canvas.theme.accent);
        canvas.lines(&mut area, lines.iter().skip(self.top).take(self.height), Style::new());
    }
}
