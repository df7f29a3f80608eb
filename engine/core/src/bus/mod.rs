//! The one bus that joins input adapters, the match and renderers.

mod background;
mod listener;
mod message;
mod ticks;

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use background::Background;
pub use background::SEARCH_STACK;
use listener::Message;
pub use listener::{Listener, Publisher};
pub use message::{Command, Event, Next, Notice, Sender, Turn, TurnId};
use ticks::Ticker;
pub use ticks::Timings;

use crate::{Error, Result};

/// A shorter wait is not worth a [`Notice::Waiting`].
const UNNOTICED_WAIT: Duration = Duration::from_millis(250);

/// Turns commands into events, without blocking. It is a [`crate::Match`], or a stand-in for one
/// that is played elsewhere.
pub trait Driver {
    /// The first events.
    fn init(&mut self) -> Vec<Event>;

    /// The events that follow from one command.
    fn tick(&mut self, sender: Sender, command: Command) -> Vec<Event>;

    /// The events that no command causes, such as the end of a clock's time. It is asked whenever
    /// all earlier ones have been delivered, and at least at every tick.
    fn poll(&mut self) -> Vec<Event> {
        Vec::new()
    }
}

/// Events that one background listener must finish with before any other listener hears of them.
#[derive(Clone, Copy)]
pub struct Ahead {
    /// Picks those events.
    pub of: fn(&Event) -> bool,
    /// What the others are waiting for, as [`Notice::Waiting`] tells it.
    pub doing: &'static str,
}

/// Listeners, and the queue of messages for them.
pub struct Bus<'a> {
    listeners: Vec<Box<dyn Listener + 'a>>,
    background: Vec<Background>,
    publisher: Publisher,
    queue: Receiver<Message>,
    /// Not yet delivered. While there is a `hold`, it is on the first.
    events: VecDeque<Event>,
    hold: Option<Hold>,
    /// What arrived during a hold.
    deferred: VecDeque<Message>,
}

struct Hold {
    /// How many listeners have not finished.
    unfinished: usize,
    doing: &'static str,
    since: Instant,
}

impl Default for Bus<'_> {
    fn default() -> Self {
        let (sender, queue) = channel();
        let (listeners, background, events, hold, deferred) = Default::default();
        let publisher = Publisher::new(sender);
        Self { listeners, background, publisher, queue, events, hold, deferred }
    }
}

impl<'a> Bus<'a> {
    /// Its commands are those of [`Sender::Host`].
    pub fn publisher(&self) -> Publisher {
        self.publisher.clone()
    }

    /// Listeners hear each message in the order in which they were plugged in.
    pub fn plug(&mut self, listener: impl Listener + 'a) {
        self.listeners.push(Box::new(listener));
    }

    /// Makes a listener on a thread of its own, where it may block. The bus waits for that thread
    /// when the match stops.
    pub fn plug_background<L: Listener>(
        &mut self,
        name: &str,
        ahead: Option<Ahead>,
        make: impl FnOnce() -> L + Send + 'static,
    ) -> Result<()> {
        self.background.push(Background::start(name, ahead, self.publisher(), make)?);
        Ok(())
    }

