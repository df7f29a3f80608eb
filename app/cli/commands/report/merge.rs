//! Reads record files into one tally, and refuses games that do not belong in one table.

use std::collections::{BTreeSet, HashMap};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use itertools::Itertools;
use noughts_core::record::{Competitor, GameRecord, Settings, Tournament};
use noughts_core::text::{listed, quoted, suggestion};
use noughts_core::{Error, Recipe, Result};
use noughts_formats::games::can_import;
use noughts_host::record::{Entry, RecordReader, RecordedGame};
use noughts_host::{Catalogue, tell_apart};
use noughts_lab::arena::{Roster, Tally};

use crate::games::RulesFlag;
use crate::output;

#[derive(Default)]
pub struct Merged {
    pub tally: Tally,
    pub roster: Roster,
    /// Each with the number of its file, the oldest first.
    runs: Vec<(Tournament, usize)>,
    /// By a key without its number: the bots with that name and code, each with its last file.
    copies: HashMap<String, Vec<(Competitor, usize)>>,
    /// For the file that is being read: the key here of each bot, by its key there.
    keys: HashMap<String, String>,
    has_changed_keys: bool,
    /// That of the last game, and the fingerprint of its rules.
    recipe: Option<(Arc<Recipe>, String)>,
    seats: Option<usize>,
    /// The variants that `--variant` left out.
    others: BTreeSet<String>,
    /// The `id`s of the tournaments whose games were counted.
    counted: Vec<String>,
}

impl Merged {
    pub fn read(
        files: &[PathBuf],
        only: Option<&str>,
        rules: &RulesFlag,
        catalogue: &Catalogue,
    ) -> Result<Self> {
        rules.check_is_used(files)?;
        let (mut pipes, mut is_first_pass) = (HashMap::new(), true);
        let imports: Vec<_> =
            files.iter().filter(|path| can_import(path)).unique().cloned().collect();
        let mut read = |tally| {
            let mut merged = Self { tally, ..Self::default() };
            for (file, path) in files.iter().enumerate().filter(|(_, path)| !can_import(path)) {
                merged.read_file(path, file, only, catalogue, pipes.entry(file).or_default())?;
            }
            // They count as one file, since two engines often play the same game again.
            merged.tally.begin_file();
            let warns = std::mem::take(&mut is_first_pass);
            let warn = |text| warns.then_some(text).into_iter().for_each(output::warn);
            rules.import(catalogue, &imports, warn, &mut |mut found| {
                let added =
                    merged.add_of_variant(&found.recipe, &mut found.record, only, catalogue);
                added.map(|()| true).map_err(|error| error.at(&found.place))
            })?;
            merged.runs.retain(|(run, _)| only.is_none() || merged.counted.contains(&run.id));
            merged.check_settings(files)?;
            merged.runs.sort_by_key(|(run, _)| run.started);
            merged.roster = Roster::of_files(merged.runs.iter().map(|(run, file)| (run, *file)));
            Ok::<_, Error>(merged)
        };
        let mut merged = read(Tally::default())?;
        // Only the end of the files tells which games are of old versions.
        if !merged.roster.outdated.is_empty() {
            merged = read(Tally::without(std::mem::take(&mut merged).roster.outdated))?;
        }
        if let Some(name) = only.filter(|_| merged.seats.is_none()) {
            let known = suggestion(name, merged.others.iter().map(String::as_str));
            return Err(Error::bad_input(format!(
                "no game here is of the variant {}; {known}",
                quoted(name)
            )));
        }
        merged.name_bots(files);
        Ok(merged)
    }

    fn check_settings(&self, files: &[PathBuf]) -> Result<()> {
        let [(first, first_file), rest @ ..] = &self.runs[..] else { return Ok(()) };
        let other = rest.iter().find(|(run, _)| run.settings != first.settings);
        let Some((other, file)) = other else { return Ok(()) };
        let changes = listed(differences(&other.settings, &first.settings), "and");
        let why = format!(
            "its tournament has other settings than that of {}: {changes}. Report on them separately",
            files[*first_file].display()
        );
        Err(Error::bad_input(why).at(files[*file].display()))
    }

    /// Bots with the same name and the same PLAYER text differ only in their record files.
    fn name_bots(&mut self, files: &[PathBuf]) {
        let bots: Vec<_> =
            self.roster.competitors().map(|bot| (&*bot.name, &*bot.source)).collect();
        let mut counts = HashMap::new();
        bots.iter().for_each(|bot| *counts.entry(bot).or_insert(0) += 1);
        let names: Vec<_> = bots
            .iter()
            .zip(&self.roster.entries)
            .map(|(bot, entry)| match counts[bot] {
                1 => bot.0.to_owned(),
                _ => format!("{} ({})", bot.0, files[entry.file].display()),
            })
            .collect();
        let names = tell_apart(
            &names.iter().zip(bots).map(|(name, bot)| (&**name, bot.1)).collect::<Vec<_>>(),
        );
        self.roster.entries.iter_mut().zip(names).for_each(|(entry, name)| entry.bot.name = name);
    }

    pub fn variant(&self) -> Option<&str> {
        self.recipe.as_ref().map(|(recipe, _)| recipe.name.as_str())
    }

    pub fn seats(&self) -> usize {
        self.seats.or(self.runs.first().map(|(run, _)| run.settings.seats)).unwrap_or(2)
    }

    /// The last run of each tournament, which says what games it should have.
    pub fn latest_runs(&self) -> Vec<&Tournament> {
        let mut seen = BTreeSet::new();
        let mut latest: Vec<_> =
            self.runs.iter().rev().map(|(run, _)| run).filter(|run| seen.insert(&run.id)).collect();
        latest.reverse();
        latest
    }

