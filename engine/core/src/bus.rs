//! The one bus that joins input adapters, the match and renderers.

use std::sync::mpsc::{Receiver, Sender, channel};
use std::time::{Duration, Instant};

use crate::clock::Clock;
use crate::{Command, Event, Match, Notice, Result, Timings};

/// An input adapter, a renderer, or anything else that follows the match. All run on the bus's
/// thread, so one that can block does its work on a thread of its own.
pub trait Listener {
    fn event(&mut self, _event: &Event, _bus: &Publisher) {}

    fn notice(&mut self, _notice: &Notice, _bus: &Publisher) {}

    /// Every 50 ms.
    fn tick(&mut self, _now: Instant, _bus: &Publisher) {}

    /// The queue is empty: the time to draw, and to collect input.
    fn settle(&mut self, _bus: &Publisher) {}

    /// The match has stopped. Finish what is queued; notices published now are still delivered.
    fn drain(&mut self, _bus: &Publisher) {}
}

enum Message {
    Command(Command),
    Notice(Notice),
    Wake,
}

/// The way onto the bus, from any thread. Once the bus has stopped, nothing is delivered.
#[derive(Clone)]
pub struct Publisher(Sender<Message>);

impl Publisher {
    pub fn command(&self, command: Command) {
        let _ = self.0.send(Message::Command(command));
    }

    pub fn notice(&self, notice: Notice) {
        let _ = self.0.send(Message::Notice(notice));
    }

    /// Brings on [`Listener::settle`] at once, for an adapter whose own thread has input for it.
    pub fn wake(&self) {
        let _ = self.0.send(Message::Wake);
    }
}

pub struct Bus {
    listeners: Vec<Box<dyn Listener>>,
    publisher: Publisher,
    queue: Receiver<Message>,
}

impl Default for Bus {
    fn default() -> Self {
        let (sender, queue) = channel();
        Self { listeners: Vec::new(), publisher: Publisher(sender), queue }
    }
}

impl Bus {
    pub fn publisher(&self) -> Publisher {
        self.publisher.clone()
    }

    /// Listeners hear each message in the order in which they were plugged in.
    pub fn plug(&mut self, listener: impl Listener + 'static) {
        self.listeners.push(Box::new(listener));
    }

    /// Runs the match until it stops. With `run_for`, it plays game after game for that long.
    pub fn run(mut self, mut game: Match, run_for: Option<Duration>) -> Result<Timings> {
        let mut clock = Clock::start(run_for);
        let mut events = game.init();
        let mut began = Instant::now();
        let error = 'running: loop {
            for event in std::mem::take(&mut events) {
                self.each(|listener, bus| listener.event(&event, bus));
                match event {
                    Event::Stopped { error } => break 'running error,
                    Event::Ended { .. } if run_for.is_some() => {
                        self.publisher.command(Command::Restart { first: None })
                    }
                    Event::Moved { answer: Some(answer), .. } => {
                        clock.timings.slowest_search = clock.timings.slowest_search.max(answer.time)
                    }
                    _ => {}
                }
            }
            let ticked = clock.take_tick();
            if ticked {
                let now = Instant::now();
                self.each(|listener, bus| listener.tick(now, bus));
            }
            let waiting = self.queue.try_recv().ok();
            if waiting.is_none() {
                self.each(|listener, bus| listener.settle(bus));
            }
            clock.timings.slowest_tick = clock.timings.slowest_tick.max(began.elapsed());
            let message = match waiting {
                _ if clock.has_run_out() => Some(Message::Command(Command::Quit)),
                None => self.queue.recv_timeout(clock.until_next_tick()).ok(),
                waiting => waiting,
            };
            began = Instant::now();
            match message {
                Some(Message::Command(command)) => events = game.tick(command),
                Some(Message::Notice(notice)) => {
                    self.each(|listener, bus| listener.notice(&notice, bus))
                }
                Some(Message::Wake) | None => {}
            }
        };
        self.drain();
        error.map_or(Ok(clock.timings), Err)
    }

    fn drain(&mut self) {
        self.each(|listener, bus| listener.drain(bus));
        for message in self.queue.try_iter().collect::<Vec<_>>() {
            if let Message::Notice(notice) = message {
                self.each(|listener, bus| listener.notice(&notice, bus));
            }
        }
    }

    fn each(&mut self, mut call: impl FnMut(&mut dyn Listener, &Publisher)) {
        self.listeners.iter_mut().for_each(|listener| call(listener.as_mut(), &self.publisher));
    }
}