    /// Runs until the match stops. With `run_for`, it plays game after game for that long.
    pub fn run(mut self, mut driver: impl Driver, run_for: Option<Duration>) -> Result<Timings> {
        let (mut ticker, mut began) = (Ticker::start(run_for), Instant::now());
        self.events.extend(driver.init());
        let error = 'running: loop {
            while let Some(event) = self.deliver_next_event() {
                match event {
                    Event::Stopped { error } => break 'running error,
                    Event::Ended { .. } if run_for.is_some() => {
                        self.publisher.command(Command::Restart { first: None })
                    }
                    Event::Moved { answer: Some(answer), .. } => ticker.note_search(answer.time),
                    _ => {}
                }
            }
            if ticker.take_tick() {
                self.tick();
                if ticker.has_run_out() {
                    self.publisher.command(Command::Quit);
                }
            }
            if self.events.is_empty() {
                self.events.extend(driver.poll());
            }
            let deferred = if self.hold.is_none() { self.deferred.pop_front() } else { None };
            let has_events = self.hold.is_none() && !self.events.is_empty();
            let waiting = deferred.or_else(|| self.queue.try_recv().ok());
            let waiting = waiting.or(has_events.then_some(Message::Wake));
            if waiting.is_none() {
                self.each(|listener, bus| listener.settle(bus));
            }
            ticker.note_work(began.elapsed());
            let message = waiting.or_else(|| self.queue.recv_timeout(ticker.until_next()).ok());
            began = Instant::now();
            self.handle(message.unwrap_or(Message::Wake), &mut driver);
        };
        let late_error = self.drain();
        error.or(late_error).map_or(Ok(ticker.timings), Err)
    }

    /// Gives the event, unless there is none or it is held.
    fn deliver_next_event(&mut self) -> Option<Event> {
        let event = self.events.front()?;
        if self.hold.is_none() {
            if event.changes_game() {
                self.publisher.outdate();
            }
            for listener in &self.background {
                if let Some(doing) = listener.goes_ahead(event) {
                    let hold = Hold { unfinished: 0, doing, since: Instant::now() };
                    self.hold.get_or_insert(hold).unfinished += 1;
                    listener.send_ahead(event);
                }
            }
        }
        if self.hold.as_ref().is_some_and(|hold| hold.unfinished > 0) {
            return None;
        }
        self.hold = None;
        let event = self.events.pop_front()?;
        let others = self.background.iter().filter(|other| other.goes_ahead(&event).is_none());
        others.for_each(|listener| listener.send_event(&event));
        self.each(|listener, bus| listener.event(&event, bus));
        Some(event)
    }

    fn handle(&mut self, message: Message, driver: &mut impl Driver) {
        let holds_result = matches!(self.events.front(), Some(Event::Ended { .. }));
        match (message, &mut self.hold) {
            (Message::Released, Some(hold)) => hold.unfinished -= 1,
            (Message::Released | Message::Wake, _) => {}
            (Message::Notice(notice), None) => self.announce(notice),
            (Message::Command(sender, command), None) => {
                self.events.extend(driver.tick(sender, command))
            }
            // A game that has not begun can be called off, but a result is always delivered.
            (Message::Command(Sender::Host, stop @ (Command::Quit | Command::Abort(_))), _)
                if !holds_result =>
            {
                (self.hold, self.events) = (None, driver.tick(Sender::Host, stop).into());
            }
            (message, Some(_)) => self.deferred.push_back(message),
        }
    }

    fn tick(&mut self) {
        let now = Instant::now();
        if let Some(hold) = self.hold.as_ref().filter(|hold| now - hold.since > UNNOTICED_WAIT) {
            self.announce(Notice::Waiting(hold.doing.to_owned()));
        }
        self.each(|listener, bus| listener.tick(now, bus));
    }

    fn announce(&mut self, notice: Notice) {
        self.each(|listener, bus| listener.notice(&notice, bus));
        let notice = notice.into();
        self.background.iter().for_each(|listener| listener.send_notice(&notice));
    }

    /// Gives the first error that a listener had while it finished.
    fn drain(&mut self) -> Option<Error> {
        self.each(|listener, bus| listener.drain(bus));
        self.background.clear();
        let mut first_error = None;
        for message in self.deferred.drain(..).chain(self.queue.try_iter()).collect::<Vec<_>>() {
            match message {
                Message::Notice(notice) => self.announce(notice),
                Message::Command(Sender::Host, Command::Abort(error)) => {
                    first_error.get_or_insert(error);
                }
                _ => {}
            }
        }
        first_error
    }

    fn each(&mut self, mut call: impl FnMut(&mut dyn Listener, &Publisher)) {
        self.listeners.iter_mut().for_each(|listener| call(listener.as_mut(), &self.publisher));
    }
}

impl Drop for Bus<'_> {
    /// Background listeners are waited for, so they must not go on with their work.
    fn drop(&mut self) {
        self.publisher.outdate();
    }
}
