//! Streams the games of a record file.

use std::collections::HashMap;
use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::encoding::{self, LineReader};
use noughts_core::record::{GameRecord, HEADING_START, Heading, Line, Tournament};
use noughts_core::{Error, Recipe, Result};

use super::MAX_LINE_BYTES;
use crate::files::unreadable;

/// A file with this many lines and no record among them is not a record file.
const MAX_UNKNOWN_LINES: u64 = 100;

#[derive(Clone)]
pub struct RecordedGame {
    /// From 1.
    pub line: u64,
    /// For `Catalogue::rebuild`. Games of one variant share one `Arc`.
    pub recipe: Arc<Recipe>,
    pub game: GameRecord,
}

#[derive(Clone)]
pub enum Entry {
    Game(RecordedGame),
    /// A game that was copied without its variant's line. It can be counted, but not replayed.
    WithoutVariant(GameRecord),
    Tournament(Box<Tournament>),
}

/// As an iterator it gives the games, in order. Stop at its first error.
pub struct RecordReader {
    path: PathBuf,
    pub(super) input: LineReader<BufReader<File>>,
    line: u64,
    pub(super) recipes: HashMap<String, Arc<Recipe>>,
    latest_recipe: Option<Arc<Recipe>>,
    /// Whether any line was part of a record, even an incomplete one.
    recognised: bool,
    unknown_lines: u64,
    /// The number of the first line that is not valid JSON, and how many there are.
    damaged: Option<(u64, u64)>,
    /// The number of the first line that is not valid text.
    misencoded: Option<u64>,
}

impl RecordReader {
    pub fn open(path: &Path) -> Result<Self> {
        let file = File::open(path).map_err(|error| unreadable(path, &error))?;
        Ok(Self {
            path: path.to_owned(),
            input: LineReader::new(BufReader::with_capacity(64 << 10, file), MAX_LINE_BYTES),
            line: 0,
            recipes: HashMap::new(),
            latest_recipe: None,
            recognised: false,
            unknown_lines: 0,
            damaged: None,
            misencoded: None,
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

    /// A warning about the lines so far that were skipped, or that are not valid text.
    pub fn damage(&self) -> Option<String> {
        let (path, encoding) = (self.path.display(), self.input.encoding().name());
        let skipped = self.damaged.map(|(first, count)| {
            let more = if count > 1 { format!(", and {} more", count - 1) } else { String::new() };
            format!("{path}:{first}: skipped a line that is not valid JSON{more}")
        });
        let misencoded = self.misencoded.map(|line| {
            format!("{path}:{line}: this is not {encoding} text, so names may be wrong; save the file as UTF-8")
        });
        skipped.into_iter().chain(misencoded).reduce(|first, second| first + "\n" + &second)
    }

    /// Reads to the end, quickly, since it does not parse games.
    pub fn tournaments(&mut self) -> Result<Vec<Tournament>> {
        let mut runs = Vec::new();
        while let Some(line) = self.next_line(true)? {
            if let Line::Heading(Heading::Arena(run)) = line {
                runs.push(run);
            }
        }
        Ok(runs)
    }

    fn next_line(&mut self, headings_only: bool) -> Result<Option<Line>> {
        let read = self.input.read().map_err(|error| unreadable(&self.path, &error))?;
        let at_end = matches!(read, encoding::Line::End);
        if !self.recognised && self.unknown_lines > if at_end { 0 } else { MAX_UNKNOWN_LINES } {
            let why =
                "it is not a record file, as `play --record` and `arena --out` write; name another";
            return Err(Error::bad_input(why).at(self.path.display()));
        } else if at_end {
            return Ok(None);
        }
        self.line += 1;
        let encoding::Line::Text(text) = read else {
            let why =
                format!("the line is past the limit of {} MiB for a record", MAX_LINE_BYTES >> 20);
            return Err(self.here(Error::bad_input(why)));
        };
        let text = trim(&text);
        if self.line == 1 {
            encoding::check_no_zeros(text).map_err(|why| self.here(Error::bad_input(why)))?;
        }
        if text.is_empty() || headings_only && self.recognised && !text.contains("\"noughts\"") {
            return Ok(Some(Line::Unknown));
        }
        let line = Line::parse(text).map_err(|error| self.here(error))?;
        self.recognised |= matches!(line, Line::Game(_) | Line::Heading(_))
            || text.starts_with(HEADING_START)
            || HEADING_START.starts_with(text) && self.line == 1 && !self.input.line_was_complete();
        self.unknown_lines += 1;
        if !matches!(line, Line::Damaged) && self.input.is_invalid(text) {
            self.misencoded.get_or_insert(self.line);
        }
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
            return Ok(Entry::WithoutVariant(game));
        };
        if recipe.seats != game.players.len() {
            let why = format!(
                "this game has {} players and its variant {}; fix it or remove it",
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

/// A crash of the machine can leave zeros at the end of a file.
pub(super) fn trim(line: &str) -> &str {
    line.trim_matches(|c: char| c.is_whitespace() || c == '\0')
}

impl Iterator for RecordReader {
    type Item = Result<RecordedGame>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            match self.next_entry().transpose()? {
                Ok(Entry::Game(game)) => return Some(Ok(game)),
                Ok(Entry::WithoutVariant(_)) => {
                    let why = format!(
                        "no line before this game gives its variant; when you copy games, also copy the lines that begin `{HEADING_START}`"
                    );
                    // The variant's line may be there, but damaged.
                    let error = self.here(Error::bad_input(why));
                    return Some(Err(self.damage().into_iter().fold(error, Error::and)));
                }
                Ok(Entry::Tournament(_)) => {}
                Err(error) => return Some(Err(error)),
            }
        }
    }
}
