//! The bots of a tournament, read once before any game.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use noughts_core::record::{Competitor, Tournament};
use noughts_core::{BotFactory, Error, ErrorKind, NoObserver, Result, Variant};
use noughts_host::record::fingerprint;
use noughts_host::{Catalogue, Conditions, Timing, is_bot_file, tell_apart};
use noughts_lab::arena::{BrokenBot, Roster};
use noughts_platform::files::file_id;

use super::Args;
use crate::reproduce::{Reproducible, same_conditions};

type Factory = Arc<dyn BotFactory>;

/// The entrants and then the fixed opponents, in both lists.
pub fn load(
    args: &Args,
    catalogue: &Catalogue,
    variant: &Arc<Variant>,
    earlier: &Roster,
) -> Result<(Vec<Competitor>, Vec<Factory>)> {
    let most = Tournament::MAX_COMPETITORS;
    if args.entrants.len() + args.against.len() > most {
        return Err(Error::bad_input(format!(
            "a tournament has at most {most} bots; split them up"
        )));
    }
    let mut conditions =
        Conditions { timing: Timing::Cpu, clock: args.clock.clock, ..args.bots.conditions() };
    if conditions.clock.is_some() {
        // A clock runs while its bot sleeps, too.
        (conditions.timing, conditions.flags.threads) =
            (Timing::Wall, args.bots.threads.or(Some(1)));
    }
    let flags = same_conditions(catalogue, &args.game, variant, &args.bots);
    let load = |source: &String| {
        let bot = catalogue.bot(source)?;
        let mut factory = catalogue.bot_factory(&bot, variant, &conditions)?;
        let code = bot.fingerprint(&conditions)? + factory.memory_digest().unwrap_or_default();
        if bot.origin.path().is_some() {
            factory = Arc::new(Reproducible::new(factory, &bot, variant, &args.variant, &flags));
        }
        let key = fingerprint(&(&bot.name, code));
        Ok((Competitor { name: bot.name, source: source.clone(), key }, factory))
    };
    let entrants = args.entrants.iter().map(|it| load(it).or_else(|error| broken(it, error)));
    let (mut bots, factories): (Vec<_>, Vec<_>) =
        entrants.chain(args.against.iter().map(load)).collect::<Result<_>>()?;
    for (bot, factory) in bots.iter().zip(&factories) {
        factory.prepare(&NoObserver).map_err(|error| error.before_play(&bot.name))?;
    }
    let names = tell_apart(&bots.iter().map(|bot| (&*bot.name, &*bot.source)).collect::<Vec<_>>());
    bots.iter_mut().zip(names).for_each(|(bot, name)| bot.name = name);
    number_copies(&mut bots, earlier);
    Ok((bots, factories))
}

/// A bot's file that is there but unusable forfeits its games. Anything else is an error.
fn broken(source: &str, error: Error) -> Result<(Competitor, Factory)> {
    let path = Path::new(source);
    if !is_bot_file(path) || !path.exists() || error.kind == ErrorKind::System {
        return Err(error);
    }
    noughts_host::note_input(path);
    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
    let key = fingerprint(&(&name, error.message.replace(source, "")));
    Ok((Competitor { name, source: source.into(), key }, Arc::new(BrokenBot(error.message))))
}

/// Bots with one name and the same code get keys with numbers. Each keeps the key that it had
/// before, and one whose file has moved takes the key of the file that is gone.
fn number_copies(bots: &mut [Competitor], earlier: &Roster) {
    let (mut taken, mut last_number) = (HashSet::new(), HashMap::new());
    let mut keep_key = |bot: &mut Competitor| {
        let own = |old: &&Competitor| old.source == bot.source && old.key.starts_with(&bot.key);
        let kept = earlier.competitors().filter(own).find(|old| taken.insert(&old.key));
        kept.inspect(|old| bot.key.clone_from(&old.key)).is_some()
    };
    let new: Vec<_> = bots.iter_mut().filter_map(|bot| (!keep_key(bot)).then_some(bot)).collect();
    let file = |bot: &Competitor| file_id(bot.source.split(':').next()?.as_ref());
    for bot in new {
        let is_free = |key: &String| {
            let old = earlier.competitors().find(|old| old.key == *key).and_then(file);
            !taken.contains(key) && old.is_none_or(|old| file(bot).is_none_or(|new| new == old))
        };
        let number = last_number.entry(bot.key.clone()).or_insert(0);
        bot.key = loop {
            *number += 1;
            let key = if *number == 1 { bot.key.clone() } else { format!("{}-{number}", bot.key) };
            if is_free(&key) {
                break key;
            }
        };
    }
}
