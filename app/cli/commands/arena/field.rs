//! The bots of a tournament, read once before any game.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use noughts_core::record::{Competitor, Tournament};
use noughts_core::{BotFactory, Error, ErrorKind, NoObserver, Result, Variant};
use noughts_host::record::fingerprint;
use noughts_host::{Catalogue, Conditions, Timing, tell_apart};
use noughts_lab::arena::{BrokenBot, Roster};

use super::Args;
use crate::reproduce::{Reproducible, same_conditions};

const BOT_FILES: [&str; 5] = ["lua", "toml", "so", "dylib", "dll"];

/// The entrants and then the fixed opponents, in both lists.
pub struct Field {
    pub competitors: Vec<Competitor>,
    pub entrants: Vec<Arc<dyn BotFactory>>,
}

struct Entry<'a> {
    source: &'a str,
    name: String,
    /// Its file, if it is named after that.
    path: Option<PathBuf>,
    /// Of its name and all that decides how it plays.
    fingerprint: String,
    entrant: Arc<dyn BotFactory>,
}

impl Field {
    pub fn gather(
        args: &Args,
        catalogue: &Catalogue,
        variant: &Arc<Variant>,
        earlier: &Roster,
    ) -> Result<Self> {
        let most = Tournament::MAX_COMPETITORS;
        if args.entrants.len() + args.against.len() > most {
            return Err(Error::bad_input(format!(
                "a tournament has at most {most} bots; split them up"
            )));
        }
        let conditions = Conditions { timing: Timing::Cpu, ..args.bots.conditions() };
        let flags = same_conditions(catalogue, &args.game, variant, &args.bots);
        let enter = |source| {
            let bot = catalogue.bot(source)?;
            let mut entrant = catalogue.bot_factory(&bot, variant, &conditions)?;
            if bot.origin.path().is_some() {
                entrant =
                    Arc::new(Reproducible::new(entrant, &bot, variant, &args.variant, &flags));
            }
            let (name, path) = bot.name_and_path();
            let fingerprint = fingerprint(&(name, bot.fingerprint(&conditions)?));
            Ok(Entry {
                source,
                name: name.to_owned(),
                path: path.map(Path::to_owned),
                fingerprint,
                entrant,
            })
        };
        let entrants = args
            .entrants
            .iter()
            .map(|source| enter(source).or_else(|error| Entry::broken(source, error)));
        let entries = entrants
            .chain(args.against.iter().map(|source| enter(source)))
            .collect::<Result<Vec<_>>>()?;
        for Entry { name, entrant, .. } in &entries {
            entrant.prepare(&NoObserver).map_err(|error| error.before_play(name))?;
        }

        let names = tell_apart(
            &entries
                .iter()
                .map(|entry| (entry.name.as_str(), entry.path.as_deref()))
                .collect::<Vec<_>>(),
        );
        let competitor = |((entry, name), key): ((&Entry, _), _)| Competitor {
            name,
            source: entry.source.to_owned(),
            key,
        };
        let competitors =
            entries.iter().zip(names).zip(keys(&entries, earlier)).map(competitor).collect();
        Ok(Self { competitors, entrants: entries.into_iter().map(|entry| entry.entrant).collect() })
    }
}

impl<'a> Entry<'a> {
    /// A bot's file that is there but unusable forfeits its games. Anything else is an error.
    fn broken(source: &'a str, error: Error) -> Result<Self> {
        let path = Path::new(source);
        let is_bot_file = path
            .extension()
            .is_some_and(|own| BOT_FILES.iter().any(|known| own.eq_ignore_ascii_case(known)));
        let Some(stem) = path
            .file_stem()
            .filter(|_| is_bot_file && path.exists() && error.kind != ErrorKind::System)
        else {
            return Err(error);
        };
        let name = stem.to_string_lossy().into_owned();
        let fingerprint = fingerprint(&(&name, error.message.replace(source, "")));
        Ok(Self {
            source,
            name,
            path: Some(path.to_owned()),
            fingerprint,
            entrant: Arc::new(BrokenBot(error.message)),
        })
    }
}

/// Twins, with one name and the same code, are numbered. Each keeps the number that it had before.
fn keys(entries: &[Entry], earlier: &Roster) -> Vec<String> {
    let mut keys: Vec<Option<String>> = Vec::new();
    for entry in entries {
        let own = |old: &&Competitor| {
            old.source == entry.source && old.key.starts_with(&entry.fingerprint)
        };
        let kept = earlier
            .competitors()
            .filter(own)
            .map(|old| Some(old.key.clone()))
            .find(|key| !keys.contains(key));
        keys.push(kept.flatten());
    }
    for (index, Entry { fingerprint, .. }) in entries.iter().enumerate() {
        if keys[index].is_none() {
            let numbered = (2..).map(|number| format!("{fingerprint}-{number}"));
            let mut candidates = std::iter::once(fingerprint.clone()).chain(numbered).map(Some);
            keys[index] = candidates.find(|key| !keys.contains(key)).flatten();
        }
    }
    keys.into_iter().flatten().collect()
}
