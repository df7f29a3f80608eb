//! Resumes the tournament that `--out` already holds.

use std::path::Path;

use noughts_core::record::Tournament;
use noughts_core::text::{counted, listed};
use noughts_core::{Error, Recipe, Result};
use noughts_host::record::{Entry, RecordReader, RecordWriter, RecordedGame};
use noughts_lab::arena::{Roster, Schedule, Tally};

use crate::commands::report::differences;
use crate::output;

pub struct Earlier<'a> {
    path: Option<&'a Path>,
    /// The oldest first.
    pub runs: Vec<Tournament>,
}

impl<'a> Earlier<'a> {
    pub fn read(path: Option<&'a Path>) -> Result<Self> {
        let mut runs = match path.filter(|path| path.is_file()) {
            Some(path) => RecordReader::open(path)?.tournaments()?,
            None => Vec::new(),
        };
        runs.sort_by_key(|run| run.started);
        Ok(Self { path, runs })
    }

    /// Counts the games that are still valid, and opens the file for the rest.
    pub fn resume(
        &self,
        recipe: &Recipe,
        tournament: &Tournament,
        schedule: &Schedule,
        tally: &mut Tally,
    ) -> Result<Option<RecordWriter>> {
        let Some(path) = self.path else { return Ok(None) };
        self.check_unchanged(tournament).map_err(|error| error.at(path.display()))?;
        let mut file = RecordWriter::open(path)?;
        if !self.runs.is_empty() {
            let kept = count_games(path, schedule, tally)?;
            let roster = Roster::of(&self.runs);
            for changed in tournament.competitors().filter(|one| roster.has_other_version_of(one)) {
                output::note(&format!(
                    "{} has changed, so the games of its last version no longer count.",
                    changed.name
                ));
            }
            let left = if tally.is_decided(tournament) { 0 } else { schedule.missing(tally) };
            output::note(&format!(
                "{} has {} of this tournament; {left} to play.",
                path.display(),
                counted(kept, "game")
            ));
        }
        let is_repeat = |last: &Tournament| {
            *tournament == Tournament { started: tournament.started, ..last.clone() }
        };
        if !self.runs.last().is_some_and(is_repeat) {
            file.begin_tournament(recipe, tournament)?;
        }
        Ok(Some(file))
    }

    fn check_unchanged(&self, now: &Tournament) -> Result<()> {
        let Some(last) = self.runs.last().filter(|_| self.runs.iter().all(|run| run.id != now.id))
        else {
            return Ok(());
        };
        let mut changes = differences(&last.settings, &now.settings);
        changes.extend(
            (last.seed != now.seed)
                .then(|| format!("`--seed` was {}, not {}", last.seed, now.seed)),
        );
        Err(Error::bad_input(format!(
            "the settings have changed since its games were played: {}. Change them back, or give another file to `--out`",
            listed(changes, "and")
        )))
    }
}

fn count_games(path: &Path, schedule: &Schedule, tally: &mut Tally) -> Result<u64> {
    let (mut reader, mut kept) = (RecordReader::open(path)?, 0);
    while let Some(entry) = reader.next_entry()? {
        if let Entry::Game(RecordedGame { game, .. }) | Entry::WithoutVariant(game) = &entry {
            kept += u64::from(schedule.includes(game) && tally.add(game));
        }
    }
    reader.damage().inspect(|damage| output::note(&format!("warning: {damage}")));
    Ok(kept)
}
