//! The two ends of the bus: hearing, and publishing.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::Instant;

use crate::{Command, Event, Notice, Sender};

/// An input adapter, a renderer, or anything else that follows the match. It runs on the bus's
/// thread and must not block, unless it was added as a background listener.
pub trait Listener {
    /// The match has done something.
    fn event(&mut self, _event: &Event, _bus: &Publisher) {}

    /// Someone has news that does not change the game.
    fn notice(&mut self, _notice: &Notice, _bus: &Publisher) {}

    /// Called every 50 ms or, in the background, after each 250 ms with nothing to do.
    fn tick(&mut self, _now: Instant, _bus: &Publisher) {}

    /// No message is waiting: the time to draw, and to collect input.
    fn settle(&mut self, _bus: &Publisher) {}

    /// The match has stopped. A notice or a [`Command::Abort`] that is published now still counts.
    fn drain(&mut self, _bus: &Publisher) {}
}

pub(super) enum Message {
    Command(Sender, Command),
    Notice(Notice),
    /// A background listener has finished with the event that is held.
    Released,
    Wake,
}

/// The way onto the bus, from any thread. Once the bus has stopped, nothing is delivered.
#[derive(Clone, Debug)]
pub struct Publisher {
    queue: mpsc::Sender<Message>,
    sender: Sender,
    /// Counts the changes of the game.
    changes: Arc<AtomicU64>,
    /// For a background listener, that count when the bus sent what it is handling.
    pub(super) seen: Option<u64>,
}

impl Publisher {
    pub(super) fn new(queue: mpsc::Sender<Message>) -> Self {
        Self { queue, sender: Sender::Host, changes: Arc::default(), seen: None }
    }

    /// A publisher whose commands are those of `sender`. Only the host's can speak for another,
    /// so any other gives a copy of itself.
    #[must_use]
    pub fn on_behalf_of(&self, sender: Sender) -> Self {
        let sender = if self.sender == Sender::Host { sender } else { self.sender };
        Self { sender, ..self.clone() }
    }

    /// Asks the match to do something. What the sender may not do gets [`Event::Rejected`].
    pub fn command(&self, command: Command) {
        self.send(Message::Command(self.sender, command));
    }

    /// Tells every listener.
    pub fn notice(&self, notice: Notice) {
        self.send(Message::Notice(notice));
    }

    /// Causes [`Listener::settle`] at once, for an adapter whose own thread has input for it.
    pub fn wake(&self) {
        self.send(Message::Wake);
    }

    /// Whether the game has moved on from the event or notice that a background listener is
    /// handling. Long work should ask often, and stop.
    pub fn is_outdated(&self) -> bool {
        self.seen.is_some_and(|seen| seen != self.changes())
    }

    pub(super) fn changes(&self) -> u64 {
        self.changes.load(Relaxed)
    }

    pub(super) fn outdate(&self) {
        self.changes.fetch_add(1, Relaxed);
    }

    pub(super) fn send(&self, message: Message) {
        let _ = self.queue.send(message);
    }
}
