//! Draws the start menu.

use itertools::Itertools;
use ratatui::layout::{Margin, Rect};
use ratatui::style::Style;

use super::Menu;
use crate::menu::Item;
use crate::tui::{
    Action, Button, Canvas, Page, Shortcut, draw_heading, draw_shortcuts, take_bottom, take_top,
    text_column,
};

const TALLEST: u16 = 32;
const DETAIL: u16 = 4;
const LOGO: [[&str; 3]; 7] = [
    ["█▄  █", "█ ▀▄█", "▀   ▀"],
    ["▄▀▀▀▄", "█   █", " ▀▀▀ "],
    ["█   █", "█   █", " ▀▀▀ "],
    ["▄▀▀▀ ", "█  ▀█", " ▀▀▀ "],
    ["█   █", "█▀▀▀█", "▀   ▀"],
    ["▀▀█▀▀", "  █  ", "  ▀  "],
    ["▄▀▀▀▀", " ▀▀▀▄", "▀▀▀▀ "],
];

impl Menu<'_> {
    pub(super) fn draw(&mut self, canvas: &mut Canvas) {
        let Some(mut page) = Page::of(canvas) else { return };
        let (theme, body) = (canvas.theme, page.body);
        let mut area =
            text_column(body).inner(Margin::new(0, body.height.saturating_sub(TALLEST) / 2));
        let list = if self.form.is_some() { 0 } else { self.items.len() };
        let spare = usize::from(area.height).saturating_sub(list + usize::from(DETAIL) + 1);
        draw_logo(canvas, &mut area, spare);
        draw_heading(canvas, &mut area, &self.question(), theme.accent);
        if let Some(form) = &self.form {
            form.draw(canvas, area);
        } else {
            self.draw_detail(canvas, &mut area);
            self.draw_items(canvas, area);
        }

        if let Some(number) = self.unknown_number() {
            let text = format!("There is no {number}: the list ends at {}.", self.items.len());
            canvas.write(&mut page.message, &text, theme.warning);
        }
        if let Some(variant) = &self.answers.variant {
            canvas.write(&mut page.prompt, &format!("{}: ", variant.title), theme.accent);
        }
        let names = self.answers.seated.iter().map(|entry| &entry.name).join(", ");
        canvas.write(&mut page.prompt, &names, Style::new());
        let (enter, back) =
            (Button::Action(Action::Play), Shortcut::new("Esc", "back", Button::Back));
        let shortcuts = match self.form {
            Some(_) => vec![back, Shortcut::new("Enter", "next", enter)],
            None => vec![
                Shortcut::new("Up Down", "or a number: select", Button::Item(self.selected)),
                back,
                Shortcut::new("Enter", "choose", enter),
                Shortcut::of(self.keys, Action::Quit),
            ],
        };
        draw_shortcuts(canvas, page.keys, &shortcuts);
    }

    fn question(&self) -> String {
        self.form.as_ref().map_or_else(|| self.answers.question(), |form| form.title.to_owned())
    }

    /// More about the selection, or why there are no profiles, at the bottom of `area`.
    fn draw_detail(&self, canvas: &mut Canvas, area: &mut Rect) {
        let warning = self.model.warning();
        let (text, style, rows) = match (self.items.get(self.selected), &warning) {
            (Some(Item::Variant(variant)), _) => (&variant.summary, Style::new(), DETAIL),
            (_, Some(warning)) => (warning, canvas.theme.warning, 6),
            (Some(Item::Player(entry)), _) if self.answers.variant.is_some() => {
                (&entry.label, Style::new(), DETAIL)
            }
            _ => return,
        };
        let mut foot = take_bottom(area, rows.min(area.height / 2));
        canvas.lines(&mut foot, canvas.wrap(&format!("\n{text}"), area.width), style);
    }

    fn draw_items(&mut self, canvas: &mut Canvas, mut area: Rect) {
        let theme = canvas.theme;
        let scrolls = self.items.len() > area.height.into() && area.height > 2;
        let mut foot = take_bottom(&mut area, scrolls.into());
        let height = usize::from(area.height).max(1);
        self.top = self.top.clamp((self.selected + 1).saturating_sub(height), self.selected);
        let name = |item: &Item| if let Item::Variant(it) = item { it.name.len() } else { 0 };
        let names = self.items.iter().map(name).max().unwrap_or(0).min(24);
        let digits = self.items.len().to_string().len();
        for (index, item) in self.items.iter().enumerate().skip(self.top).take(height) {
            let label = match item {
                Item::Variant(variant) => format!("{:names$}  {}", variant.name, variant.title),
                _ => item.name_and_label().1,
            };
            let (mut row, is_selected) = (take_top(&mut area, 1), index == self.selected);
            let style = if is_selected { theme.accent.reversed() } else { Style::new() };
            canvas.buffer.set_style(row, style);
            canvas.buttons.push((row, Button::Item(index)));
            canvas.write(&mut row, if is_selected { theme.glyph("▸ ", "> ") } else { "  " }, style);
            canvas.write(&mut row, &format!("{:>digits$}- {label}", index + 1), style);
        }
        let (first, all) = (self.top + 1, self.items.len());
        let shown = format!("  ({first} to {} of {all})", (self.top + height).min(all));
        canvas.write(&mut foot, &shown, theme.faint);
    }
}

/// It takes at most `spare` rows.
fn draw_logo(canvas: &mut Canvas, area: &mut Rect, spare: usize) {
    let (theme, width) = (canvas.theme, LOGO.len() as u16 * 6);
    if spare >= 5 && area.width >= width && !theme.ascii {
        let top = take_top(area, 5);
        for (index, letter) in LOGO.iter().enumerate() {
            let x = top.x + (top.width - width) / 2 + index as u16 * 6;
            let style = theme.player(usize::from(index == 1));
            (top.y + 1..).zip(letter).for_each(|(y, part)| canvas.put(x, y, part, style));
        }
    } else if spare >= 1 {
        canvas.centre(take_top(area, spare.min(2) as u16), "N O U G H T S", theme.player(0));
    }
}
