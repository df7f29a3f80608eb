//! Keys, the mouse and signals, gathered by two threads into one queue.

use std::collections::VecDeque;
use std::io;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossterm::event::{self, Event, MouseButton, MouseEvent, MouseEventKind};
use itertools::Itertools;
use noughts_core::Publisher;
use noughts_platform::signals::{self, Signal};
use parking_lot::{Condvar, Mutex};
use ratatui::layout::Position;

use super::background::{self, ReplyFilter};
use super::terminal::{self, Phase};
use super::{Key, Step};

/// How long a request to quit may go unanswered before another one ends the program.
const QUIT_TIMEOUT: Duration = Duration::from_secs(2);
/// More than any field holds.
const MAX_PASTED_CHARS: usize = 256;

#[derive(Clone, Copy)]
pub(super) enum Input {
    Key(Key),
    /// One character of pasted text. It is never a control character.
    Pasted(char),
    Click(Position),
    Hover(Position),
    Wheel(Step),
    Redraw,
    Quit,
}

struct Inbox {
    started: bool,
    queue: VecDeque<Input>,
    bus: Option<Publisher>,
}

static INBOX: Mutex<Inbox> =
    Mutex::new(Inbox { started: false, queue: VecDeque::new(), bus: None });
static ARRIVAL: Condvar = Condvar::new();
static ASKED_TO_QUIT: OnceLock<Instant> = OnceLock::new();

pub(super) fn start() -> io::Result<()> {
    if !std::mem::replace(&mut INBOX.lock().started, true) {
        signals::listen(handle_signal)?;
        std::thread::Builder::new().name("keys".into()).spawn(read_terminal)?;
    }
    Ok(())
}

/// From now on, each input wakes this bus.
pub(super) fn wake(bus: Publisher) {
    INBOX.lock().bus = Some(bus);
}

pub(super) fn take() -> Option<Input> {
    INBOX.lock().queue.pop_front()
}

/// Whether a signal has asked the program to stop.
pub(super) fn is_quitting() -> bool {
    ASKED_TO_QUIT.get().is_some()
}

/// Waits for an input, but only briefly.
pub(super) fn wait() -> Option<Input> {
    let mut inbox = INBOX.lock();
    ARRIVAL.wait_while_for(&mut inbox, |inbox| inbox.queue.is_empty(), Duration::from_millis(100));
    inbox.queue.pop_front()
}

fn deliver(input: Input) {
    let mut inbox = INBOX.lock();
    let latest = (inbox.queue.back(), input);
    if matches!(latest, (Some(Input::Hover(_)), Input::Hover(_)) | (Some(Input::Redraw), _)) {
        inbox.queue.pop_back();
    }
    inbox.queue.push_back(input);
    inbox.bus.iter().for_each(Publisher::wake);
    ARRIVAL.notify_one();
}

fn handle_signal(signal: Signal) {
    let by_default = || signal.act_by_default();
    match signal {
        _ if terminal::phase() == Phase::Closed => by_default(),
        Signal::SUSPEND => terminal::while_restored(by_default),
        Signal::CONTINUE => {
            terminal::repaint();
            deliver(Input::Redraw);
        }
        _ if ASKED_TO_QUIT.get_or_init(Instant::now).elapsed() > QUIT_TIMEOUT => {
            terminal::restore();
            by_default();
        }
        _ => deliver(Input::Quit),
    }
}

fn read_terminal() {
    let mut filter = ReplyFilter::default();
    loop {
        // Keys belong to the shell while the screen is hidden.
        if terminal::phase() != Phase::Showing {
            std::thread::sleep(Duration::from_millis(10));
            continue;
        }
        let was_light = background::is_light();
        let next =
            event::poll(filter.timeout()).and_then(|ready| ready.then(event::read).transpose());
        let (keys, other) = match next {
            Ok(Some(Event::Key(key))) => (filter.push(key), None),
            Ok(other) => (filter.release(), other),
            Err(_) => return deliver(Input::Quit),
        };
        keys.into_iter().map(Event::Key).chain(other).for_each(handle_event);
        if background::is_light() != was_light {
            deliver(Input::Redraw);
        }
    }
}

/// A line break or a tab becomes a space, so that it neither plays a move nor leaves a field.
fn deliver_paste(text: &str) {
    let line = text.split_whitespace().take(MAX_PASTED_CHARS).join(" ");
    let printable = line.chars().filter(|c| !c.is_control());
    printable.take(MAX_PASTED_CHARS).map(Input::Pasted).for_each(deliver);
}

fn handle_event(event: Event) {
    let wheel = |across, down| deliver(Input::Wheel(Step { across, down, whole_board: false }));
    match event {
        Event::Key(key) if !key.is_release() => match Key::new(key.code, key.modifiers) {
            Key::INTERRUPT => handle_signal(Signal::INTERRUPT),
            Key::SUSPEND => signals::suspend(),
            Key::REPAINT => handle_signal(Signal::CONTINUE),
            key => deliver(Input::Key(key)),
        },
        Event::Mouse(MouseEvent { kind, column: x, row: y, .. }) => match kind {
            MouseEventKind::Down(MouseButton::Left) => deliver(Input::Click(Position { x, y })),
            MouseEventKind::Moved => deliver(Input::Hover(Position { x, y })),
            MouseEventKind::ScrollUp => wheel(0, -1),
            MouseEventKind::ScrollDown => wheel(0, 1),
            MouseEventKind::ScrollLeft => wheel(-1, 0),
            MouseEventKind::ScrollRight => wheel(1, 0),
            _ => {}
        },
        Event::Paste(text) => deliver_paste(&text),
        Event::Resize(..) => deliver(Input::Redraw),
        _ => {}
    }
}
