//! The two questions that make a profile.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::menu::{Entry, Model};
use crate::tui::{Action, Button, Canvas, Key, take_top};

const FIELDS: [(&str, &str); 2] =
    [("Nickname: ", ""), ("Symbol:   ", "X, O or any one character; blank for the default")];
const MAX_ANSWER_BYTES: usize = 200;

#[derive(Default)]
pub(super) struct Form {
    pub field: usize,
    answers: [String; 2],
    error: Option<String>,
}

impl Form {
    pub(super) fn read(&mut self, key: Key) -> Option<Button> {
        let answer = &mut self.answers[self.field];
        match (key.code, key.character()) {
            (_, Some(c)) if answer.len() < MAX_ANSWER_BYTES => answer.push(c),
            (KeyCode::Backspace, _) => drop(answer.pop()),
            (KeyCode::Tab | KeyCode::Up | KeyCode::Down, _) => self.field = 1 - self.field,
            (KeyCode::Enter, _) => return Some(Button::Action(Action::Play)),
            (KeyCode::Esc, _) => return Some(Button::Back),
            _ => {}
        }
        None
    }

    /// Goes on to the symbol or, from there, makes the profile.
    pub(super) fn submit(&mut self, model: &mut dyn Model) -> Option<Entry> {
        let [nickname, symbol] = self.answers.each_ref().map(|answer| answer.trim());
        let made = match model.check_nickname(nickname) {
            Err(why) => Err((0, why)),
            Ok(()) if self.field == 0 => Ok(None),
            Ok(()) => model.create_profile(nickname, symbol).map(Some).map_err(|why| (1, why)),
        };
        (self.field, self.error) = match &made {
            Ok(_) => (1, None),
            Err((field, why)) => (*field, Some(crate::wording::sentence(why))),
        };
        made.ok().flatten()
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, mut area: Rect) {
        let theme = canvas.theme;
        for (index, ((label, advice), answer)) in FIELDS.iter().zip(&self.answers).enumerate() {
            let (mut row, is_current) = (take_top(&mut area, 1), index == self.field);
            canvas.buttons.push((row, Button::Item(index)));
            canvas.write(&mut row, label, if is_current { theme.accent } else { Style::new() });
            canvas.write(&mut row, answer, Style::new().bold());
            canvas.write(&mut row, if is_current { "_ " } else { "  " }, theme.accent);
            canvas.write(&mut row, if answer.is_empty() { advice } else { "" }, theme.faint);
        }
        take_top(&mut area, 1);
        let error = canvas.wrap(self.error.as_deref().unwrap_or_default(), area.width);
        canvas.lines(&mut area, error, theme.warning);
    }
}
