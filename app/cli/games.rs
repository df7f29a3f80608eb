//! Where `replay`, `review`, `report` and `export` get games: a record file, other programs' files, or the database.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::record::GameRecord;
use noughts_core::{Conclusion, Error, ErrorKind, Played, Reason, Recipe, Result, Variant};
use noughts_formats::games::{Imported, Importer, can_import};
use noughts_host::Catalogue;
use noughts_host::record::RecordReader;
use noughts_profiles::{Progress, Store};
use noughts_sdk::{Position, Seats};

use crate::commands::profiles::open_store;
use crate::output;

#[derive(clap::Args)]
pub struct RulesFlag {
    /// The variant of .psq and SGF games that do not state theirs, such as renju
    #[arg(long, value_name = "VARIANT")]
    rules: Option<String>,
}

#[derive(clap::Args)]
pub struct GameArgs {
    /// A record file, a .psq or SGF file, or a folder of those two kinds [default: your last game]
    pub file: Option<PathBuf>,

    /// Which of the file's games, from 1; with no file, a number from `noughts games` [default: the last]
    #[arg(long, value_name = "N", value_parser = crate::flags::count)]
    pub game: Option<u64>,

    #[command(flatten)]
    rules: RulesFlag,
}

pub struct Found {
    /// For errors.
    pub place: String,
    pub recipe: Arc<Recipe>,
    pub record: GameRecord,
}

/// Says whether to go on.
type Visit<'a> = &'a mut dyn FnMut(Found) -> Result<bool>;

impl Found {
    /// An unfinished game has no known result.
    pub fn saved(store: &Store, number: i64) -> Result<Self> {
        let ((game, recipe), place) = (store.game(number)?, format!("saved game {number}"));
        let record = record_of(game.progress)
            .ok_or_else(|| Error::bad_input("it is damaged, and cannot be shown").at(&place))?;
        Ok(Self { place, recipe: Arc::new(recipe), record })
    }

    pub fn variant(&self, catalogue: &Catalogue) -> Result<Variant> {
        catalogue.rebuild(&self.recipe).map_err(|error| error.at(&self.place))
    }

    /// The last position, and the moves.
    pub fn play(&self, variant: &Variant) -> Result<(Position, Vec<Played>)> {
        let played = variant.after(self.record.moves.iter().map(String::as_str));
        played.map_err(|error| error.at(&self.place))
    }
}

impl RulesFlag {
    /// Reads other programs' files and folders. What cannot be read goes to `warn`, unless there is
    /// nothing else.
    pub fn import(
        &self,
        catalogue: &Catalogue,
        paths: &[PathBuf],
        warn: impl Fn(String),
        visit: Visit,
    ) -> Result<()> {
        let recipe = |name: &String| catalogue.variant(name, &[])?.build(None).map(|it| it.recipe);
        let rules =
            self.rules.as_ref().map(recipe).transpose().map_err(|error| error.at("--rules"))?;
        let (mut has_games, mut last_error) = (false, None);
        let skip = |error: Error| warn(format!("skipped {error}"));
        // A name that is wrong is no damaged file, to be skipped.
        for path in paths {
            path.metadata().map_err(|error| noughts_host::unreadable(path, &error))?;
        }
        for imported in Importer::new(catalogue, paths.to_vec(), rules) {
            last_error.take().map(skip);
            match imported {
                Ok(Imported { place, recipe, game, warnings }) => {
                    warnings.into_iter().for_each(&warn);
                    has_games = true;
                    if !visit(Found { place, recipe, record: game })? {
                        break;
                    }
                }
                Err(error) if error.kind == ErrorKind::BadInput => last_error = Some(error),
                Err(error) => return Err(error),
            }
        }
        match (last_error, paths.first()) {
            (Some(error), _) if has_games => skip(error),
            (Some(error), _) => return Err(error),
            (None, Some(folder)) if !has_games => {
                let why = "this folder has no .psq or .sgf file; name a record file itself";
                return Err(Error::bad_input(why).at(folder.display()));
            }
            _ => {}
        }
        Ok(())
    }

    /// A flag that would do nothing is refused.
    pub fn check_is_used(&self, paths: &[PathBuf]) -> Result<()> {
        if self.rules.is_some() && !paths.iter().any(|path| can_import(path)) {
            let why =
                "`--rules` is for .psq and SGF files; our own records have their rules in them";
            return Err(Error::bad_input(why));
        }
        Ok(())
    }
}

impl GameArgs {
    /// Every game of the file in order or, with no file, one from the database.
    pub fn each(&self, catalogue: &Catalogue, visit: Visit) -> Result<()> {
        self.rules.check_is_used(self.file.as_slice())?;
        match &self.file {
            Some(path)
                if !path.exists()
                    && let Ok(number) = path.to_string_lossy().parse::<u64>() =>
            {
                Err(Error::bad_input(format!(
                    "{number}: no such file; for a saved game, give `--game {number}`"
                )))
            }
            Some(path) if can_import(path) => {
                self.rules.import(catalogue, self.file.as_slice(), output::warn, visit)
            }
            Some(path) => each_recorded(path, visit),
            None => {
                let none = "no game has been finished yet; play one, or name a record file";
                let store = open_store(catalogue)?;
                let number = self
                    .game
                    .map_or_else(|| store.last_finished(), |number| Ok(Some(number as i64)))?;
                visit(Found::saved(&store, number.ok_or_else(|| Error::bad_input(none))?)?)
                    .map(drop)
            }
        }
    }

    /// The game that `--game` names, or the last, with its number.
    pub fn one(&self, catalogue: &Catalogue) -> Result<(Found, u64)> {
        let (mut count, mut last) = (0, None);
        self.each(catalogue, &mut |found| {
            (count, last) = (count + 1, Some(found));
            Ok(Some(count) != self.game)
        })?;
        let why = match last {
            Some(found)
                if self.file.is_none() || self.game.is_none_or(|wanted| wanted == count) =>
            {
                return Ok((found, count));
            }
            Some(_) => format!("its games are 1 to {count}; give --game one of those"),
            None => "it has no games".to_owned(),
        };
        Err(Error::bad_input(why).at(self.file.clone().unwrap_or_default().display()))
    }
}

/// `None` for a damaged game.
pub fn record_of(progress: Progress) -> Option<GameRecord> {
    match progress {
        Progress::Finished(record) => Some(record),
        Progress::Unfinished(game) => {
            let unknown = Conclusion::new(Seats::NOBODY, Reason::Unknown);
            Some(GameRecord::new(crate::commands::play::names_in(&game), game.moves, &unknown))
        }
        Progress::Damaged => None,
    }
}

fn each_recorded(path: &Path, visit: Visit) -> Result<()> {
    let mut reader = RecordReader::open(path)?;
    for read in &mut reader {
        let read = read?;
        let place = format!("{}:{}", path.display(), read.line);
        if !visit(Found { place, recipe: read.recipe, record: read.game })? {
            break;
        }
    }
    reader.damage().into_iter().for_each(output::warn);
    Ok(())
}
