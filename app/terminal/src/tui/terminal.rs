//! The terminal itself: entering the full screen, writing what changed, and restoring it.
//!
//! There is one for the process, so that any thread can restore it, and so that the game can take
//! over from the menu without clearing it.

use std::io::{self, IsTerminal, Write, stdout};
use std::sync::Once;

use crossterm::cursor::{Hide, Show};
use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::style::{Attribute, Print, SetAttribute};
use crossterm::terminal::{
    Clear, ClearType, DisableLineWrap, EnableLineWrap, EnterAlternateScreen, LeaveAlternateScreen,
};
use crossterm::{execute, queue};
use noughts_platform::terminal::{is_in_foreground, size};
use parking_lot::Mutex;
use ratatui::backend::{Backend, CrosstermBackend};
use ratatui::buffer::Buffer;
use ratatui::layout::{Position, Rect};

use super::{Button, Canvas, Config, Input, Theme, background, input};

/// Limits the memory that a wrong size can cost.
const MAX_SIDE: u16 = 1000;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Closed,
    /// Open, but not on the screen: before the first draw, or after a suspension.
    Hidden,
    Showing,
}

struct State {
    phase: Phase,
    mouse: bool,
    asks_background: bool,
    /// `None` if the screen must be cleared first.
    shown: Option<Buffer>,
}

static STATE: Mutex<State> =
    Mutex::new(State { phase: Phase::Closed, mouse: false, asks_background: false, shown: None });

impl State {
    fn enter(&mut self) -> io::Result<()> {
        crossterm::terminal::enable_raw_mode()?;
        (self.phase, self.shown) = (Phase::Showing, None);
        if std::mem::take(&mut self.asks_background) {
            queue!(stdout(), Print(background::QUERY))?;
        }
        execute!(stdout(), EnterAlternateScreen, Hide, DisableLineWrap, EnableBracketedPaste)?;
        if self.mouse { execute!(stdout(), EnableMouseCapture) } else { Ok(()) }
    }

    /// Errors are ignored: a terminal that was closed needs no restoring.
    fn leave(&mut self, next: Phase) {
        if self.phase == Phase::Showing {
            let plain = SetAttribute(Attribute::Reset);
            let _ = execute!(stdout(), DisableBracketedPaste, DisableMouseCapture, plain);
            let _ = execute!(stdout(), EnableLineWrap, LeaveAlternateScreen, Show);
            let _ = crossterm::terminal::disable_raw_mode();
        }
        if self.phase != Phase::Closed {
            self.phase = next;
        }
    }
}

pub fn is_capable() -> bool {
    let name = std::env::var("TERM").unwrap_or_default();
    io::stdin().is_terminal()
        && stdout().is_terminal()
        && !matches!(name.as_str(), "" | "dumb" | "unknown")
}

/// Puts the terminal back as it was. Any thread may call it, at any time.
pub fn restore() {
    STATE.lock().leave(Phase::Closed);
}

/// Restores the terminal while `work` runs. The next draw enters the full screen again.
pub fn while_restored(work: impl FnOnce()) {
    let mut state = STATE.lock();
    state.leave(Phase::Hidden);
    work();
}

pub(super) fn repaint() {
    STATE.lock().shown = None;
}

pub(super) fn phase() -> Phase {
    STATE.lock().phase
}

/// The open screen. Dropping it restores the terminal.
pub(super) struct Terminal {
    pub theme: Theme,
    /// Those of the last draw.
    buttons: Vec<(Rect, Button)>,
}

impl Terminal {
    /// Nothing shows until the first draw.
    pub(super) fn open(config: &Config) -> io::Result<Self> {
        static HOOK: Once = Once::new();
        HOOK.call_once(|| {
            let report = std::panic::take_hook();
            // A plugin's panic is caught and the game goes on, so this does not close the screen.
            std::panic::set_hook(Box::new(move |panic| while_restored(|| report(panic))));
        });
        input::start()?;
        let (theme, mut state) = (Theme::new(config), STATE.lock());
        if state.phase == Phase::Closed {
            (state.phase, state.mouse) = (Phase::Hidden, config.screen.mouse);
            state.asks_background = theme.must_ask_background();
        }
        Ok(Self { theme, buttons: Vec::new() })
    }

    /// Leaves the screen as it is for whoever opens it next, or calls [`restore`].
    pub(super) fn keep_open(self) {
        std::mem::forget(self);
    }

    /// An error means that the terminal was closed.
    fn area(&self) -> io::Result<Rect> {
        let (columns, rows) = size()?;
        let side = |told: u16, usual| if told == 0 { usual } else { told.min(MAX_SIDE) };
        Ok(Rect::new(0, 0, side(columns, 80), side(rows, 24)))
    }

    /// Whether it needs a draw though nothing in the picture has changed.
    pub(super) fn is_stale(&self) -> io::Result<bool> {
        let (area, state) = (self.area()?, STATE.lock());
        Ok(state.phase == Phase::Hidden || state.shown.as_ref().is_none_or(|old| old.area != area))
    }

    /// For a screen that runs without a bus. `None` if it needs a draw, or once `is_due`.
    pub(super) fn wait(&self, is_due: impl Fn() -> bool) -> Option<Input> {
        loop {
            match input::wait() {
                None if !is_due() && matches!(self.is_stale(), Ok(false)) => {}
                input => return input,
            }
        }
    }

    pub(super) fn button_at(&self, place: Position) -> Option<Button> {
        self.buttons.iter().find(|(area, _)| area.contains(place)).map(|&(_, button)| button)
    }

    /// Writes the cells that differ from those on the screen, and nothing if none does.
    pub(super) fn draw(&mut self, paint: impl FnOnce(&mut Canvas)) -> io::Result<()> {
        let mut canvas = Canvas::new(self.area()?, &self.theme);
        paint(&mut canvas);
        self.buttons = canvas.buttons;
        let shown = {
            let mut state = STATE.lock();
            if state.phase == Phase::Hidden && is_in_foreground() != Some(false) {
                state.enter()?;
            }
            state.shown.take()
        };
        // Not under the lock, which the panic hook needs.
        let bytes = difference(shown, &canvas.buffer)?;
        let mut state = STATE.lock();
        if state.phase == Phase::Showing {
            let mut output = stdout().lock();
            output.write_all(&bytes).and_then(|()| output.flush())?;
            state.shown = Some(canvas.buffer);
        }
        Ok(())
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        restore();
    }
}

fn difference(shown: Option<Buffer>, next: &Buffer) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let shown = shown.filter(|shown| shown.area == next.area);
    if shown.is_none() {
        queue!(bytes, Clear(ClearType::All))?;
    }
    let changes = shown.unwrap_or_else(|| Buffer::empty(next.area)).diff(next);
    if !changes.is_empty() {
        CrosstermBackend::new(&mut bytes).draw(changes.into_iter())?;
    }
    Ok(bytes)
}
