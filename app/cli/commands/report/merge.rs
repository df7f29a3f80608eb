//! Reads record files into one tally, and refuses games that do not belong in one table.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::record::{GameRecord, Settings, Tournament};
use noughts_core::text::{listed, quoted, suggestion};
use noughts_core::{Error, Recipe, Result};
use noughts_host::Catalogue;
use noughts_host::record::{Entry, RecordReader, RecordedGame};
use noughts_lab::arena::Tally;

use crate::output;

#[derive(Default)]
pub struct Merged {
    pub tally: Tally,
    /// The oldest first.
    pub runs: Vec<Tournament>,
    /// That of the last game, and the fingerprint of its rules.
    recipe: Option<(Arc<Recipe>, String)>,
    seats: Option<usize>,
    /// The variants that `--variant` left out.
    others: BTreeSet<String>,
    /// The `id`s of the tournaments whose games were counted.
    counted: BTreeSet<String>,
}

impl Merged {
    pub fn read(files: &[PathBuf], only: Option<&str>, catalogue: &Catalogue) -> Result<Self> {
        let (mut merged, mut runs) = (Self::default(), Vec::new());
        for path in files {
            runs.extend(
                merged.read_file(path, only, catalogue)?.into_iter().map(|run| (run, path)),
            );
        }
        if let Some(name) = only.filter(|_| merged.seats.is_none()) {
            let known = suggestion(name, merged.others.iter().map(String::as_str));
            return Err(Error::bad_input(format!(
                "no game here is of the variant {}; {known}",
                quoted(name)
            )));
        }
        runs.retain(|(run, _)| only.is_none() || merged.counted.contains(&run.id));
        if let [(first, first_path), rest @ ..] = runs.as_slice()
            && let Some((other, path)) = rest.iter().find(|(run, _)| run.settings != first.settings)
        {
            let changes = listed(differences(&other.settings, &first.settings), "and");
            let why = format!(
                "its tournament has other settings than that of {}: {changes}. Report on them separately",
                first_path.display()
            );
            return Err(Error::bad_input(why).at(path.display()));
        }
        merged.runs = runs.into_iter().map(|(run, _)| run).collect();
        merged.runs.sort_by_key(|run| run.started);
        Ok(merged)
    }

    pub fn variant(&self) -> Option<&str> {
        self.recipe.as_ref().map(|(recipe, _)| recipe.name.as_str())
    }

    pub fn seats(&self) -> usize {
        self.seats.or(self.runs.first().map(|run| run.settings.seats)).unwrap_or(2)
    }

    /// The last run of each tournament, which says what games it should have.
    pub fn latest_runs(&self) -> Vec<&Tournament> {
        let mut seen = BTreeSet::new();
        let mut latest: Vec<_> =
            self.runs.iter().rev().filter(|run| seen.insert(&run.id)).collect();
        latest.reverse();
        latest
    }

    fn read_file(
        &mut self,
        path: &Path,
        only: Option<&str>,
        catalogue: &Catalogue,
    ) -> Result<Vec<Tournament>> {
        let (mut reader, mut runs) = (RecordReader::open(path)?, Vec::new());
        self.tally.begin_file();
        while let Some(entry) = reader.next_entry()? {
            match entry {
                Entry::Tournament(run) => runs.push(*run),
                Entry::Game(RecordedGame { recipe, .. })
                    if only.is_some_and(|name| {
                        name.trim().to_lowercase() != recipe.name.to_lowercase()
                    }) =>
                {
                    self.others.insert(recipe.name.clone());
                }
                Entry::Game(RecordedGame { line, recipe, game }) => {
                    let added =
                        self.check_variant(recipe, catalogue).and_then(|()| self.add(&game));
                    added.map_err(|error| error.at(format!("{}:{line}", path.display())))?;
                }
                Entry::WithoutVariant(game) if only.is_none() => {
                    self.add(&game).map_err(|error| error.at(path.display()))?
                }
                Entry::WithoutVariant(_) => {}
            }
        }
        reader.damage().inspect(|damage| output::note(&format!("warning: {damage}")));
        Ok(runs)
    }

    fn check_variant(&mut self, recipe: Arc<Recipe>, catalogue: &Catalogue) -> Result<()> {
        if self.recipe.as_ref().is_some_and(|(last, _)| Arc::ptr_eq(last, &recipe)) {
            return Ok(());
        }
        let rules = catalogue.rules_fingerprint(&recipe)?;
        let (this, Some((last, _))) =
            (quoted(&recipe.name), self.recipe.as_ref().filter(|(_, last)| *last != rules))
        else {
            self.recipe = Some((recipe, rules));
            return Ok(());
        };
        Err(Error::bad_input(if last.name == recipe.name {
            format!(
                "the variant {this} has other rules or options here than in the games before; report on them separately"
            )
        } else {
            format!(
                "this game is of the variant {this}, and those before of {}; choose one with `--variant NAME`",
                quoted(&last.name)
            )
        }))
    }

    fn add(&mut self, game: &GameRecord) -> Result<()> {
        let (seats, these) = (*self.seats.get_or_insert(game.players.len()), game.players.len());
        if seats != these {
            return Err(Error::bad_input(format!(
                "it has games of {these} players after games of {seats}; report on them separately"
            )));
        }
        if let Some(place) = game.arena.as_ref().filter(|place| !self.counted.contains(&place.id)) {
            self.counted.insert(place.id.clone());
        }
        self.tally.add(game);
        Ok(())
    }
}

/// A phrase for each setting that differs.
pub fn differences(was: &Settings, now: &Settings) -> Vec<String> {
    fn shown(value: Option<impl ToString>) -> String {
        value.map_or_else(|| "unset".to_owned(), |value| value.to_string())
    }
    let flags = |settings: &Settings| {
        [
            ("--seats", settings.seats.to_string()),
            ("--openings", settings.openings.to_string()),
            ("--time", shown(settings.time)),
            ("--nodes", shown(settings.nodes)),
            ("--threads", shown(settings.threads)),
            ("--no-helpers", shown((!settings.helpers).then_some("set"))),
        ]
    };
    let changed = flags(was).into_iter().zip(flags(now)).filter(|(was, now)| was != now);
    let variant =
        (was.rules != now.rules).then(|| "the variant had other rules or options".to_owned());
    variant
        .into_iter()
        .chain(changed.map(|((flag, was), (_, now))| format!("`{flag}` was {was}, not {now}")))
        .collect()
}
