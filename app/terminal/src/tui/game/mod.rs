//! The game screen: one listener that is both input adapter and renderer, since a click needs the
//! layout. [`model`] follows the match, [`controls`] obeys the person, and [`view`] draws.

mod analysis;
mod controls;
mod help;
mod journal;
mod model;
mod picker;
mod prompt;

mod typing;
mod view;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use noughts_core::text::printable_lines;
use noughts_core::{Bus, Command, Event, Listener, Notice, Publisher};

use self::journal::Journal;
use self::model::Model;
use super::Config;
use super::canvas::{Buttons, Canvas};
use super::input::{self, Input};
use super::keys::Action;
use super::page::draw_waiting;
use super::terminal::{self, Terminal};
use super::theme::Theme;

/// What no person caused is drawn at most this often, so that drawing does not slow fast bots.
const FRAME: Duration = Duration::from_millis(30);

/// With `endless`, something else starts each next game. The screen is entered for the first game,
/// and left when the bus is dropped.
pub fn plug(bus: &mut Bus, config: Config, endless: bool) -> io::Result<()> {
    let theme = Theme::new(&config);
    let terminal = Terminal::open(config.screen.mouse, &theme)?;
    input::wake(bus.publisher());
    bus.plug(Screen {
        terminal,
        theme,
        config: config.into(),
        endless,
        model: None,
        journal: Journal::default(),
        buttons: Buttons::default(),
        need: Need::Nothing,
        drawn: Instant::now(),
        awaiting_match: true,
        waiting: None,
    });
    Ok(())
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Nothing,
    DrawSoon,
    DrawNow,
}

struct Screen {
    terminal: Terminal,
    config: std::rc::Rc<Config>,
    theme: Theme,
    endless: bool,
    model: Option<Model>,
    journal: Journal,
    buttons: Buttons,
    need: Need,
    drawn: Instant,
    /// A command is on its way. Keys typed ahead wait until the match has answered it.
    awaiting_match: bool,
    /// Why the next event is late.
    waiting: Option<String>,
}

impl Screen {
    fn ask(&mut self, need: Need) {
        self.need = self.need.max(need);
    }

    fn send(&mut self, command: Command, bus: &Publisher) {
        self.awaiting_match = true;
        bus.command(command);
    }

    fn take_input(&mut self, bus: &Publisher) {
        while !self.awaiting_match
            && let Some(input) = input::take()
        {
            // A click is read against the picture that the keys before it have made.
            if matches!(input, Input::Click(_)) && self.need == Need::DrawNow {
                self.draw(bus);
            }
            let command = match (&mut self.model, input) {
                (Some(model), input) => model.obey(input, &self.buttons, &mut self.journal, bus),
                (None, Input::Key(key)) if self.config.keys.action(key) != Some(Action::Quit) => {
                    None
                }
                (None, Input::Key(_) | Input::Quit) => Some(Command::Quit),
                (None, _) => None,
            };
            if let Some(command) = command {
                self.send(command, bus);
            }
            self.ask(Need::DrawNow);
        }
    }

    fn draw(&mut self, bus: &Publisher) {
        let paint = |canvas: &mut Canvas| {
            self.model.iter_mut().for_each(|model| model.draw(canvas, &mut self.journal));
            if let Some(text) = &self.waiting {
                draw_waiting(canvas, text, &self.config.keys);
            }
        };
        match self.terminal.draw(&self.theme, paint) {
            Ok(buttons) => self.buttons = buttons,
            Err(_) => self.send(Command::Quit, bus),
        }
        (self.need, self.drawn) = (Need::Nothing, Instant::now());
    }
}

impl Listener for Screen {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.waiting = None;
        if let (None, Event::Started(table)) = (&self.model, event) {
            self.model = Some(Model::new(table, &self.config, &self.theme, self.endless));
            bus.notice(Notice::LinesWanted);
        }
        let Some(model) = &mut self.model else { return };
        model.follow(event, &self.theme, &mut self.journal);
        // A move is drawn together with the turn or the result that follows it.
        self.awaiting_match = matches!(event, Event::Moved { .. });
        let need = if model.table.has_human() { Need::DrawNow } else { Need::DrawSoon };
        self.ask(need);
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        self.journal.note(notice);
        if let Notice::Waiting(text) = notice {
            (self.waiting, self.awaiting_match) = (Some(text.clone()), false);
        }
        if let Some(model) = &mut self.model {
            model.note(notice);
        }
        let is_answer =
            matches!(notice, Notice::Lines(_) | Notice::Threats { .. } | Notice::Info(_));
        self.ask(if is_answer { Need::DrawNow } else { Need::DrawSoon });
    }

    fn tick(&mut self, now: Instant, bus: &Publisher) {
        let Some(model) = &mut self.model else { return self.settle(bus) };
        let (command, animated) = (model.count_down(now), model.clock_has_moved(now));
        if let Some(command) = command {
            self.send(command, bus);
        }
        if animated || self.need != Need::Nothing || self.terminal.is_stale().unwrap_or(true) {
            self.ask(Need::DrawNow);
        }
        // A bus that is flooded with a script's output never settles.
        self.settle(bus);
    }

    fn settle(&mut self, bus: &Publisher) {
        self.take_input(bus);
        if let Some(model) = &mut self.model {
            model.ask_for_analysis(bus);
            model.ask_for_threats(bus);
        }
        let due = match self.need {
            Need::Nothing => false,
            Need::DrawSoon => self.drawn.elapsed() >= FRAME,
            Need::DrawNow => true,
        };
        if due && !self.awaiting_match {
            self.draw(bus);
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        terminal::restore();
        for (text, is_failure) in self.journal.unseen() {
            let text = printable_lines(text);
            let _ = if is_failure {
                writeln!(io::stderr(), "warning: {text}")
            } else {
                writeln!(io::stdout(), "{text}")
            };
        }
    }
}
