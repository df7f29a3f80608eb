//! Cuts an SGF file into the main lines of its games.
//!
//! The parser wants a whole text, names no line, and fails as a whole. Given one main line at a
//! time, it needs little memory, and a damaged game costs no other.

use noughts_core::text::quoted;

use crate::games::transcript::{Numbered, Read, damage};

/// Far more than the moves of the largest board. The parser's tree is as deep as this.
const MAX_NODES: usize = 5000;
const MAX_BYTES: usize = 4 << 20;

/// A game without its variations.
#[derive(Default)]
pub(super) struct MainLine {
    pub(super) text: String,
    /// Where each node begins.
    pub(super) lines: Vec<u64>,
}

#[derive(Default)]
struct OpenGame {
    first_line: u64,
    main: MainLine,
    depth: usize,
    /// The first `)` ends the main line.
    is_past_main: bool,
    in_value: bool,
    is_escaped: bool,
    /// The name of a property, until its value begins.
    name: String,
    /// The first thing that is wrong with it.
    damage: Option<(u64, String)>,
}

pub(super) struct MainLines<I> {
    input: I,
    line: u64,
    text: String,
    used: usize,
    open: Option<OpenGame>,
    /// Text between games is reported once for each stretch, and so is a file with nothing in it.
    is_in_stray_text: bool,
    has_yielded: bool,
}

impl<I: Iterator<Item = Numbered>> MainLines<I> {
    pub(super) fn new(input: I) -> Self {
        let (line, text, used, open, is_in_stray_text, has_yielded) = Default::default();
        Self { input, line, text, used, open, is_in_stray_text, has_yielded }
    }

    fn find(&mut self) -> Option<Read<MainLine>> {
        loop {
            while let Some(c) = self.text[self.used..].chars().next() {
                self.used += c.len_utf8();
                if let Some(game) = &mut self.open {
                    game.add(c, self.line);
                    if let Some(game) = self.open.take_if(|game| game.depth == 0) {
                        return Some(game.finish());
                    }
                } else if c == '('
                    && self.text[self.used..].trim_start().chars().next().is_none_or(|c| c == ';')
                {
                    self.is_in_stray_text = false;
                    self.open =
                        Some(OpenGame { first_line: self.line, depth: 1, ..OpenGame::default() });
                } else if !is_blank(c) && !std::mem::replace(&mut self.is_in_stray_text, true) {
                    let text = quoted(self.text[self.used - c.len_utf8()..].trim());
                    return Some(damage(
                        self.line,
                        format!("{text} is not part of a game, which begins with `(;`"),
                    ));
                }
            }
            let (line, text) = match self.input.next() {
                Some(Ok(next)) => next,
                Some(Err(damage)) => return Some(Err(damage)),
                None => return self.open.take().map(OpenGame::finish),
            };
            let is_new_game = starts_game(&text);
            (self.line, self.text, self.used) = (line, text + "\n", 0);
            if let Some(game) = self.open.take_if(|_| is_new_game) {
                return Some(game.finish());
            }
        }
    }
}

impl<I: Iterator<Item = Numbered>> Iterator for MainLines<I> {
    type Item = Read<MainLine>;

    fn next(&mut self) -> Option<Self::Item> {
        let (found, is_first) = (self.find(), !std::mem::replace(&mut self.has_yielded, true));
        found.or_else(|| is_first.then(|| damage(1, "it has no game; one begins with `(;`")))
    }
}

fn is_blank(c: char) -> bool {
    c.is_whitespace() || ['\u{feff}', '\x1a'].contains(&c)
}

/// Only a game's first node has `GM`, so this shows where one that was cut short ends.
fn starts_game(line: &str) -> bool {
    let root = line.trim_start().strip_prefix("(;").and_then(|rest| rest.split(';').next());
    root.is_some_and(|root| root.to_uppercase().contains("GM[4]"))
}

impl OpenGame {
    fn add(&mut self, c: char, line: u64) {
        if self.in_value {
            self.in_value = c != ']' || self.is_escaped;
            self.is_escaped = c == '\\' && !self.is_escaped;
            return self.keep(c);
        }
        let name = if c.is_ascii_alphabetic() || is_blank(c) {
            String::new()
        } else {
            std::mem::take(&mut self.name)
        };
        if !name.is_empty() && c != '[' {
            self.refuse(line, format!("{} has no value in `[` and `]`", quoted(&name)));
        }
        match c {
            '(' => self.depth += 1,
            ')' => (self.depth, self.is_past_main) = (self.depth - 1, true),
            ';' => {
                self.keep(c);
                self.main
                    .lines
                    .extend((!self.is_past_main && self.damage.is_none()).then_some(line));
            }
            '[' => {
                // The small letters of `AddBlack` mean nothing, but `ab` can only be `AB`.
                let is_small = !name.contains(char::is_uppercase);
                name.chars()
                    .for_each(|c| self.keep(if is_small { c.to_ascii_uppercase() } else { c }));
                self.keep(c);
                self.in_value = true;
            }
            _ if c.is_ascii_alphabetic() => self.name.push(c),
            _ if is_blank(c) => {}
            _ => self.refuse(
                line,
                format!(
                    "{} is outside `[` and `]`; in a name or a comment, write `]` as `\\]`",
                    quoted(&c.to_string())
                ),
            ),
        }
        if self.main.lines.len() > MAX_NODES {
            self.refuse(line, format!("the game is past the limit of {MAX_NODES} nodes"));
        }
    }

    fn keep(&mut self, c: char) {
        if self.main.text.len() > MAX_BYTES && self.damage.is_none() {
            self.refuse(
                self.first_line,
                format!("the game is past the limit of {} MiB", MAX_BYTES >> 20),
            );
        } else if !self.is_past_main && self.damage.is_none() {
            self.main.text.push(c);
        }
    }

    fn refuse(&mut self, line: u64, why: String) {
        self.damage.get_or_insert((line, why));
    }

    fn finish(self) -> Read<MainLine> {
        let missing = if self.in_value { "a `]`" } else { "its last `)`" };
        match self.damage {
            _ if self.depth > 0 && self.damage.is_none() => {
                damage(self.first_line, format!("this game is cut short: it lacks {missing}"))
            }
            Some((line, why)) => damage(line, why),
            None if self.main.lines.is_empty() => {
                damage(self.first_line, "this game has no node; it must begin with `(;`")
            }
            None => Ok(MainLine { text: format!("({})", self.main.text), ..self.main }),
        }
    }
}