    /// `earlier` is set once the file has been read. A pipe cannot be read again, so it has its entries.
    fn read_file(
        &mut self,
        path: &Path,
        file: usize,
        only: Option<&str>,
        catalogue: &Catalogue,
        earlier: &mut Option<Vec<Entry>>,
    ) -> Result<()> {
        self.tally.begin_file();
        (self.keys, self.has_changed_keys) = Default::default();
        let mut add = |entry: &mut Entry| match entry {
            Entry::Tournament(run) => {
                self.add_run(run, file);
                Ok(())
            }
            Entry::Game(RecordedGame { line, recipe, game }) => {
                let added = self.add_of_variant(recipe, game, only, catalogue);
                added.map_err(|error| error.at(format!("{}:{line}", path.display())))
            }
            Entry::WithoutVariant(_) if only.is_some() => Ok(()),
            Entry::WithoutVariant(game) => self.add(game).map_err(|error| error.at(path.display())),
        };
        let is_pipe = !path.is_file();
        if let Some(entries) = earlier.as_mut().filter(|_| is_pipe) {
            return entries.iter_mut().try_for_each(add);
        }
        let (mut reader, mut kept) = (RecordReader::open(path)?, Vec::new());
        while let Some(entry) = &mut reader.next_entry()? {
            if is_pipe {
                kept.push(entry.clone());
            }
            add(entry)?;
        }
        if earlier.replace(kept).is_none() {
            reader.damage().inspect(|damage| output::note(&format!("warning: {damage}")));
        }
        Ok(())
    }

    /// Two students may hand in the same file, which then has the same key in both their records.
    /// Their folders tell them apart, except in shares, whose machines may keep a file anywhere.
    fn add_run(&mut self, run: &Tournament, file: usize) {
        let mut run = run.clone();
        let entrants = run.entrants.iter_mut().map(|bot| (bot, run.shard.is_none()));
        for (bot, by_folder) in entrants.chain(run.against.iter_mut().map(|bot| (bot, false))) {
            let key = self.keys.entry(bot.key.clone()).or_insert_with(|| {
                let copies = self
                    .copies
                    .entry(bot.key.split('-').next().unwrap_or_default().into())
                    .or_default();
                let same = copies.iter_mut().find(|(old, last_file)| {
                    *last_file != file
                        && if by_folder { in_one_folder(old, bot) } else { old.key == bot.key }
                });
                if let Some((old, last_file)) = same {
                    *last_file = file;
                    return old.key.clone();
                }
                let is_taken = copies.iter().any(|(old, _)| old.key == bot.key);
                let key = if is_taken { format!("{}-in-{file}", bot.key) } else { bot.key.clone() };
                copies.push((Competitor { key: key.clone(), ..bot.clone() }, file));
                key
            });
            self.has_changed_keys |= *key != bot.key;
            bot.key.clone_from(key);
        }
        self.runs.push((run, file));
    }

    fn add_of_variant(
        &mut self,
        recipe: &Arc<Recipe>,
        game: &mut GameRecord,
        only: Option<&str>,
        catalogue: &Catalogue,
    ) -> Result<()> {
        if only.is_some_and(|name| name.trim().to_lowercase() != recipe.name.to_lowercase()) {
            self.others.insert(recipe.name.clone());
            return Ok(());
        }
        self.check_variant(recipe, catalogue).and_then(|()| self.add(game))
    }

    fn check_variant(&mut self, recipe: &Arc<Recipe>, catalogue: &Catalogue) -> Result<()> {
        if self.recipe.as_ref().is_some_and(|(last, _)| Arc::ptr_eq(last, recipe)) {
            return Ok(());
        }
        let rules = catalogue.rules_fingerprint(recipe)?;
        let (this, Some((last, _))) =
            (quoted(&recipe.name), self.recipe.as_ref().filter(|(_, last)| *last != rules))
        else {
            self.recipe = Some((Arc::clone(recipe), rules));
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

    fn add(&mut self, game: &mut GameRecord) -> Result<()> {
        let (seats, these) = (*self.seats.get_or_insert(game.players.len()), game.players.len());
        if seats != these {
            return Err(Error::bad_input(format!(
                "it has games of {these} players after games of {seats}; report on them separately"
            )));
        }
        if let Some(place) = &mut game.arena {
            if self.counted.last() != Some(&place.id) && !self.counted.contains(&place.id) {
                self.counted.push(place.id.clone());
            }
            if self.has_changed_keys {
                for key in &mut place.pairing {
                    self.keys.get(key).inspect(|own| key.clone_from(own));
                }
            }
        }
        self.tally.add(game);
        Ok(())
    }
}

/// Whether their paths can be of one folder, as `class/ada.lua` and `/home/class/ada.lua` can.
fn in_one_folder(first: &Competitor, second: &Competitor) -> bool {
    let [first, second] = [first, second].map(|bot| {
        let parts = Path::new(&bot.source).components().rev().skip(1);
        parts.filter(|part| matches!(part, Component::Normal(_)))
    });
    first.zip(second).all(|(first, second)| first == second)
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
            ("--clock", shown(settings.clock)),
            ("--time", shown(settings.time)),
            ("--nodes", shown(settings.nodes)),
            ("--threads", shown(settings.threads)),
            ("--no-helpers", shown((!settings.helpers).then_some("set"))),
        ]
    };
    let changed = flags(was).into_iter().zip(flags(now)).filter(|(was, now)| was != now);
    let variant =
        (was.rules != now.rules).then(|| "the variant had other rules or options".to_owned());
    let book = (was.book != now.book).then(|| "`--book` had other openings".to_owned());
    variant
        .into_iter()
        .chain(book)
        .chain(changed.map(|((flag, was), (_, now))| format!("`{flag}` was {was}, not {now}")))
        .collect()
}
