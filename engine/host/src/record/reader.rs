//! Streams the games of a record file.

use std::collections::HashMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::encoding::Encoding;
use noughts_core::record::{GameRecord, HEADING_START, Heading, Line, Tournament};
use noughts_core::{Error, Recipe, Result};

use super::MAX_LINE_BYTES;
use super::lines::{read_line, trim};
use crate::files::unreadable;

/// A file with this many lines and none of ours is something else.
const MAX_STRANGE_LINES: u64 = 100;

pub struct RecordedGame {
    /// From 1.
    pub line: u64,
    /// For `Catalogue::rebuild`. Games of one variant share one `Arc`.
    pub recipe: Arc<Recipe>,
    pub game: GameRecord,
}

pub enum Entry {
    Game(RecordedGame),
    /// A game that was copied without its variant's line. It can be counted, but not replayed.
    Stray(GameRecord),
    Tournament(Box<Tournament>),
}

/// As an iterator it gives the games, in order. Stop at its first error.
pub struct RecordReader {
    path: PathBuf,
    input: BufReader<File>,
    pub(super) encoding: Encoding,
    bytes: Vec<u8>,
    line: u64,
    pub(super) recipes: HashMap<String, Arc<Recipe>>,
    latest_recipe: Option<Arc<Recipe>>,
    /// Whether any line was ours, if only a torn one.
    recognised: bool,
    strange_lines: u64,
    /// The first, and how many.
    damaged: Option<(u64, u64)>,
}

impl RecordReader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        let mut input = BufReader::with_capacity(64 << 10, file);
        let encoding = Encoding::of(input.fill_buf().map_err(|error| unreadable(path, &error))?);
        Ok(Self {
            path: path.to_owned(),
            input,
            encoding,
            bytes: Vec::new(),
            line: 0,
            recipes: HashMap::new(),
            latest_recipe: None,
            recognised: false,
            strange_lines: 0,
            damaged: None,
        })
    }

    pub fn next_entry(&mut self) -> Result<Option<Entry>> {
        while let Some(line) = self.next_line(false)? {
            match line {
                Line::Game(game) => return self.with_recipe(game).map(Some),
                Line::Heading(Heading::Arena(tournament)) => {
                    return Ok(Some(Entry::Tournament(Box::new(tournament))));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// A warning about the lines so far that were passed over because they are not whole.
    pub fn damage(&self) -> Option<String> {
        let (first, count) = self.damaged?;
        let more =
            if count > 1 { format!(", and {} more like it", count - 1) } else { String::new() };
        Some(format!(
            "{}:{first}: passed over a line that is not whole JSON{more}",
            self.path.display()
        ))
    }

    /// Reads to the end, quickly, since it does not look into games.
    pub fn tournaments(&mut self) -> Result<Vec<Tournament>> {
        let mut runs = Vec::new();
        while let Some(line) = self.next_line(true)? {
            if let Line::Heading(Heading::Arena(run)) = line {
                runs.push(run);
            }
        }
        Ok(runs)
    }

    fn next_line(&mut self, skimming: bool) -> Result<Option<Line>> {
        let read = read_line(self.encoding, &mut self.input, &mut self.bytes, MAX_LINE_BYTES);
        read.map_err(|error| unreadable(&self.path, &error))?;
        let at_end = self.bytes.is_empty();
        if !self.recognised && self.strange_lines > if at_end { 0 } else { MAX_STRANGE_LINES } {
            let why =
                "it is not a record file, as `play --record` and `arena --out` write; name another";
            return Err(Error::bad_input(why).at(self.path.display()));
        } else if at_end {
            return Ok(None);
        }
        self.line += 1;
        if self.bytes.len() > MAX_LINE_BYTES {
            let why =
                format!("the line is past the limit of {} MiB for a record", MAX_LINE_BYTES >> 20);
            return Err(self.here(Error::bad_input(why)));
        }
        let text = self.encoding.decode_lossily(&self.bytes);
        let text = trim(&text);
        if text.is_empty() || skimming && self.recognised && !text.contains("\"noughts\"") {
            return Ok(Some(Line::Unknown));
        }
        if text.contains("}\r") {
            let why = "its lines end in a carriage return alone; save it with LF or CRLF endings";
            return Err(self.here(Error::bad_input(why)));
        }
        let line = Line::parse(text).map_err(|error| self.here(error))?;
        self.recognised |= matches!(line, Line::Game(_) | Line::Heading(_))
            || text.starts_with(HEADING_START)
            || HEADING_START.starts_with(text) && self.line == 1 && !self.bytes.contains(&b'\n');
        self.strange_lines += 1;
        match &line {
            Line::Heading(Heading::Variant { id, recipe }) => {
                let known = self.recipes.entry(id.clone()).or_insert_with(|| recipe.clone().into());
                self.latest_recipe = Some(Arc::clone(known));
            }
            Line::Damaged => self.damaged.get_or_insert((self.line, 0)).1 += 1,
            _ => {}
        }
        Ok(Some(line))
    }

    fn with_recipe(&self, game: GameRecord) -> Result<Entry> {
        let named = game.variant.as_ref().map(|id| self.recipes.get(id));
        let Some(recipe) = named.unwrap_or(self.latest_recipe.as_ref()).cloned() else {
            return Ok(Entry::Stray(game));
        };
        if recipe.seats != game.players.len() {
            let why = format!(
                "this game has {} players and its variant {}; mend it or remove it",
                game.players.len(),
                recipe.seats
            );
            return Err(self.here(Error::bad_input(why)));
        }
        Ok(Entry::Game(RecordedGame { line: self.line, recipe, game }))
    }

    fn here(&self, error: Error) -> Error {
        error.at(format!("{}:{}", self.path.display(), self.line))
    }
}

impl Iterator for RecordReader {
    type Item = Result<RecordedGame>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.next_entry().transpose()? {
                Ok(Entry::Game(game)) => return Some(Ok(game)),
                Ok(Entry::Stray(_)) => {
                    let why = format!(
                        "no line before this game gives its variant; when you copy games, also copy the lines that begin `{HEADING_START}`"
                    );
                    return Some(Err(self.here(Error::bad_input(why))));
                }
                Ok(Entry::Tournament(_)) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
