//! What keys and clicks do.

use crossterm::event::KeyCode;
use itertools::Itertools;
use noughts_core::{Command, Next, Notice, Purpose};
use noughts_sdk::{Cell, MoveParts};

use super::analysis::Query;
use super::model::{Model, Opening};
use super::picker::{self, Picked, Picker};
use super::typing::{Typing, begins_move};
use crate::tui::{Action, Button, Input, Key, Pager, Step, Terminal};

/// Offered beside accepting an offer.
pub(super) const DECLINE: Button = Button::Item(usize::MAX - 1);
/// Offered beside resigning.
pub(super) const HAND_OVER: Button = Button::Item(usize::MAX);

impl Model {
    pub(super) fn handle(&mut self, input: Input, terminal: &Terminal) -> Option<Command> {
        if matches!(input, Input::Key(_) | Input::Pasted(_) | Input::Click(_)) {
            self.reply = None;
            if matches!(self.opening, Opening::Counting(_)) {
                self.opening = Opening::Waiting;
            }
        }
        if self.pager.as_mut().is_some_and(|pager| pager.scroll(input, &self.config.keys)) {
            return None;
        }
        let is_free = self.picker.options.is_empty() && self.typing.text.is_empty();
        match input {
            Input::Quit => return Some(Command::Quit),
            Input::Key(key) => return self.read_key(key),
            Input::Click(place) if let Some(button) = terminal.button_at(place) => {
                return self.press(button);
            }
            Input::Click(place) => {
                let falls = self.table.variant.notation.marks_fall();
                let column = self.board.column_at(place).filter(|_| falls);
                return self.pick(self.board.cell_at(place).or(column)?);
            }
            Input::Hover(place) if is_free => self.point_at(self.board.cell_at(place)?),
            Input::Wheel(step) if self.steps_through_game() => {
                return self.step_in_review(step.across + step.down);
            }
            Input::Wheel(step) if is_free => self.step(step),
            Input::Pasted(c) if self.pager.is_none() && self.confirming.is_none() => {
                (self.picker, self.typing.stepped) = (Picker::default(), None);
                self.typing.push(c);
            }
            Input::Pasted(_) | Input::Hover(_) | Input::Wheel(_) | Input::Redraw => {}
        }
        None
    }

    fn press(&mut self, button: Button) -> Option<Command> {
        match button {
            Button::Action(action) => self.act(action),
            HAND_OVER => self.confirming.take().map(|_| Command::HandOver),
            DECLINE => Some(Command::Decline),
            Button::Item(index) => self.choose(index),
            Button::Position(count) => self.go_to(count),
            Button::Back => {
                (self.pager, self.confirming, self.traced) = (None, None, None);
                (self.picker, self.typing, self.hint) =
                    (Picker::default(), Typing::default(), Query::NotAsked);
                None
            }
        }
    }

