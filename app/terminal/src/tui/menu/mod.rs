//! The start menu: who is playing, which variant, and against whom.

mod form;
mod view;

use std::io;

use crossterm::event::KeyCode;

use self::form::Form;
use super::Config;
use super::canvas::{Button, Buttons};
use super::input::Input;
use super::keys::{Action, Key, Keys};
use super::terminal::Terminal;
use super::theme::Theme;
use crate::menu::{Answers, Choice, Item, Model};

/// `None` if the person leaves. After a choice the screen stays as it is, for the game to draw
/// over. A caller that starts no game must call [`restore`](super::restore).
pub fn menu(model: &mut dyn Model, config: &Config) -> io::Result<Option<Choice>> {
    let theme = Theme::new(config);
    let terminal = Terminal::open(config.screen.mouse, &theme)?;
    let (answers, items, selected, top, number, form) = Default::default();
    let mut menu = Menu { model, keys: &config.keys, answers, items, selected, top, number, form };
    menu.list_items();
    while let Ok(buttons) = terminal.draw(&theme, |canvas| menu.draw(canvas)) {
        match terminal.wait(|| false).and_then(|input| menu.handle(input, &buttons)) {
            None => {}
            Some(Exit::Quit) => break,
            Some(Exit::With(choice)) => {
                terminal.hand_over();
                return Ok(Some(choice));
            }
        }
    }
    Ok(None)
}

enum Exit {
    Quit,
    With(Choice),
}

struct Menu<'a> {
    model: &'a mut dyn Model,
    keys: &'a Keys,

    answers: Answers,
    items: Vec<Item>,
    selected: usize,
    /// The first item in view.
    top: usize,
    /// The digits typed so far.
    number: Option<usize>,
    form: Option<Form>,
}

impl Menu<'_> {
    /// Lists the answers to the next question.
    fn list_items(&mut self) {
        (self.items, self.selected) = self.answers.items(self.model);
        (self.top, self.number) = (0, None);
    }

    fn handle(&mut self, input: Input, buttons: &Buttons) -> Option<Exit> {
        let button = match input {
            Input::Quit => return Some(Exit::Quit),
            Input::Pasted(c) => self.form.as_mut()?.read(Key::typing(c))?,
            Input::Key(key) if self.form.is_some() => self.form.as_mut()?.read(key)?,
            Input::Key(key) => self.read(key)?,
            Input::Click(place) => buttons.at(place)?,
            Input::Hover(place) => {
                if let (Some(Button::Item(index)), None) = (buttons.at(place), &self.form) {
                    (self.selected, self.number) = (index, None);
                }
                return None;
            }
            Input::Wheel(step) => return self.select(step.down).and(None),
            Input::Redraw => return None,
        };
        let is_unknown = self.unknown_number().is_some();
        match (button, &mut self.form) {
            (Button::Action(Action::Quit), _) => Some(Exit::Quit),
            (Button::Back, Some(_)) => self.form.take().and(None),
            (Button::Back, None) => {
                self.answers.go_back();
                self.list_items();
                None
            }
            (Button::Item(field), Some(form)) => {
                form.field = field;
                None
            }
            (Button::Action(_), Some(form)) => {
                let entry = form.submit(self.model)?;
                self.form = None;
                self.choose(Item::Player(entry))
            }
            (Button::Item(index), None) => self.choose(self.items.get(index)?.clone()),
            (Button::Action(_), None) if is_unknown => self.number.take().and(None),
            (Button::Action(_), None) => self.choose(self.items.get(self.selected)?.clone()),
        }
    }

    fn read(&mut self, key: Key) -> Option<Button> {
        let digit = key.character().and_then(|c| c.to_digit(10));
        match (key.code, digit, self.keys.action(key)) {
            (_, Some(digit), _) => {
                let so_far = self.number.filter(|&number| number < 1000).unwrap_or(0);
                self.set_number(so_far * 10 + digit as usize)
            }
            (KeyCode::Backspace, ..) if let Some(number) = self.number => {
                self.set_number(number / 10)
            }
            (KeyCode::Esc | KeyCode::Backspace, ..) => Some(Button::Back),
            (KeyCode::Enter, ..) => Some(Button::Action(Action::Play)),
            (KeyCode::Home, ..) => self.select(isize::MIN),
            (KeyCode::End, ..) => self.select(isize::MAX),
            (KeyCode::PageUp, ..) => self.select(-10),
            (KeyCode::PageDown, ..) => self.select(10),
            (.., Some(action @ (Action::Play | Action::Quit))) => Some(Button::Action(action)),
            (.., action) => self.select(action?.step()?.down),
        }
    }

    fn set_number(&mut self, number: usize) -> Option<Button> {
        self.number = (number > 0).then_some(number);
        if (1..=self.items.len()).contains(&number) {
            self.selected = number - 1;
        }
        None
    }

    fn unknown_number(&self) -> Option<usize> {
        self.number.filter(|&number| number > self.items.len())
    }

    fn select(&mut self, by: isize) -> Option<Button> {
        let last = self.items.len().saturating_sub(1);
        (self.selected, self.number) = (self.selected.saturating_add_signed(by).min(last), None);
        None
    }

    fn choose(&mut self, item: Item) -> Option<Exit> {
        if let Item::NewProfile = item {
            self.form = Some(Form::default());
        } else if let Some(choice) = self.answers.choose(item) {
            return Some(Exit::With(choice));
        } else {
            self.list_items();
        }
        None
    }
}
