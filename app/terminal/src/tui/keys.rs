//! Which key does what.

use std::collections::BTreeMap;
use std::fmt;

use crossterm::event::{KeyCode, KeyModifiers};
use noughts_core::text::quoted;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Action {
    Left,
    Right,
    Up,
    Down,
    BoardLeft,
    BoardRight,
    BoardUp,
    BoardDown,
    Play,
    Undo,
    Hint,
    Analysis,
    Threats,
    Lines,
    Resign,
    NewGame,
    Messages,
    Help,
    Quit,
    Draw,
    Claim,
    Redo,
    Review,
    PlayOn,
    Menu,
}

impl Action {
    /// Its name in the settings, as words.
    pub(super) fn label(self) -> String {
        serde_json::json!(self).as_str().unwrap_or_default().replace('_', " ")
    }

    pub(super) fn step(self) -> Option<Step> {
        let (across, down, whole_board) = match self {
            Self::Left => (-1, 0, false),
            Self::Right => (1, 0, false),
            Self::Up => (0, -1, false),
            Self::Down => (0, 1, false),
            Self::BoardLeft => (-1, 0, true),
            Self::BoardRight => (1, 0, true),
            Self::BoardUp => (0, -1, true),
            Self::BoardDown => (0, 1, true),
            _ => return None,
        };
        Some(Step { across, down, whole_board })
    }
}

#[derive(Clone, Copy)]
pub(super) struct Step {
    pub across: isize,
    pub down: isize,
    pub whole_board: bool,
}

/// A key with its modifiers. Shift is part of a character, never a modifier of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Key {
    pub code: KeyCode,
    modifiers: KeyModifiers,
}

const NAMED: [(&str, KeyCode); 14] = [
    ("Left", KeyCode::Left),
    ("Right", KeyCode::Right),
    ("Up", KeyCode::Up),
    ("Down", KeyCode::Down),
    ("Enter", KeyCode::Enter),
    ("Space", KeyCode::Char(' ')),
    ("Tab", KeyCode::Tab),
    ("Esc", KeyCode::Esc),
    ("Backspace", KeyCode::Backspace),
    ("Delete", KeyCode::Delete),
    ("Home", KeyCode::Home),
    ("End", KeyCode::End),
    ("PageUp", KeyCode::PageUp),
    ("PageDown", KeyCode::PageDown),
];
const MODIFIERS: [(&str, KeyModifiers); 3] =
    [("Ctrl", KeyModifiers::CONTROL), ("Alt", KeyModifiers::ALT), ("Shift", KeyModifiers::SHIFT)];

impl Key {
    pub(super) const INTERRUPT: Self = Self::control('c');
    pub(super) const SUSPEND: Self = Self::control('z');
    pub(super) const REPAINT: Self = Self::control('l');

    const fn control(letter: char) -> Self {
        Self { code: KeyCode::Char(letter), modifiers: KeyModifiers::CONTROL }
    }

    pub(super) fn typing(c: char) -> Self {
        Self { code: KeyCode::Char(c), modifiers: KeyModifiers::NONE }
    }

    pub(super) fn new(code: KeyCode, modifiers: KeyModifiers) -> Self {
        use {KeyCode::Char, KeyModifiers as Held};
        let unshifted = modifiers - Held::SHIFT;
        let (code, modifiers) = match code {
            // A line feed, which a script sends for Enter.
            Char('j') if modifiers == Held::CONTROL => (KeyCode::Enter, Held::NONE),
            Char('h') if modifiers == Held::CONTROL => (KeyCode::Backspace, Held::NONE),
            Char(c) if modifiers.contains(Held::CONTROL) => {
                (Char(c.to_ascii_lowercase()), unshifted)
            }
            Char(c) if modifiers.contains(Held::SHIFT) => (Char(c.to_ascii_uppercase()), unshifted),
            KeyCode::BackTab => (KeyCode::Tab, Held::SHIFT),
            _ => (code, modifiers),
        };
        Self { code, modifiers }
    }

