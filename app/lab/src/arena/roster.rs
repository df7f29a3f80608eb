//! Who is in a tournament now, after runs that added entrants and corrected them.

use std::collections::HashSet;
use std::path::{Component, Path};

use noughts_core::record::{Competitor, Tournament};

#[derive(Default)]
pub struct Roster {
    /// The entrants, and then the fixed opponents.
    pub entries: Vec<RosterEntry>,
    /// The keys of the versions that newer ones have replaced.
    pub outdated: HashSet<String>,
}

pub struct RosterEntry {
    pub bot: Competitor,
    pub is_opponent: bool,
    /// The number of the last record file that has it.
    pub file: usize,
    /// The tournament's `id`, if that run played one share of it.
    share_of: Option<String>,
}

impl Roster {
    /// Of one file. Give the oldest run first.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Tournament>) -> Self {
        Self::of_files(runs.into_iter().map(|run| (run, 0)))
    }

    /// A bot replaces its earlier version in the same file, or in another share of the tournament.
    /// In any other file, a bot of the same name may be someone else's.
    pub fn of_files<'a>(runs: impl IntoIterator<Item = (&'a Tournament, usize)>) -> Self {
        let mut roster = Self::default();
        for (run, file) in runs {
            let share_of = run.shard.map(|_| run.id.clone());
            let keys: HashSet<_> = run.competitors().map(|bot| &bot.key).collect();
            let is_replaced = |old: &mut RosterEntry| {
                let is_related = old.file == file || share_of.is_some() && old.share_of == share_of;
                keys.contains(&old.bot.key)
                    || is_related && run.competitors().any(|new| is_version_of(new, &old.bot))
            };
            roster
                .outdated
                .extend(roster.entries.extract_if(.., is_replaced).map(|old| old.bot.key));
            roster.outdated.retain(|key| !keys.contains(key));
            let entry = |(place, bot): (usize, &Competitor)| RosterEntry {
                bot: bot.clone(),
                is_opponent: place >= run.entrants.len(),
                file,
                share_of: share_of.clone(),
            };
            roster.entries.splice(..0, run.competitors().enumerate().map(entry));
        }
        roster.entries.sort_by_key(|entry| entry.is_opponent);
        roster
    }

    pub fn competitors(&self) -> impl Iterator<Item = &Competitor> {
        self.entries.iter().map(|entry| &entry.bot)
    }

    pub fn has_other_version_of(&self, new: &Competitor) -> bool {
        self.competitors().all(|old| old.key != new.key)
            && self.competitors().any(|old| is_version_of(new, old))
    }
}

/// One source or one name, except that `alice/bot.lua` and `bob/bot.lua` are two bots.
fn is_version_of(new: &Competitor, old: &Competitor) -> bool {
    let [mut new_path, mut old_path] = [new, old]
        .map(|bot| Path::new(&bot.source).components().filter(|&part| part != Component::CurDir));
    new_path.clone().eq(old_path.clone())
        || new.name == old.name && new_path.next_back() != old_path.next_back()
}
