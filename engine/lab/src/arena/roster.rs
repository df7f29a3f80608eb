//! Who is in a tournament now, after runs that added entrants and corrected them.

use std::collections::HashSet;

use noughts_core::record::{Competitor, Tournament};

#[derive(Default)]
pub struct Roster {
    /// Each with whether it is a fixed opponent.
    pub(super) current: Vec<(Competitor, bool)>,
    /// The key of every version that any run had.
    known: HashSet<String>,
}

impl Roster {
    /// A competitor takes the place of an earlier one with its name or source. Give the oldest run first.
    pub fn of<'a>(runs: impl IntoIterator<Item = &'a Tournament>) -> Self {
        let mut roster = Self::default();
        for run in runs {
            let is_replaced = |old: &Competitor| {
                run.competitors().any(|new| {
                    new.key == old.key || new.name == old.name || new.source == old.source
                })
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
        roster
    }

    pub fn competitors(&self) -> impl Iterator<Item = &Competitor> {
        self.current.iter().map(|(competitor, _)| competitor)
    }

    pub fn has_other_version_of(&self, new: &Competitor) -> bool {
        self.competitors().all(|old| old.key != new.key)
            && self.competitors().any(|old| old.name == new.name || old.source == new.source)
    }

    pub(super) fn knows(&self, key: &str) -> bool {
        self.known.contains(key)
    }
}
