//! A long text that takes the place of the board, and scrolls.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::canvas::{Canvas, take_top};
use super::input::Input;
use super::keys::{Action, Keys};
use super::page::{draw_heading, text_column};

pub(super) struct Reader {
    title: String,
    text: String,
    /// The text's lines, for the width that they were last wrapped to.
    wrapped: (u16, Vec<String>),
    top: usize,
    height: usize,
}

impl Reader {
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
            Input::Key(key) => match (key.code, keys.action(key).and_then(Action::step)) {
                (KeyCode::PageUp, _) => -(self.height as isize),
                (KeyCode::PageDown, _) => self.height as isize,
                (KeyCode::Home, _) => isize::MIN,
                (KeyCode::End, _) => isize::MAX,
                (_, Some(step)) => step.down,
                _ => return false,
            },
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
        for line in lines.iter().skip(self.top).take(self.height) {
            canvas.write(&mut take_top(&mut area, 1), line, Style::new());
        }
    }
}
