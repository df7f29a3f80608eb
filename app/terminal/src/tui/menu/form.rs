//! The questions that make a profile, that join a game, or that name a guest.

use crossterm::event::KeyCode;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::menu::{Item, Model};
use crate::tui::{Action, Button, Canvas, Key, take_top};

const MAX_ANSWER_BYTES: usize = 256;

pub(super) struct Form {
    pub title: &'static str,
    /// Each label with its advice.
    fields: &'static [(&'static str, &'static str)],
    item: Item,
    pub field: usize,
    answers: [String; 2],
    error: Option<String>,
}

impl Form {
    /// `None` if the item needs no further answers.
    pub(super) fn of(item: &Item, first_name: Option<String>) -> Option<Self> {
        let (title, fields): (_, &[_]) = match item {
            Item::NewProfile => (
                "A new profile",
                &[
                    ("Nickname: ", ""),
                    ("Symbol:   ", "X, O or any one character; blank for the default"),
                ],
            ),
            Item::Join => (
                "Join a game",
                &[
                    ("Link:      ", "paste what the host sent you"),
                    ("Your name: ", "blank for your login name"),
                ],
            ),
            Item::Guest if first_name.is_some() => (
                "What are your names?",
                &[("Player 1: ", "or just press Enter"), ("Player 2: ", "")],
            ),
            Item::Guest => ("What is the guest's name?", &[("Name: ", "or just press Enter")]),
            _ => return None,
        };
        let answers =
            [first_name.filter(|_| matches!(item, Item::Guest)).unwrap_or_default(), String::new()];
        Some(Self { title, fields, item: item.clone(), field: 0, answers, error: None })
    }

    pub(super) fn read(&mut self, key: Key) -> Option<Button> {
        let answer = &mut self.answers[self.field];
        match (key.code, key.character()) {
            (_, Some(c)) if answer.len() < MAX_ANSWER_BYTES => answer.push(c),
            (KeyCode::Backspace, _) => drop(answer.pop()),
            (KeyCode::Tab | KeyCode::Up | KeyCode::Down, _) => {
                self.field = (self.field + 1) % self.fields.len()
            }
            (KeyCode::Enter, _) => return Some(Button::Action(Action::Play)),
            (KeyCode::Esc, _) => return Some(Button::Back),
            _ => {}
        }
        None
    }

    /// Goes on to the second field or, from there, gives the outcome.
    pub(super) fn submit(&mut self, model: &mut dyn Model) -> Option<Item> {
        let [first, second] = self.answers.each_ref().map(|answer| answer.trim());
        let made = match self.item {
            Item::Guest if self.fields.len() == 1 => {
                Ok(Some(Item::Named { first: None, name: first.into() }))
            }
            Item::Guest => Ok((self.field == 1)
                .then(|| Item::Named { first: Some(first.into()), name: second.into() })),
            Item::NewProfile if let Err(why) = model.check_nickname(first) => Err((0, why)),
            _ if first.is_empty() => Err((0, "paste the link first".to_owned())),
            _ if self.field == 0 => Ok(None),
            Item::Join => Ok(Some(Item::Link { link: first.into(), name: second.into() })),
            _ => model
                .create_profile(first, second)
                .map(|it| Some(Item::Player(it)))
                .map_err(|why| (1, why)),
        };
        (self.field, self.error) = match &made {
            Ok(_) => (1, None),
            Err((field, why)) => (*field, Some(crate::wording::sentence(why))),
        };
        made.ok().flatten()
    }

    pub(super) fn draw(&self, canvas: &mut Canvas, mut area: Rect) {
        let theme = canvas.theme;
        for (index, ((label, advice), answer)) in self.fields.iter().zip(&self.answers).enumerate()
        {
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
