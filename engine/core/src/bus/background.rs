//! Runs a listener on a thread of its own.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::thread::{Builder, JoinHandle};
use std::time::{Duration, Instant};

use super::{Ahead, Command, Event, Listener, Message, Notice, Publisher};
use crate::{Error, Result};

/// The stack of a thread that may search. Searches recurse as deep as a game is long.
pub const SEARCH_STACK: usize = 32 << 20;
const TICK: Duration = Duration::from_millis(250);

#[allow(clippy::large_enum_variant, reason = "most jobs are events")]
enum Job {
    Event(Event, Option<Release>),
    Notice(Arc<Notice>),
}

/// Ends a listener's part of a hold when it is dropped, so even a panic cannot block the bus.
struct Release(Publisher);

impl Drop for Release {
    fn drop(&mut self) {
        self.0.send(Message::Released);
    }
}

pub(super) struct Background {
    ahead: Option<Ahead>,
    bus: Publisher,
    /// Each job comes with the number of changes so far.
    jobs: Option<Sender<(u64, Job)>>,
    thread: Option<JoinHandle<()>>,
}

impl Background {
    pub(super) fn start<L: Listener>(
        name: &str,
        ahead: Option<Ahead>,
        bus: Publisher,
        make: impl FnOnce() -> L + Send + 'static,
    ) -> Result<Self> {
        let ((jobs, queue), own_bus) = (channel(), bus.clone());
        let panicked = Error::system(format!("the listener `{name}` panicked"));
        let work = move || {
            let run = std::panic::AssertUnwindSafe(|| serve(make(), &queue, own_bus.clone()));
            if std::panic::catch_unwind(run).is_err() {
                own_bus.command(Command::Abort(panicked));
            }
        };
        let thread = Builder::new().name(name.into()).stack_size(SEARCH_STACK).spawn(work);
        let thread = thread.map_err(|error| Error::no_thread(&error))?;
        Ok(Self { ahead, bus, jobs: Some(jobs), thread: Some(thread) })
    }

    /// What it does first with this event, if the other listeners must wait for that.
    pub(super) fn goes_ahead(&self, event: &Event) -> Option<&'static str> {
        self.ahead.filter(|ahead| (ahead.of)(event)).map(|ahead| ahead.doing)
    }

    pub(super) fn send_ahead(&self, event: &Event) {
        self.send(Job::Event(event.clone(), Some(Release(self.bus.clone()))));
    }

    pub(super) fn send_event(&self, event: &Event) {
        self.send(Job::Event(event.clone(), None));
    }

    pub(super) fn send_notice(&self, notice: &Arc<Notice>) {
        self.send(Job::Notice(Arc::clone(notice)));
    }

    fn send(&self, job: Job) {
        if let Some(jobs) = &self.jobs {
            let _ = jobs.send((self.bus.changes(), job));
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        self.jobs = None;
        self.thread.take().map(JoinHandle::join);
    }
}

fn serve(mut listener: impl Listener, queue: &Receiver<(u64, Job)>, mut bus: Publisher) {
    loop {
        let next = queue.try_recv().or_else(|_| {
            listener.settle(&bus);
            queue.recv_timeout(TICK)
        });
        bus.seen = Some(next.as_ref().map_or(bus.changes(), |&(seen, _)| seen));
        match next {
            Ok((_, Job::Event(event, _release))) => listener.event(&event, &bus),
            Ok((_, Job::Notice(notice))) => listener.notice(&notice, &bus),
            Err(RecvTimeoutError::Timeout) => listener.tick(Instant::now(), &bus),
            Err(RecvTimeoutError::Disconnected) => return listener.drain(&bus),
        }
    }
}
