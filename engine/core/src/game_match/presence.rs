//! The players at other machines: who has come, who has left, and for how long.

use std::sync::Arc;

use super::{Match, refuse};
use crate::{Event, Player, PlayerId, Presence, Result, Sender};

impl Match {
    /// The first game starts once everyone is here. After that a name stays as it is.
    pub(super) fn arrive(&mut self, id: PlayerId, name: &str) -> Result<()> {
        self.absent_since.remove(&id);
        if self.games_started == 0 {
            let is_taken =
                |name: &String| self.players.iter().any(|it| it.id != id && it.name == *name);
            let numbered = (2..).map(|number| format!("{name} {number}"));
            let name = [name.to_owned()].into_iter().chain(numbered).find(|name| !is_taken(name));
            self.change(id, |player| player.name = name.clone().unwrap_or_default());
        }
        let has_changed = self.set_presence(id, Presence::Here);
        if self.games_started == 0 && !self.is_anyone_expected() {
            return self.start_game();
        } else if has_changed || self.games_started == 0 {
            self.tell_presence();
        }
        Ok(())
    }

    pub(super) fn leave(&mut self, id: PlayerId) {
        let has_begun = self.games_started > 0;
        if self.set_presence(id, if has_begun { Presence::Away } else { Presence::Expected }) {
            self.absent_since.extend(has_begun.then(|| (id, self.now())));
            self.tell_presence();
        }
    }

    pub(super) fn is_anyone_expected(&self) -> bool {
        self.players.iter().any(|player| player.presence == Presence::Expected)
    }

    pub(super) fn note_long_absences(&mut self) {
        let (now, wait) = (self.now(), self.setup.claim_after);
        let gone = self.absent_since.extract_if(.., |_, since| now - *since >= wait);
        for (id, _) in gone.collect::<Vec<_>>() {
            self.set_presence(id, Presence::Gone);
            self.tell_presence();
        }
    }

    pub(super) fn claim(&mut self, sender: Sender) -> Result<()> {
        let Some(seat) = self.table.players.iter().position(Player::is_gone) else {
            let wait = self.setup.claim_after.as_secs_f64();
            return refuse(&format!(
                "a game can be claimed once a player has been away for {wait} s"
            ));
        };
        if self.seat_of(sender).is_err() && sender != Sender::Host {
            return refuse("only a player can claim the game");
        }
        self.referee.abandon(seat);
        self.announce()
    }

    pub(super) fn tell_presence(&mut self) {
        let players = if self.games_started == 0 { &self.players } else { &self.table.players };
        self.events.push(Event::Seated { players: players.as_slice().into() });
    }

    /// Says whether that is news.
    fn set_presence(&mut self, id: PlayerId, presence: Presence) -> bool {
        let is_news =
            self.players.iter().any(|it| it.id == id && it.is_remote() && it.presence != presence);
        self.change(id, |player| player.presence = presence);
        is_news
    }

    fn change(&mut self, id: PlayerId, change: impl Fn(&mut Player)) {
        let all = self.players.iter_mut().chain(&mut Arc::make_mut(&mut self.table).players);
        all.filter(|player| player.id == id && player.is_remote()).for_each(change);
    }
}
