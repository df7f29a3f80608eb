//! The file `NAME.memory`: a header, and then a heading and the entries for each set of rules.
//! `docs/learning.md` describes the format.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use noughts_core::{Error, Result, Variant, encoding};
use noughts_lua::Memory;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::lock::hidden_beside;
use crate::files::unreadable;

const VERSION: u64 = 1;
/// Room for the header, and for a heading's count of games to grow.
const SPARE_BYTES: usize = 256;

/// All that decides what keys and moves mean, and how games end.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct RulesId {
    pub rules: String,
    /// Each as JSON text, which compares exactly.
    pub options: BTreeMap<String, String>,
    pub seats: usize,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub max_moves: Option<usize>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Heading {
    /// Only for people.
    pub variant: String,
    /// How many the bot has learnt from.
    pub games: u64,
    #[serde(flatten)]
    pub id: RulesId,
}

pub(super) struct Section {
    pub heading: Heading,
    pub entries: String,
}

pub(super) struct MemoryFile {
    pub path: PathBuf,
    pub sections: Vec<Section>,
}

/// SHA-256 of the parts, each with a newline after it.
pub(super) fn checksum<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let add = |sum: Sha256, part| sum.chain_update(part).chain_update("\n");
    let sum = parts.into_iter().fold(Sha256::new(), add).finalize();
    sum.iter().map(|byte| format!("{byte:02x}")).collect()
}

impl MemoryFile {
    /// `None` if there is no file.
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let Some(text) = read_text(path)? else { return Ok(None) };
        let mut lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
        let header: Option<Value> = lines.next().and_then(|line| serde_json::from_str(line).ok());
        let Some(header) = header.filter(|header| header["noughts"] == "memory") else {
            return Err(damaged(path, "it does not begin as a memory does"));
        };
        if let Some(version) = header["version"].as_u64().filter(|&version| version > VERSION) {
            let why = format!("its version is {version}, which needs a newer release of noughts");
            return Err(Error::bad_input(why).at(path.display()));
        } else if header["version"] != VERSION || header["sha256"] != checksum(lines.clone()) {
            return Err(damaged(path, "it does not match its checksum"));
        }
        let mut sections = Vec::<Section>::new();
        for line in lines {
            match sections.last_mut() {
                Some(section) if !line.starts_with('{') => section.entries.extend([line, "\n"]),
                _ => {
                    let wrong = |error| damaged(path, format_args!("a heading is wrong: {error}"));
                    let heading = serde_json::from_str(line).map_err(wrong)?;
                    sections.push(Section { heading, entries: String::new() });
                }
            }
        }
        Ok(Some(Self { path: path.to_owned(), sections }))
    }

    pub fn section(&self, id: &RulesId) -> Option<&Section> {
        self.sections.iter().find(|section| section.heading.id == *id)
    }

    pub fn parse(&self, section: &Section, variant: &Variant) -> Result<Memory> {
        let memory = Memory::parse(&section.entries).map_err(|number| {
            let line = section.entries.lines().nth(number).unwrap_or_default();
            damaged(&self.path, format_args!("{} is no entry", noughts_core::text::quoted(line)))
        })?;
        match super::unknown_move(&memory, variant)? {
            Some(mv) => Err(damaged(&self.path, format_args!("these rules have no move `m{mv}`"))),
            None => Ok(memory),
        }
    }

    /// The bytes that are left for entries.
    pub fn room(&self) -> usize {
        let size = |it: &Section| json!(it.heading).to_string().len() + 1 + it.entries.len();
        Memory::MAX_BYTES
            .saturating_sub(SPARE_BYTES + self.sections.iter().map(size).sum::<usize>())
    }

    /// After a crash or an error, the file is either the old one or the new one. The caller holds
    /// the lock, so the temporary name is its own.
    pub fn write(&self) -> Result<()> {
        let headings: Vec<_> =
            self.sections.iter().map(|it| json!(it.heading).to_string()).collect();
        let pairs = headings.iter().zip(&self.sections);
        let parts = pairs.flat_map(|(heading, section)| [heading, section.entries.trim_end()]);
        let parts = parts.filter(|part| !part.is_empty());
        let header =
            json!({"noughts": "memory", "version": VERSION, "sha256": checksum(parts.clone())})
                .to_string();
        let temporary = hidden_beside(&self.path, "new");
        let replace = || {
            let _ = fs::remove_file(&temporary);
            let mut file = File::create_new(&temporary)?;
            self.path.metadata().map_or(Ok(()), |old| file.set_permissions(old.permissions()))?;
            writeln!(file, "{header}")?;
            parts.clone().try_for_each(|part| writeln!(file, "{part}"))?;
            file.sync_all()?;
            fs::rename(&temporary, &self.path)
        };
        replace().map_err(|error: io::Error| {
            let _ = fs::remove_file(&temporary);
            let why = format!("it cannot be written: {error}; it is as it was when last saved");
            Error::system(why).at(self.path.display())
        })
    }
}

fn read_text(path: &Path) -> Result<Option<String>> {
    let refuse = |why: &str| Err(Error::bad_input(why).at(path.display()));
    let too_long = format!("it is past the limit of {} MiB for a memory", Memory::MAX_BYTES >> 20);
    match path.symlink_metadata() {
        // A folder that cannot be searched must not stop a bot that has never learnt.
        Err(_) => return Ok(None),
        Ok(file) if file.is_symlink() => {
            return refuse(
                "it is a link, which could lead to someone else's memory; put a copy here",
            );
        }
        Ok(file) if !file.is_file() => return refuse("it is not a file; move it away"),
        Ok(file) if file.len() > Memory::MAX_BYTES as u64 => return refuse(&too_long),
        Ok(_) => {}
    }
    let mut bytes = Vec::new();
    let read = |file: File| file.take(Memory::MAX_BYTES as u64).read_to_end(&mut bytes);
    File::open(path).and_then(read).map_err(|error| unreadable(path, &error))?;
    encoding::decode(&bytes).map(Some).map_err(|_| damaged(path, "it is not text"))
}

fn damaged(path: &Path, why: impl std::fmt::Display) -> Error {
    let advice = "Restore it from a copy, or delete it and the bot starts afresh.";
    Error::bad_input(format!("this memory is damaged: {why}")).at(path.display()).and(advice)
}
