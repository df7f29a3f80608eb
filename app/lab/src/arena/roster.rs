//! Who is in a tournament now, after runs that added entrants and corrected them.

use std::collections::HashSet;
use std::path::{Component, Path};

use noughts_core::record::{Competitor, Tournament};

#[derive(Default)]
pub struct Roster {
    /// Each with whether it is a fixed opponent.
    pub(super) current: Vec<(Competitor, bool)>,
    /// The key of every version that any run had.
    known: HashSet<String>,
}

impl Roster {
    /// A competitor takes the place of an earlier one that it is a version of. Give the oldest run first.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Tournament>) -> Self {
        let mut roster = Self::default();
        for run in runs {
            let is_replaced = |old: &Competitor| {
                run.competitors().any(|new| new.key == old.key || is_version_of(new, old))
            };
            roster.current.retain(|(old, _)| !is_replaced(old));
            let entrants = run.entrants.iter().map(|entrant| (entrant.clone(), false));
            roster.current.splice(
                ..0,
                entrants.chain(run.against.iter().map(|opponent| (opponent.clone(), true))),
            );
            roster.known.extend(run.competitors().map(|one| one.key.clone()));
        }
        roster.current.sort_by_key(|&(_, is_opponent)| is_opponent);
        let names: Vec<_> = roster.competitors().map(|one| one.name.clone()).collect();
        for (one, _) in &mut roster.current {
            if names.iter().filter(|&name| *name == one.name).count() > 1 {
                one.name = Path::new(&one.source).with_extension("").display().to_string();
            }
        }
        roster
    }

    pub fn competitors(&self) -> impl Iterator<Item = &Competitor> {
        self.current.iter().map(|(competitor, _)| competitor)
    }

    pub fn has_other_version_of(&self, new: &Competitor) -> bool {
        self.competitors().all(|old| old.key != new.key)
            && self.competitors().any(|old| is_version_of(new, old))
    }

    pub(super) fn knows(&self, key: &str) -> bool {
        self.known.contains(key)
    }
}

/// One source or one name, except that `alice/bot.lua` and `bob/bot.lua` are two bots.
fn is_version_of(new: &Competitor, old: &Competitor) -> bool {
    let [new_path, old_path] = [new, old].map(|one| {
        Path::new(&one.source)
            .components()
            .filter(|&part| part != Component::CurDir)
            .collect::<Vec<_>>()
    });
    new_path == old_path || new.name == old.name && new_path.last() != old_path.last()
}
