//! The game screen: one listener that is both input adapter and renderer, since a click needs the
//! layout. [`model`] follows the match, [`controls`] handles keys and clicks, and [`view`] draws.

mod analysis;
mod controls;
mod help;
mod messages;
mod model;
mod picker;
mod prompt;
mod review;
mod typing;
mod view;

use std::io::{self, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_core::text::printable_lines;
use noughts_core::{Bus, Command, Event, Listener, Notice, Publisher};
use noughts_sdk::Lines;

use self::messages::MessageLog;
use self::model::Model;
use super::page::draw_waiting;
use super::{Action, Canvas, Config, Input, Terminal, input, terminal};

const NOW: Duration = Duration::ZERO;
/// What no person caused is drawn at most this often, so that drawing does not slow fast bots.
const SOON: Duration = Duration::from_millis(30);
/// Keys wait no longer than this for a host to answer.
const PATIENCE: Duration = Duration::from_millis(500);
const NEVER: Duration = Duration::MAX;

/// With `endless`, something else starts each next game. The screen is entered for the first game,
/// and left when the bus is dropped. `notes` begin its log of messages.
pub fn plug(bus: &mut Bus, config: Config, endless: bool, notes: &[String]) -> io::Result<()> {
    let terminal = Terminal::open(&config)?;
    input::wake(bus.publisher());
    let mut messages = MessageLog::default();
    notes.iter().for_each(|note| messages.record(note));
    bus.plug(Screen {
        terminal,
        config: config.into(),
        endless,
        model: None,
        messages,
        lines: Arc::default(),
        delay: NEVER,
        drawn: Instant::now(),
        awaiting_match: true,
        sent: Instant::now(),
        waiting: None,
    });
    Ok(())
}

struct Screen {
    terminal: Terminal,
    config: std::rc::Rc<Config>,
    endless: bool,
    model: Option<Model>,
    /// Until there is a model, which takes it.
    messages: MessageLog,
    /// A host sends them, perhaps before there is a model.
    lines: Arc<Lines>,
    drawn: Instant,
    /// From the last draw to the next.
    delay: Duration,
    /// A command is on its way. Keys typed ahead wait until the match has answered it.
    awaiting_match: bool,
    /// When the last command or event was.
    sent: Instant,
    /// Why the next event is late.
    waiting: Option<String>,
}

impl Screen {
    fn send(&mut self, command: Command, bus: &Publisher) {
        (self.awaiting_match, self.sent) = (true, Instant::now());
        bus.command(command);
    }

    fn take_input(&mut self, bus: &Publisher) {
        while !self.awaiting_match
            && let Some(input) = input::take()
        {
            // A click is read against the picture that the keys before it have made.
            if matches!(input, Input::Click(_)) && self.delay == NOW {
                self.draw(bus);
            }
            let command = match (&mut self.model, input) {
                (Some(model), input) => model.handle(input, &self.terminal),
                (None, Input::Key(key)) => {
                    (self.config.keys.action(key) == Some(Action::Quit)).then_some(Command::Quit)
                }
                (None, input) => matches!(input, Input::Quit).then_some(Command::Quit),
            };
            if let Some(command) = command {
                self.send(command, bus);
            }
            self.delay = NOW;
        }
    }

    fn draw(&mut self, bus: &Publisher) {
        let paint = |canvas: &mut Canvas| {
            self.model.iter_mut().for_each(|model| model.draw(canvas));
            if let Some(text) = &self.waiting {
                draw_waiting(canvas, text, &self.config.keys);
            }
        };
        if self.terminal.draw(paint).is_err() {
            self.send(Command::Quit, bus);
        }
        (self.delay, self.drawn) = (NEVER, Instant::now());
    }
}

impl Listener for Screen {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        (self.waiting, self.sent) = (None, Instant::now());
        if let Event::Started(table) = event
            && !self.model.as_ref().is_some_and(|model| model.fits(table))
        {
            self.model = Some(Model::new(table, self, bus));
            bus.notice(Notice::LinesWanted);
        }
        let Some(model) = &mut self.model else { return };
        model.follow(event);
        // A move is drawn together with the turn or the result that follows it.
        self.awaiting_match = matches!(event, Event::Moved { .. });
        self.delay = self.delay.min(if model.table.has_human() { NOW } else { SOON });
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        if let Notice::Waiting(text) = notice {
            (self.waiting, self.awaiting_match) = (Some(text.clone()), false);
        }
        if let Notice::Lines(lines) = notice {
            self.lines = Arc::clone(lines);
        }
        match &mut self.model {
            Some(model) => model.note(notice),
            None => self.messages.note(notice),
        }
        let is_answer = matches!(
            notice,
            Notice::Lines(_) | Notice::Paths(_) | Notice::Threats { .. } | Notice::Info(_)
        );
        self.delay = self.delay.min(if is_answer { NOW } else { SOON });
    }

    fn tick(&mut self, now: Instant, bus: &Publisher) {
        if self.model.as_ref().is_none_or(|model| model.table.is_hosted)
            && now - self.sent > PATIENCE
        {
            self.awaiting_match &= self.model.is_none() && !input::is_quitting();
        }
        let Some(model) = &mut self.model else { return self.settle(bus) };
        let (command, animated) = (model.count_down(now), model.clock_has_moved(now));
        if let Some(command) = command {
            self.send(command, bus);
        }
        if animated || self.delay != NEVER || self.terminal.is_stale().unwrap_or(true) {
            self.delay = NOW;
        }
        // The bus never calls `settle` while a script prints without a pause.
        self.settle(bus);
    }

    fn settle(&mut self, bus: &Publisher) {
        self.take_input(bus);
        self.model.iter_mut().for_each(Model::send_queries);
        if self.drawn.elapsed() >= self.delay
            && !self.awaiting_match
            && (self.model.is_some() || self.waiting.is_some())
        {
            self.draw(bus);
        }
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        terminal::restore();
        let messages = self.model.as_ref().map_or(&self.messages, |model| &model.messages);
        for news in messages.news.iter().filter(|news| !news.seen) {
            let text = printable_lines(&news.text);
            let _ = if news.is_failure {
                writeln!(io::stderr(), "warning: {text}")
            } else {
                writeln!(io::stdout(), "{text}")
            };
        }
    }
}
