//! Finds out whether the terminal's background is light, without waiting for its reply.
//!
//! The reply arrives among the keys, perhaps in pieces, or never. The libraries that ask this
//! question block until the reply comes, and drop the keys that were typed before it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub(super) const QUERY: &str = "\x1b]11;?\x1b\\";
/// A reply is this, a colour such as `rgb:ffff/ffff/dddd`, and one of [`REPLY_ENDS`].
const REPLY_START: &str = "\x1b]11;";
const REPLY_ENDS: [&str; 2] = ["\x07", "\x1b\\"];
/// A reply is likely only for this long after the first screen.
const REPLY_TIME: Duration = Duration::from_secs(3);

static IS_LIGHT: AtomicBool = AtomicBool::new(false);

/// False until the terminal has said otherwise.
pub(super) fn is_light() -> bool {
    IS_LIGHT.load(Ordering::Relaxed)
}

/// Removes the reply from the keys.
#[derive(Default)]
pub(super) struct ReplyFilter {
    /// What may be the start of a reply, and those of its keys that were not passed on.
    text: String,
    held: Vec<KeyEvent>,
    started: Option<Instant>,
    has_reply: bool,
}

impl ReplyFilter {
    /// Returns the keys that are now known not to be part of a reply.
    pub(super) fn push(&mut self, key: KeyEvent) -> Vec<KeyEvent> {
        let text = self.text.clone() + &bytes_of(key);
        let body = text.strip_prefix(REPLY_START);
        let colour = REPLY_ENDS.iter().find_map(|end| body?.strip_suffix(end));
        if let Some(colour) = colour {
            let colour = xterm_color::Color::parse(colour.as_bytes());
            IS_LIGHT
                .store(colour.is_ok_and(|it| it.perceived_lightness() > 0.5), Ordering::Relaxed);
            *self = Self { has_reply: true, ..Self::default() };
        } else if body.map_or(REPLY_START.starts_with(&text), may_begin_colour) {
            self.text = text;
            self.held.push(key);
        } else if self.text.is_empty() {
            return vec![key];
        } else {
            let mut keys = std::mem::take(&mut self.held);
            if std::mem::take(&mut self.text).starts_with(REPLY_START) {
                keys.clear();
            }
            keys.extend(self.push(key));
            return keys;
        }
        Vec::new()
    }

    /// How long to wait for more input before [`ReplyFilter::release`].
    pub(super) fn timeout(&mut self) -> Duration {
        let since_start = self.started.get_or_insert_with(Instant::now).elapsed();
        let is_expected = !self.has_reply && since_start < REPLY_TIME;
        Duration::from_millis(if self.held.is_empty() || is_expected { 200 } else { 10 })
    }

    /// Esc or Alt-] with nothing after it is a key. If the rest of a reply does come, it is removed.
    pub(super) fn release(&mut self) -> Vec<KeyEvent> {
        let keys = std::mem::take(&mut self.held);
        if self.text.len() <= "\x1b]".len() { keys } else { Vec::new() }
    }
}

fn may_begin_colour(text: &str) -> bool {
    let text = text.strip_suffix('\x1b').unwrap_or(text);
    text.len() < 32 && text.chars().all(|c| c.is_ascii_hexdigit() || "rg:/#".contains(c))
}

/// What the terminal sent for a key, or NUL for a key that no reply has.
fn bytes_of(key: KeyEvent) -> String {
    match (key.code, key.modifiers - KeyModifiers::SHIFT) {
        (KeyCode::Esc, KeyModifiers::NONE) => "\x1b".to_owned(),
        (KeyCode::Char('g'), KeyModifiers::CONTROL) => "\x07".to_owned(),
        (KeyCode::Char(c), KeyModifiers::ALT) => format!("\x1b{c}"),
        (KeyCode::Char(c), KeyModifiers::NONE) => c.to_string(),
        _ => "\0".to_owned(),
    }
}
