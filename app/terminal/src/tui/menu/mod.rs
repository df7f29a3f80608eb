//! The start menu: who is playing, which variant, and against whom.

mod form;
mod view;

use std::io;

use crossterm::event::KeyCode;

use self::form::Form;
use super::{Action, Button, Config, Input, Key, Keys, Terminal};
use crate::menu::{Answers, Choice, Item, Model};

/// `None` if the person leaves. After a choice the screen stays as it is, for the game to draw
/// over. A caller that starts no game must call [`restore`](super::restore).
pub fn menu(model: &mut dyn Model, config: &Config) -> io::Result<Option<Choice>> {
    let mut terminal = Terminal::open(config)?;
    let (answers, items, selected, top, number, form) = Default::default();
    let mut menu = Menu { model, keys: &config.keys, answers, items, selected, top, number, form };
    menu.list_items();
    while terminal.draw(|canvas| menu.draw(canvas)).is_ok() {
        let button = terminal.wait(|| false).and_then(|input| menu.interpret(input, &terminal));
        if button == Some(Button::Action(Action::Quit)) {
            break;
        } else if let Some(choice) = button.and_then(|button| menu.press(button)) {
            terminal.keep_open();
            return Ok(Some(choice));
        }
    }
    Ok(None)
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

    fn interpret(&mut self, input: Input, terminal: &Terminal) -> Option<Button> {
        match (input, &mut self.form) {
            (Input::Quit, _) => return Some(Button::Action(Action::Quit)),
            (Input::Click(place), _) => return terminal.button_at(place),
            (Input::Pasted(c), Some(form)) => return form.read(Key::typing(c)),
            (Input::Key(key), Some(form)) => return form.read(key),
            (Input::Key(key), None) => return self.read(key),
            (Input::Hover(place), None)
                if let Some(Button::Item(index)) = terminal.button_at(place) =>
            {
                (self.selected, self.number) = (index, None);
            }
            (Input::Wheel(step), _) => self.select(step.down),
            _ => {}
        }
        None
    }

    fn read(&mut self, key: Key) -> Option<Button> {
        let digit = key.character().and_then(|c| c.to_digit(10));
        match (key.code, self.keys.action(key)) {
            _ if let Some(digit) = digit => {
                let so_far = self.number.filter(|&number| number < 1000).unwrap_or(0);
                self.set_number(so_far * 10 + digit as usize);
            }
            (KeyCode::Backspace, _) if let Some(number) = self.number => {
                self.set_number(number / 10)
            }
            (KeyCode::Esc | KeyCode::Backspace, _) => return Some(Button::Back),
            (KeyCode::Enter, _) => return Some(Button::Action(Action::Play)),
            _ if let Some(rows) = self.keys.scroll(key, 10) => self.select(rows),
            (_, Some(action @ (Action::Play | Action::Quit))) => {
                return Some(Button::Action(action));
            }
            _ => {}
        }
        None
    }

    fn press(&mut self, button: Button) -> Option<Choice> {
        let is_unknown = self.unknown_number().is_some();
        match (button, &mut self.form) {
            (Button::Back, Some(_)) => self.form = None,
            (Button::Item(field), Some(form)) => form.field = field,
            (Button::Action(_), Some(form)) => {
                return form.submit(self.model).and_then(|item| self.choose(item));
            }
            (Button::Back, None) => {
                self.answers.go_back();
                self.list_items();
            }
            (Button::Item(index), None) => return self.choose(self.items.get(index)?.clone()),
            (Button::Action(_), None) if is_unknown => self.number = None,
            (Button::Action(_), None) => return self.press(Button::Item(self.selected)),
            (Button::Position(_), _) => {}
        }
        None
    }

    fn set_number(&mut self, number: usize) {
        self.number = (number > 0).then_some(number);
        if (1..=self.items.len()).contains(&number) {
            self.selected = number - 1;
        }
    }

    fn unknown_number(&self) -> Option<usize> {
        self.number.filter(|&number| number > self.items.len())
    }

    fn select(&mut self, by: isize) {
        let last = self.items.len().saturating_sub(1);
        (self.selected, self.number) = (self.selected.saturating_add_signed(by).min(last), None);
    }

    fn choose(&mut self, item: Item) -> Option<Choice> {
        self.form = Form::of(&item, self.answers.first_guests_name(self.model));
        let choice = self.answers.choose(item, self.model);
        if choice.is_none() && self.form.is_none() {
            self.list_items();
        }
        choice
    }
}
