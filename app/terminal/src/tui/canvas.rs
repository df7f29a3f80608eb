//! The buffer that one frame is drawn into. All text passes through here, and is made printable.

use std::borrow::Cow;

use itertools::Itertools;
use noughts_core::text::printable;
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};
use ratatui::style::Style;
use textwrap::{Options, WordSplitter};
use unicode_width::UnicodeWidthStr;

use super::{Action, Theme};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Button {
    Action(Action),
    /// One of a list on the screen.
    Item(usize),
    Back,
    /// In a review, the position after so many moves.
    Position(usize),
}

pub(super) struct Canvas<'a> {
    pub buffer: Buffer,
    /// What a click in each area would press.
    pub buttons: Vec<(Rect, Button)>,
    pub theme: &'a Theme,
}

impl<'a> Canvas<'a> {
    pub(super) fn new(area: Rect, theme: &'a Theme) -> Self {
        Self { buffer: Buffer::empty(area), buttons: Vec::new(), theme }
    }

    fn safe<'t>(&self, text: &'t str) -> Cow<'t, str> {
        let text = printable(text);
        if self.theme.ascii && !text.is_ascii() {
            text.chars().map(|c| if c.is_ascii() { c } else { '?' }).collect()
        } else {
            text
        }
    }

    pub(super) fn width(&self, text: &str) -> u16 {
        self.safe(text).width().try_into().unwrap_or(u16::MAX)
    }

    /// Writes at a place, as far as the screen's edge.
    pub(super) fn put(&mut self, x: u16, y: u16, text: &str, style: Style) {
        if self.buffer.area.contains(Position::new(x, y)) {
            self.buffer.set_string(x, y, self.safe(text), style);
        }
    }

    /// Writes at the start of a row, and leaves the rest of the row in `row`. Returns the part used.
    pub(super) fn write(&mut self, row: &mut Rect, text: &str, style: Style) -> Rect {
        let (wanted, room) = (self.width(text), row.intersection(self.buffer.area));
        if room.is_empty() {
            return Rect::ZERO;
        }
        let ellipsis = if wanted > room.width { self.theme.glyph("…", "~") } else { "" };
        let (text, most) = (self.safe(text), usize::from(room.width) - ellipsis.width());
        let (end, _) = self.buffer.set_stringn(room.x, room.y, text, most, style);
        self.put(end, room.y, ellipsis, style);
        let used = Rect { width: wanted.min(room.width), height: 1, ..room };
        (row.x, row.width) = (row.x + used.width, row.width - used.width);
        used
    }

    /// Writes at the end of a row, and leaves the rest of the row in `row`.
    pub(super) fn write_right(&mut self, row: &mut Rect, text: &str, style: Style) {
        let width = self.width(text).min(row.width);
        self.write(&mut Rect { x: row.right() - width, width, ..*row }, text, style);
        row.width = row.width.saturating_sub(width + 1);
    }

    pub(super) fn centre(&mut self, area: Rect, text: &str, style: Style) {
        let indent = area.width.saturating_sub(self.width(text)) / 2;
        let y = area.y + area.height.saturating_sub(1) / 2;
        let mut row = Rect::new(area.x + indent, y, area.width - indent, area.height.min(1));
        self.write(&mut row, text, style);
    }

    pub(super) fn button(&mut self, row: &mut Rect, text: &str, style: Style, button: Button) {
        let area = self.write(row, text, style);
        self.buttons.push((area, button));
    }

    /// Writes each line in the top row of `area`, and leaves the rest of it in `area`.
    pub(super) fn lines(
        &mut self,
        area: &mut Rect,
        lines: impl IntoIterator<Item: AsRef<str>>,
        style: Style,
    ) {
        for line in lines {
            self.write(&mut take_top(area, 1), line.as_ref(), style);
        }
    }

    /// Breaks text into lines, at spaces where it can.
    pub(super) fn wrap(&self, text: &str, width: u16) -> Vec<String> {
        let options = Options::new(width.max(2).into()).word_splitter(WordSplitter::NoHyphenation);
        let safe = text.replace('\t', "  ").split('\n').map(|line| self.safe(line)).join("\n");
        textwrap::wrap(&safe, options).into_iter().map(Cow::into_owned).collect()
    }
}

/// Takes up to `count` rows off the top of an area.
pub(super) fn take_top(area: &mut Rect, count: u16) -> Rect {
    let taken = Rect { height: count.min(area.height), ..*area };
    (area.y, area.height) = (area.y + taken.height, area.height - taken.height);
    taken
}

/// Takes up to `count` rows off the bottom of an area.
pub(super) fn take_bottom(area: &mut Rect, count: u16) -> Rect {
    let height = count.min(area.height);
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}
