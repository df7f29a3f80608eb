//! Learns whether the terminal's background is light, without waiting for it to say.
//!
//! The answer comes in among the keys. A terminal that does not know the question ignores it.

use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

pub(super) const QUESTION: &str = "\x1b]11;?\x1b\\";
const ANSWER: &str = "11;rgb";

static IS_LIGHT: AtomicBool = AtomicBool::new(false);

/// False until the terminal has said otherwise.
pub(super) fn is_light() -> bool {
    IS_LIGHT.load(Ordering::Relaxed)
}

/// Picks the answer, such as `ESC ] 11;rgb:ffff/ffff/dddd BEL`, out of the keys.
#[derive(Default)]
pub(super) struct Listener(Option<String>);

impl Listener {
    /// Whether this was a part of the answer, and no key.
    pub(super) fn takes(&mut self, key: KeyEvent) -> bool {
        match (self.0.take(), key.code, key.modifiers - KeyModifiers::SHIFT) {
            (_, KeyCode::Char(']'), KeyModifiers::ALT) => self.0 = Some(String::new()),
            (Some(text), KeyCode::Char('\\'), KeyModifiers::ALT)
            | (Some(text), KeyCode::Char('g'), KeyModifiers::CONTROL) => {
                IS_LIGHT.store(brightness(&text).is_some_and(|it| it > 127), Ordering::Relaxed);
            }
            (Some(text), KeyCode::Char(c), KeyModifiers::NONE)
                if text.len() < 32 && ANSWER.chars().nth(text.len()).is_none_or(|due| due == c) =>
            {
                self.0 = Some(format!("{text}{c}"));
            }
            _ => return false,
        }
        true
    }
}

/// From 0 to 255.
fn brightness(answer: &str) -> Option<u32> {
    let channels = answer.split_once(':')?.1.split('/');
    let weighted = |(digits, weight): (&str, u32)| {
        Some(u32::from_str_radix(digits.repeat(2).get(..2)?, 16).ok()? * weight)
    };
    Some(channels.zip([3, 6, 1]).map(weighted).sum::<Option<u32>>()? / 10)
}