    fn read_key(&mut self, key: Key) -> Option<Command> {
        use Action::{NewGame, Play, Quit, Resign, Undo};
        let (action, stepped) = (self.action_of(key), self.typing.stepped.take());
        if self.confirming.is_some() || self.pager.is_some() {
            return match (self.confirming, key.character(), action) {
                (Some(asked), Some('y' | 'Y'), _) | (Some(asked), _, Some(Play)) => self.act(asked),
                (_, Some('b' | 'B'), _) if self.offers_hand_over() => self.press(HAND_OVER),
                (.., Some(Quit)) => self.act(Quit),
                (None, _, Some(Play | Resign | Undo | NewGame)) if self.paused.is_some() => {
                    self.act(action?)
                }
                _ => self.press(Button::Back),
            };
        }
        let typed = !self.typing.text.is_empty();
        match (key.code, key.character()) {
            (KeyCode::Esc, _) if !typed && self.game.offer_to_answer().is_some() => {
                self.press(DECLINE)
            }
            (KeyCode::Esc | KeyCode::Home | KeyCode::End, _)
                if !typed && self.picker.is_idle() && self.table.purpose == Purpose::Review =>
            {
                self.go_to(match key.code {
                    KeyCode::Home => 0,
                    KeyCode::End => usize::MAX,
                    _ => self.moves_of_game(),
                })
            }
            (KeyCode::Esc, _) if typed || !self.picker.is_idle() || action.is_none() => {
                self.press(Button::Back)
            }
            (KeyCode::Enter, _) if typed => self.submit(),
            (KeyCode::Backspace, _) if typed => self.typing.text.pop().and(None),
            (_, Some(c)) if let Some(index) = self.option_named(c) => self.choose(index),
            (_, Some(c)) if self.picker.options.is_empty() => {
                self.read_character(c, action, stepped).and_then(|action| self.act(action))
            }
            _ => self.act(action?),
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
        // A step through a game cannot be taken back as one of the cursor can.
        let is_step = action.and_then(Action::step).is_some() && !self.steps_through_game();
        match stepped {
            Some((letter, cursor)) if begins(format!("{letter}{c}")) => {
                self.board.cursor = cursor;
                self.typing.push(letter);
            }
            _ if !self.typing.text.is_empty() || action.is_none() => {}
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
        self.action_of(Key::typing(self.typing.text.parse().ok()?)).filter(|it| it.step().is_none())
    }

    fn action_of(&self, key: Key) -> Option<Action> {
        self.config.keys.action(key).filter(|&action| self.offers(action))
    }

    pub(super) fn leave(&self, next: Next) -> Option<Command> {
        self.bus.notice(Notice::Leaving(next));
        Some(Command::Quit)
    }

    fn submit(&mut self) -> Option<Command> {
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
        match (action, variant.notation.parse_cell(&text).ok().filter(is_part)) {
            (Some(action), _) => self.act(action),
            (_, Some(cell)) => self.pick(cell),
            _ => Some(Command::Move(text)),
        }
    }

    fn option_named(&self, c: char) -> Option<usize> {
        let label = |parts| picker::option_label(parts, &self.table.variant);
        let labels = || self.picker.options.iter().map(label);
        let lower = c.to_lowercase().to_string();
        let exact = labels().positions(|label| label.starts_with(c)).exactly_one();
        let any_case = labels().positions(|label| label.to_lowercase().starts_with(&lower));
        exact.or(any_case.exactly_one()).ok()
    }

    fn act(&mut self, action: Action) -> Option<Command> {
        let confirmed = self.confirming.take() == Some(action);
        let (is_over, is_paused) = (self.ending.is_some(), self.paused.is_some());
        let is_choosing = !self.picker.options.is_empty();
        let (purpose, is_stepping) = (self.table.purpose, self.steps_through_game());
        let in_progress = !is_over && self.table.has_human() && purpose == Purpose::Game;
        match action {
            _ if let Some(step) = action.step().filter(|_| is_stepping) => {
                return match step.down {
                    0 => self.step_in_review(step.across * if step.whole_board { 10 } else { 1 }),
                    down => self.go_to_flaw(down),
                };
            }
            Action::Play if is_stepping => self.is_trying = !is_over,
            Action::Play if is_over && purpose == Purpose::Review => {}
            Action::Menu | Action::NewGame
                if in_progress
                    && !confirmed
                    && !self.game.moves.is_empty()
                    && !self.table.is_hosted =>
            {
                self.confirming = Some(action);
            }
            Action::Menu => return self.leave(Next::Menu),
            Action::Review => return self.leave(Next::Review),
            Action::PlayOn => return self.leave(Next::PlayOn),
            Action::NewGame if purpose != Purpose::Game => return self.leave(Next::Again),
            Action::Play if is_over && purpose == Purpose::Puzzle => {
                return self.leave(Next::Again);
            }
            Action::Analysis if purpose == Purpose::Puzzle => {
                self.refuse("A puzzle has no analysis until its review.")
            }
            Action::Hint if purpose == Purpose::Review => self.shows_analysis = true,
            Action::Redo => return Some(Command::Redo),
            _ if let Some(step) = action.step() => self.step(step),
            Action::Quit => return Some(Command::Quit),
            Action::Draw => return Some(Command::Draw),
            Action::Claim => return Some(Command::Claim),
            Action::NewGame if self.table.is_hosted => {
                return Some(Command::Restart { first: None });
            }
            Action::Hint | Action::Analysis | Action::Threats if self.table.is_hosted => {
                self.refuse("A hosted game has no hints, analysis or threats.");
            }
            Action::Undo => return Some(Command::Undo),
            Action::Play if is_paused => return Some(Command::Retry),
            Action::Resign if is_paused => return Some(Command::Forfeit),
            Action::Resign if in_progress && !confirmed => self.confirming = Some(action),
            Action::Resign => return Some(Command::Resign),
            Action::Play if is_choosing => return self.choose(self.picker.selected),
            Action::Play if !is_over => return self.pick(self.board.cursor),
            Action::NewGame | Action::Play => {
                self.messages.forget_seen();
                return Some(Command::Restart { first: None });
            }
            Action::Hint if self.game.human_turn().is_none() => {
                self.refuse("A hint comes only on your turn.");
            }
            Action::Hint if self.hint != Query::Asked => {
                (self.hint, self.traced) = (Query::Asked, None);
                self.bus.notice(Notice::HintWanted);
            }
            Action::Analysis => self.shows_analysis = !self.shows_analysis,
            Action::Threats => self.shows_threats = !self.shows_threats,
            Action::Lines => self.trace_next_line(),
            Action::Help => self.pager = Some(self.help()),
            Action::Messages => {
                let log = self.messages.log.join("\n");
                let log =
                    if self.messages.log.is_empty() { "There are none yet.".into() } else { log };
                self.pager = Some(Pager::new("Messages".to_owned(), log).at_end());
            }
            _ => {}
        }
        None
    }

    pub(super) fn offers_hand_over(&self) -> bool {
        self.confirming == Some(Action::Resign) && self.table.can_hand_over()
    }

    fn step(&mut self, step: Step) {
        if !self.picker.options.is_empty() {
            return self.picker.step(step.across + step.down);
        }
        self.board.step(step);
        self.traced = None;
        self.typing.text.clear();
        if step.down == 0 {
            self.point_at(self.board.cursor);
        }
    }

    /// Where marks fall, the cursor goes to where one would land.
    pub(super) fn point_at(&mut self, cell: Cell) {
        let cell = picker::landing(cell, self.legal_moves(), &self.table.variant);
        if std::mem::replace(&mut self.board.cursor, cell) != cell {
            self.traced = None;
        }
    }

    fn pick(&mut self, cell: Cell) -> Option<Command> {
        (self.board.cursor, self.confirming, self.typing) = (cell, None, Typing::default());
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
