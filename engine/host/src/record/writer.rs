//! Adds to a record file, which another program may be adding to as well.

use std::borrow::Cow;
use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use noughts_core::encoding::without_mark;
use noughts_core::record::{GameRecord, Heading, Tournament};
use noughts_core::{Error, Recipe, Result};

use noughts_platform::files::{FileId, file_id};

use super::reader::trim;
use super::{MAX_LINE_BYTES, RecordReader, fingerprint};
use crate::{check_output, unwritable};

pub struct RecordWriter {
    path: PathBuf,
    file: File,
    /// Tells this file from another that takes its name. A pipe or a device has none.
    identity: Option<FileId>,
    /// Set once another has.
    removed: Option<Error>,
    encoding: &'static Encoding,
    /// The `id`s of the variants that the file has.
    variants: HashSet<String>,
    /// The variant that was last used.
    current: Option<Recipe>,
    current_id: String,
    /// The length of the file when we last knew it to end in a complete line.
    checked_length: u64,
}

impl RecordWriter {
    /// Creates the file, or checks that it is a record file of a version that we know and removes
    /// an incomplete last line. A file that is refused stays as it was.
    pub fn open(path: &Path) -> Result<Self> {
        check_output(path, &[])?;
        let regular = !path.metadata().is_ok_and(|file| !file.is_file());
        let file = File::options().read(regular).append(true).create(true).open(path);
        let mut writer = Self {
            path: path.to_owned(),
            file: file.map_err(|error| unwritable(path, "games", &error))?,
            identity: file_id(path).filter(|_| regular),
            removed: None,
            encoding: UTF_8,
            variants: HashSet::new(),
            current: None,
            current_id: String::new(),
            checked_length: 0,
        };
        if regular {
            let mut reader = RecordReader::open(path)?;
            // Only the whole file can tell that no newer release has added to it.
            reader.tournaments()?;
            writer.encoding = reader.input.encoding();
            writer.write("")?;
            writer.variants = reader.recipes.into_keys().collect();
        }
        Ok(writer)
    }

    /// The game is with the operating system when this returns, so it survives `kill -9`.
    pub fn append(&mut self, recipe: &Recipe, game: &mut GameRecord) -> Result<()> {
        self.write_variant(recipe)?;
        game.variant.get_or_insert_default().clone_from(&self.current_id);
        self.write(&game.to_line())
    }

    pub fn begin_tournament(&mut self, recipe: &Recipe, tournament: &Tournament) -> Result<()> {
        self.write_variant(recipe)?;
        self.write(&(Heading::Arena(tournament.clone()).to_line() + "\n"))
    }

    /// Makes it the current one, and writes its line unless the file has it.
    fn write_variant(&mut self, recipe: &Recipe) -> Result<()> {
        if self.current.as_ref() == Some(recipe) {
            return Ok(());
        }
        let id = fingerprint(recipe);
        if !self.variants.contains(&id) {
            let heading = Heading::Variant { id: id.clone(), recipe: recipe.clone() };
            self.write(&(heading.to_line() + "\n"))?;
            self.variants.insert(id.clone());
        }
        (self.current, self.current_id) = (Some(recipe.clone()), id);
        Ok(())
    }

    fn write(&mut self, lines: &str) -> Result<()> {
        self.removed.clone().map_or(Ok(()), Err)?;
        let bytes = self.encode(lines);
        if bytes.len().max(lines.len()) > MAX_LINE_BYTES {
            let why = format!("a line would be past the limit of {} MiB", MAX_LINE_BYTES >> 20);
            return Err(unwritable(&self.path, "games", &io::Error::other(why)));
        }
        // Some network file systems have no locks. One write for each line is then the only guard.
        let _ = self.file.lock();
        // One look gives both which file has the name and its length, which usually needs no repair.
        let named = self.identity.and_then(|_| self.path.metadata().ok());
        let is_ours = named.as_ref().map(FileId::of) == self.identity;
        let is_whole = is_ours && named.is_none_or(|file| file.len() == self.checked_length);
        let repaired = if is_whole { Ok(()) } else { self.finish_last_line() };
        let written = repaired.and_then(|()| self.file.write_all(&bytes));
        let _ = self.file.unlock();
        written.map_err(|error| unwritable(&self.path, "games", &error))?;
        self.checked_length += bytes.len() as u64;
        if !is_ours {
            self.removed = Some(self.rescue());
        }
        self.removed.clone().map_or(Ok(()), Err)
    }

    /// The file was deleted or replaced, so what was written is only in the open one. This copies it.
    fn rescue(&mut self) -> Error {
        let names =
            (1..).map(|number| self.path.with_added_extension(format!("recovered-{number}")));
        let copy = names.take(1000).find(|name| !name.exists()).unwrap_or_default();
        let copied = File::create_new(&copy).and_then(|mut new| {
            self.file.rewind()?;
            io::copy(&mut self.file, &mut new)
        });
        let error = Error::system("it was deleted or replaced while games were being added");
        error.at(self.path.display()).and(match copied {
            Ok(_) => format!(
                "All its games, to the last, are in {}. To go on, give that file its name again.",
                copy.display()
            ),
            Err(error) => format!(
                "No copy could be made ({error}), so only the games that it has now are kept."
            ),
        })
    }

    /// Makes the file end in a newline. Only the start of a line of JSON is ever removed.
    fn finish_last_line(&mut self) -> io::Result<()> {
        let length = self.file.seek(SeekFrom::End(0))?;
        let tail = self.unfinished_line(length)?;
        let newline = self.encode("\n");
        let half_unit = tail.len() % newline.len();
        let (text, _) = self.encoding.decode_without_bom_handling(&tail[..tail.len() - half_unit]);
        let is_incomplete = match trim(without_mark(&text)) {
            "" => text.contains('\0'),
            line => {
                line.starts_with('{')
                    && serde_json::from_str::<serde_json::Value>(line)
                        .is_err_and(|error| error.is_eof())
            }
        };
        if is_incomplete {
            self.file.set_len(length - tail.len() as u64)?;
        } else if !tail.is_empty() {
            self.file.set_len(length - half_unit as u64)?;
            self.file.write_all(&newline)?;
        }
        self.checked_length = self.file.seek(SeekFrom::End(0))?;
        Ok(())
    }

    /// `encoding_rs` reads UTF-16, but does not write it.
    fn encode<'a>(&self, text: &'a str) -> Cow<'a, [u8]> {
        if self.encoding == UTF_16LE {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else if self.encoding == UTF_16BE {
            text.encode_utf16().flat_map(u16::to_be_bytes).collect()
        } else {
            text.as_bytes().into()
        }
    }

    /// What follows the last newline.
    fn unfinished_line(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let (newline, mut window) = (self.encode("\n"), 64);
        loop {
            let (start, mut tail) = (length.saturating_sub(window) & !1, Vec::new());
            self.file.seek(SeekFrom::Start(start))?;
            (&self.file).take(length - start).read_to_end(&mut tail)?;
            match tail.chunks_exact(newline.len()).rposition(|unit| *unit == *newline) {
                Some(unit) => return Ok(tail.split_off((unit + 1) * newline.len())),
                None if start == 0 => return Ok(tail),
                None if tail.len() > MAX_LINE_BYTES => {
                    return Err(io::Error::other("its last line is too long"));
                }
                None => window *= 4,
            }
        }
    }
}