    /// The character that it types.
    pub(super) fn character(self) -> Option<char> {
        self.code.as_char().filter(|c| self.modifiers.is_empty() && !c.is_control())
    }

    fn parse(text: &str) -> Result<Self, String> {
        let (mut rest, mut modifiers) = (text, KeyModifiers::NONE);
        while let Some((prefix, after)) = rest.split_once(['-', '+'])
            && let Some((_, modifier)) =
                MODIFIERS.iter().find(|(name, _)| name.eq_ignore_ascii_case(prefix))
        {
            (rest, modifiers) = (after, modifiers | *modifier);
        }
        let named = NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(rest));
        let function = rest.strip_prefix(['f', 'F']).and_then(|number| number.parse().ok());
        let code = match (named, function, rest.parse::<char>()) {
            (Some(&(_, code)), ..) => code,
            (_, Some(number @ 1..=12), _) => KeyCode::F(number),
            (.., Ok(c)) if !c.is_control() => KeyCode::Char(c),
            _ => {
                let names = NAMED.map(|(name, _)| name).join(", ");
                return Err(format!(
                    "{} is not a key; use one character, F1 to F12 or one of {names}, \
                     after any of Ctrl-, Alt- and Shift-",
                    quoted(text)
                ));
            }
        };
        match Self::new(code, modifiers) {
            Self::INTERRUPT | Self::SUSPEND | Self::REPAINT => {
                Err(format!("{} is reserved for the terminal; choose another key", quoted(text)))
            }
            key => Ok(key),
        }
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (name, _) in MODIFIERS.iter().filter(|(_, held)| self.modifiers.contains(*held)) {
            write!(f, "{name}-")?;
        }
        match NAMED.iter().find(|(_, code)| *code == self.code) {
            Some((name, _)) => f.write_str(name),
            None => self.code.fmt(f),
        }
    }
}

/// `[keys]` in the settings: for each action, its keys with spaces between them.
#[derive(Deserialize)]
#[serde(try_from = "BTreeMap<Action, String>")]
pub struct Keys(Vec<(Key, Action)>);

impl TryFrom<BTreeMap<Action, String>> for Keys {
    type Error = String;

    fn try_from(table: BTreeMap<Action, String>) -> Result<Self, String> {
        let mut keys = Self(Vec::new());
        for (action, names) in table {
            for name in names.split_whitespace() {
                let key = Key::parse(name)?;
                if let Some(other) = keys.action(key).filter(|&other| other != action) {
                    // Settings from before these actions may have given their keys to others.
                    if action > Action::Quit {
                        continue;
                    }
                    let (name, one, other) = (quoted(name), action.label(), other.label());
                    return Err(format!("{name} is a key of both {other} and {one}; change one"));
                }
                keys.0.push((key, action));
            }
        }
        Ok(keys)
    }
}

impl Keys {
    pub(super) fn action(&self, key: Key) -> Option<Action> {
        self.0.iter().find(|(bound, _)| *bound == key).map(|&(_, action)| action)
    }

    /// The rows by which a key moves down a list, where a page has `page` rows.
    pub(super) fn scroll(&self, key: Key, page: isize) -> Option<isize> {
        match key.code {
            KeyCode::Home => Some(isize::MIN),
            KeyCode::End => Some(isize::MAX),
            KeyCode::PageUp => Some(-page),
            KeyCode::PageDown => Some(page),
            _ => Some(self.action(key)?.step()?.down),
        }
    }

    pub(super) fn names(&self, action: Action) -> impl Iterator<Item = String> {
        self.0.iter().filter(move |(_, bound)| *bound == action).map(|(key, _)| key.to_string())
    }

    /// The first key of an action, or nothing.
    pub(super) fn name(&self, action: Action) -> String {
        self.names(action).next().unwrap_or_default()
    }
}
