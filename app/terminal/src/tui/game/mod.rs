//! The game screen: one listener that is both input adapter and renderer, since a click needs the
//! layout. [`model`] follows the match, [`controls`] obeys the person, and [`view`] draws.

mod analysis;
mod controls;
mod help;
mod journal;
mod model;
mod picker;
mod prompt;
mod scout;
mod threats;
mod typing;
mod view;

use std::io::{self, Write};
use std::time::{Duration, Instant};

use noughts_core::text::printable_lines;
use noughts_core::{Bus, Command, Event, Listener, Notice, Publisher};

use self::journal::Journal;
use self::model::Model;
use super::Config;
use super::canvas::Buttons;
use super::input::{self, Input};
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
        awaiting_match: false,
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
            let Some(model) = &mut self.model else { return };
            if let Some(command) = model.obey(input, &self.buttons, &mut self.journal, bus) {
                self.send(command, bus);
            }
            self.ask(Need::DrawNow);
        }
    }

    fn draw(&mut self, bus: &Publisher) {
        let Some(model) = &mut self.model else { return };
        match self.terminal.draw(&self.theme, |canvas| model.draw(canvas, &mut self.journal)) {
            Ok(buttons) => self.buttons = buttons,
            Err(_) => self.send(Command::Quit, bus),
        }
        (self.need, self.drawn) = (Need::Nothing, Instant::now());
    }
}

impl Listener for Screen {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        if let (None, Event::Started(table)) = (&self.model, event) {
            self.model = Some(Model::new(table, &self.config, &self.theme, self.endless, bus));
        }
        let Some(model) = &mut self.model else { return };
        model.follow(event, &self.theme, &mut self.journal);
        self.awaiting_match = false;
        let need = if model.table.has_human() { Need::DrawNow } else { Need::DrawSoon };
        self.ask(need);
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        self.journal.note(notice);
        if let Some(model) = &mut self.model {
            model.note(notice);
        }
        self.ask(Need::DrawSoon);
    }

    fn tick(&mut self, now: Instant, bus: &Publisher) {
        let Some(model) = &mut self.model else { return };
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
            if model.scout.collect() {
                self.ask(Need::DrawNow);
            }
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
