//! What keys and clicks do.

use crossterm::event::KeyCode;
use noughts_core::{Command, Notice, Publisher};
use noughts_sdk::{Cell, MoveParts};

use super::journal::Journal;
use super::model::{Hint, Model, Opening};
use super::picker::{self, Picked, Picker};
use super::typing::begins_move;
use crate::tui::canvas::{Button, Buttons};
use crate::tui::input::Input;
use crate::tui::keys::{Action, Key, Step};
use crate::tui::reader::Reader;

/// Offered beside resigning.
pub(super) const HAND_OVER: Button = Button::Item(usize::MAX);

/// What a key or a click comes to.
enum Intent {
    Press(Button),
    Pick(Cell),
    Send(Command),
}

impl Model {
    pub(super) fn obey(
        &mut self,
        input: Input,
        buttons: &Buttons,
        journal: &mut Journal,
        bus: &Publisher,
    ) -> Option<Command> {
        if matches!(input, Input::Key(_) | Input::Pasted(_) | Input::Click(_)) {
            self.reply = None;
            if matches!(self.opening, Opening::Counting(_)) {
                self.opening = Opening::Waiting;
            }
        }
        if self.reader.as_mut().is_some_and(|reader| reader.scroll(input, &self.config.keys)) {
            return None;
        }
        match self.interpret(input, buttons)? {
            Intent::Send(command) => Some(command),
            Intent::Pick(cell) => {
                (self.board.cursor, self.confirming) = (cell, None);
                self.typing.take();
                self.pick(cell)
            }
            Intent::Press(Button::Action(action)) => self.act(action, journal, bus),
            Intent::Press(HAND_OVER) => self.confirming.take().map(|_| Command::HandOver),
            Intent::Press(Button::Item(index)) => self.choose(index),
            Intent::Press(Button::Back) => {
                (self.reader, self.confirming, self.traced) = (None, None, None);
                (self.picker, self.hint) = (Picker::default(), Hint::None);
                self.typing.take();
                None
            }
        }
    }

    fn interpret(&mut self, input: Input, buttons: &Buttons) -> Option<Intent> {
        let is_free = self.picker.options.is_empty() && self.typing.text().is_empty();
        match input {
            Input::Quit => return Some(Intent::Send(Command::Quit)),
            Input::Key(key) => return self.read_key(key),
            Input::Click(place) => {
                let falls = self.table.variant.notation.marks_fall();
                let column = || self.board.column_at(place).filter(|_| falls);
                let cell = || self.board.cell_at(place).or_else(column).map(Intent::Pick);
                return buttons.at(place).map(Intent::Press).or_else(cell);
            }
            Input::Hover(place) if is_free => {
                self.board.cell_at(place).into_iter().for_each(|cell| self.point_at(cell));
            }
            Input::Wheel(step) if is_free => self.step(step),
            Input::Pasted(c) if self.reader.is_none() && self.confirming.is_none() => {
                (self.picker, self.typing.stepped) = (Picker::default(), None);
                self.typing.push(c);
            }
            Input::Pasted(_) | Input::Hover(_) | Input::Wheel(_) | Input::Redraw => {}
        }
        None
    }

