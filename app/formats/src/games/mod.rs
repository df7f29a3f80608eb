//! Other programs' files of games: Piskvork's `.psq`, and SGF.

mod psq;
mod referee;
mod sgf;
mod transcript;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::encoding::{self, Line, LineReader};
use noughts_core::record::GameRecord;
use noughts_core::{Error, Played, Recipe, Result, Variant};
use noughts_host::{Catalogue, has_extension, note_input, unreadable};
use walkdir::WalkDir;

use self::referee::Referee;
use self::transcript::{Damage, Transcript};

/// Room for a whole tournament of SGF on one line.
const MAX_LINE_BYTES: usize = 64 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Format {
    Psq,
    Sgf,
}

impl Format {
    fn of(path: &Path) -> Option<Self> {
        let mut formats = [("psq", Self::Psq), ("sgf", Self::Sgf)].into_iter();
        formats.find(|(extension, _)| has_extension(path, extension)).map(|(_, format)| format)
    }

    /// One game, with its last line ending. `played` are the record's moves.
    pub fn write(
        self,
        variant: &Variant,
        record: &GameRecord,
        played: &[Played],
    ) -> Result<String> {
        let transcript = Transcript::of(variant, record, played)?;
        if self == Self::Psq { Ok(psq::write(&transcript)) } else { sgf::write(&transcript) }
    }
}

/// Whether [`Importer`] is for this path. Any other is taken to be a record file.
pub fn can_import(path: &Path) -> bool {
    path.is_dir() || Format::of(path).is_some()
}

pub struct Imported {
    /// The file and the line.
    pub place: String,
    /// Games of one variant mostly share one `Arc`.
    pub recipe: Arc<Recipe>,
    pub game: GameRecord,
    pub warnings: Vec<String>,
}

/// Reads games one at a time. An error stands for a game or a file that is skipped, and more may follow.
pub struct Importer<'a> {
    referee: Referee<'a>,
    files: Box<dyn Iterator<Item = Result<PathBuf>>>,
    open: Option<(PathBuf, Transcripts)>,
    was_overruled: bool,
}

type Transcripts = Box<dyn Iterator<Item = std::result::Result<Transcript, Damage>>>;

impl<'a> Importer<'a> {
    /// `paths` are files and folders. `rules` are for the games that do not state theirs.
    pub fn new(catalogue: &'a Catalogue, paths: Vec<PathBuf>, rules: Option<Recipe>) -> Self {
        let files = Box::new(paths.into_iter().flat_map(files_under));
        Self { referee: Referee::new(catalogue, rules), files, open: None, was_overruled: false }
    }

    /// For one file's bytes.
    #[cfg(fuzzing)]
    pub fn of_bytes(catalogue: &'a Catalogue, format: Format, bytes: &[u8]) -> Self {
        let transcripts = transcripts(format, std::io::Cursor::new(bytes.to_vec()), false);
        Self { open: Some((PathBuf::new(), transcripts)), ..Self::new(catalogue, Vec::new(), None) }
    }

    fn open(&mut self, path: PathBuf) -> Result<()> {
        note_input(&path);
        let input = BufReader::new(File::open(&path).map_err(|error| unreadable(&path, &error))?);
        let format = Format::of(&path).unwrap_or(Format::Sgf);
        self.open = Some((path, transcripts(format, input, self.referee.has_rules())));
        Ok(())
    }
}

impl Iterator for Importer<'_> {
    type Item = Result<Imported>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            if let Some((path, transcripts)) = &mut self.open
                && let Some(read) = transcripts.next()
            {
                let place = |line: u64| format!("{}:{line}", path.display());
                let imported = read.and_then(|mut transcript| {
                    if !self.was_overruled && self.referee.is_overruled_by(&transcript) {
                        self.was_overruled = true;
                        let why = "`--rules` is not used for games that state their rule in `RU`, as this does";
                        transcript.warnings.push((transcript.line, why.to_owned()));
                    }
                    let (recipe, game) = self.referee.replay(&transcript)?;
                    let warning = |(line, why): &(u64, String)| format!("{}: {why}", place(*line));
                    let warnings = transcript.warnings.iter().map(warning).collect();
                    Ok(Imported { place: place(transcript.line), recipe, game, warnings })
                });
                return Some(imported.map_err(|Damage { line, error }| error.at(place(line))));
            }
            self.open = None;
            if let Err(error) = self.files.next()?.and_then(|path| self.open(path)) {
                return Some(Err(error));
            }
        }
    }
}

/// In the order of their names, without hidden ones.
fn files_under(path: PathBuf) -> impl Iterator<Item = Result<PathBuf>> {
    let walk = WalkDir::new(&path).follow_links(true).sort_by_file_name().into_iter();
    let shown = walk.filter_entry(|entry| {
        entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".")
    });
    shown.filter_map(move |entry| match entry {
        Ok(entry) => {
            // A pipe that happens to be in a folder would never end.
            let is_wanted = entry.file_type().is_file() || entry.depth() == 0 && !path.is_dir();
            (is_wanted && Format::of(entry.path()).is_some()).then(|| Ok(entry.into_path()))
        }
        Err(error) => {
            let at = error.path().unwrap_or(&path).to_owned();
            Some(Err(unreadable(&at, &error.into())))
        }
    })
}

fn transcripts(format: Format, input: impl BufRead + 'static, has_rules: bool) -> Transcripts {
    let (mut reader, mut line) = (LineReader::new(input, MAX_LINE_BYTES), 0);
    let mut has_failed = false;
    let lines = std::iter::from_fn(move || {
        line += 1;
        let why = match reader.read() {
            _ if has_failed => return None,
            Ok(Line::End) => return None,
            Ok(Line::Text(text)) => match encoding::check_no_zeros(&text) {
                Err(why) if line == 1 => Error::bad_input(why),
                _ => return Some(Ok((line, text))),
            },
            Ok(Line::TooLong(_)) => Error::bad_input(format!(
                "the line is past the limit of {} MiB",
                MAX_LINE_BYTES >> 20
            )),
            Err(error) => Error::io(&error, "it cannot be read"),
        };
        has_failed = true;
        Some(Err(Damage { line, error: why }))
    });
    match format {
        Format::Psq => Box::new(std::iter::once_with(|| psq::read(lines))),
        Format::Sgf => Box::new(sgf::read(lines, has_rules)),
    }
}