    fn read_key(&mut self, key: Key) -> Option<Intent> {
        let action = self.config.keys.action(key);
        let press = |action| Some(Intent::Press(Button::Action(action)));
        let back = Some(Intent::Press(Button::Back));
        let stepped = self.typing.stepped.take();
        if let Some(asked) = self.confirming {
            return match (key.character(), action) {
                (Some('y' | 'Y'), _) | (_, Some(Action::Play)) => press(asked),
                (Some('b' | 'B'), _) if self.offers_hand_over() => Some(Intent::Press(HAND_OVER)),
                (_, Some(Action::Quit)) => press(Action::Quit),
                _ => back,
            };
        }
        if self.reader.is_some() {
            return match action {
                Some(Action::Quit) => press(Action::Quit),
                Some(action @ (Action::Play | Action::Resign | Action::Undo | Action::NewGame))
                    if self.paused.is_some() =>
                {
                    press(action)
                }
                _ => back,
            };
        }
        let typed = !self.typing.text().is_empty();
        match (key.code, key.character()) {
            (KeyCode::Esc, _) if typed || !self.picker.is_idle() || action.is_none() => back,
            (KeyCode::Enter, _) if typed => self.submit(),
            (KeyCode::Backspace, _) if typed => {
                self.typing.pop();
                None
            }
            (_, Some(c)) if !self.picker.options.is_empty() => match self.option_named(c) {
                Some(index) => Some(Intent::Press(Button::Item(index))),
                None => press(action?),
            },
            (_, Some(c)) => self.read_character(c, action, stepped).and_then(press),
            _ => press(action?),
        }
    }

    /// Types a character, or gives the action that it stands for.
    fn read_character(
        &mut self,
        c: char,
        action: Option<Action>,
        stepped: Option<(char, Cell)>,
    ) -> Option<Action> {
        let Some(turn) = self.game.turn.clone() else { return action };
        let begins = |text: String| begins_move(&text, &self.table.variant, &turn.frame.legal);
        let is_step = action.and_then(Action::step).is_some();
        match stepped {
            Some((letter, cursor)) if begins(format!("{letter}{c}")) => {
                self.board.cursor = cursor;
                self.typing.push(letter);
            }
            _ if !self.typing.text().is_empty() || action.is_none() => {}
            _ if is_step => {
                self.typing.stepped = Some((c, self.board.cursor));
                return action;
            }
            _ if begins(c.to_string()) => {}
            _ => return action,
        }
        self.typing.push(c);
        self.picker = Picker::default();
        self.typing.cell(&self.table.variant).into_iter().for_each(|cell| self.point_at(cell));
        None
    }

    /// The action whose key is all that has been typed. It waited, since it could begin a move.
    pub(super) fn typed_action(&self) -> Option<Action> {
        let action = self.config.keys.action(Key::typing(self.typing.text().parse().ok()?))?;
        action.step().is_none().then_some(action)
    }

    fn submit(&mut self) -> Option<Intent> {
        let (action, text) = (self.typed_action(), self.typing.take());
        let is_word = self.game.turn.as_ref().is_some_and(|turn| turn.frame.has_word(text.trim()));
        if action.is_none() && !is_word && text.len() > 1 && text.chars().all(char::is_alphabetic) {
            self.refuse("Here a command is one key, as in the bottom row.");
            return None;
        }
        let variant = &self.table.variant;
        // A cell alone may be only the first part of a move.
        let is_part = |cell: &Cell| {
            self.game.human_turn().is_some_and(|(_, turn)| {
                matches!(Picker::default().pick(*cell, &turn.frame.legal, variant), Picked::Part)
            })
        };
        Some(match (action, variant.notation.parse_cell(&text).ok().filter(is_part)) {
            (Some(action), _) => Intent::Press(Button::Action(action)),
            (_, Some(cell)) => Intent::Pick(cell),
            _ => Intent::Send(Command::Move(text)),
        })
    }

    fn option_named(&self, c: char) -> Option<usize> {
        let labels = self.picker.options.iter();
        let labels: Vec<_> =
            labels.map(|parts| picker::option_label(parts, &self.table.variant)).collect();
        let only = |wanted: &dyn Fn(&str) -> bool| {
            let mut found = (0..labels.len()).filter(|&index| wanted(&labels[index]));
            found.next().filter(|_| found.next().is_none())
        };
        let lower = c.to_lowercase().to_string();
        only(&|label| label.starts_with(c))
            .or_else(|| only(&|label| label.to_lowercase().starts_with(&lower)))
    }

    fn act(&mut self, action: Action, journal: &mut Journal, bus: &Publisher) -> Option<Command> {
        let confirmed = self.confirming.take() == Some(action);
        let (is_over, is_paused) = (self.ending.is_some(), self.paused.is_some());
        let at_stake = !is_over && self.table.has_human();
        match action {
            _ if let Some(step) = action.step() => self.step(step),
            Action::Quit => return Some(Command::Quit),
            Action::Undo => return Some(Command::Undo),
            Action::Play if is_paused => return Some(Command::Retry),
            Action::Resign if is_paused => return Some(Command::Forfeit),
            Action::Resign if at_stake && !confirmed => self.confirming = Some(action),
            Action::Resign => return Some(Command::Resign),
            Action::NewGame if at_stake && !confirmed && !self.game.moves.is_empty() => {
                self.confirming = Some(action);
            }
            Action::Play if !is_over => return self.play(),
            Action::NewGame | Action::Play => {
                journal.forget_seen();
                return Some(Command::Restart { first: None });
            }
            Action::Hint if self.game.human_turn().is_none() => {
                self.refuse("A hint comes only on your turn.");
            }
            Action::Hint if self.hint != Hint::Wanted => {
                (self.hint, self.traced) = (Hint::Wanted, None);
                bus.notice(Notice::HintWanted);
            }
            Action::Analysis => self.shows_analysis = !self.shows_analysis,
            Action::Threats => self.shows_threats = !self.shows_threats,
            Action::Lines => self.trace_next_line(),
            Action::Help => self.reader = Some(self.help()),
            Action::Messages => {
                self.reader = Some(Reader::new("Messages".to_owned(), journal.log()).at_end());
            }
            _ => {}
        }
        None
    }

    pub(super) fn offers_hand_over(&self) -> bool {
        self.confirming == Some(Action::Resign) && self.table.can_hand_over()
    }

    fn step(&mut self, step: Step) {
        if self.picker.options.is_empty() {
            self.board.step(step);
            self.traced = None;
            if step.down == 0 {
                self.point_at(self.board.cursor);
            }
            if !self.typing.text().is_empty() {
                self.typing.take();
            }
        } else {
            self.picker.step(step.across + step.down);
        }
    }

    /// Where marks fall, so does the cursor.
    pub(super) fn point_at(&mut self, cell: Cell) {
        let legal = self.game.turn.as_ref().map_or(&[][..], |turn| &turn.frame.legal);
        let cell = picker::landing(cell, legal, &self.table.variant);
        if std::mem::replace(&mut self.board.cursor, cell) != cell {
            self.traced = None;
        }
    }

    fn play(&mut self) -> Option<Command> {
        if self.picker.options.is_empty() {
            self.typing.take();
            self.pick(self.board.cursor)
        } else {
            self.choose(self.picker.selected)
        }
    }

    fn pick(&mut self, cell: Cell) -> Option<Command> {
        let (variant, held) = (&self.table.variant, self.picker.held);
        let legal = self.game.human_turn().map_or(&[][..], |(_, turn)| &turn.frame.legal);
        let parts = match self.picker.pick(cell, legal, variant) {
            Picked::Part => return None,
            Picked::Move(parts) => parts,
            Picked::Nothing if self.ending.is_some() => return None,
            // The match says why it cannot be played.
            Picked::Nothing => MoveParts { from: held, to: Some(cell), ..MoveParts::default() },
        };
        Some(Command::Move(variant.notation.name(&parts)))
    }

    /// Plays one of the options on offer or, with none, one of the moves that are words.
    fn choose(&mut self, index: usize) -> Option<Command> {
        let (table, turn) = self.game.human_turn()?;
        let parts = match self.picker.options.as_slice() {
            [] => picker::words(&turn.frame.legal).nth(index),
            options => options.get(index),
        };
        Some(Command::Move(table.variant.notation.name(parts?)))
    }

    fn trace_next_line(&mut self) {
        let count = self.lines_through_cursor().len();
        self.traced = Some(self.traced.map_or(0, |line| line + 1)).filter(|&line| line < count);
        if count == 0 {
            self.say("The rules name no line through this cell.");
        }
    }
}
