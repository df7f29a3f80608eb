//! Who takes each seat.

use noughts_core::text::quoted;
use noughts_core::{Error, Player, Presence, Result};
use noughts_host::{BotSpec, PlayerSpec, VariantSpec};
use noughts_profiles::{Profile, ProfileId};
use noughts_ui::menu::Entry;
use noughts_ui::plain::ask_names;
use serde::{Deserialize, Serialize};

use super::Context;
use crate::commands::join::login_name;
use crate::output;

/// A player, as an unfinished game stores them.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Seated {
    Human {
        name: String,
        profile: Option<ProfileId>,
    },
    /// Its PLAYER text.
    Bot(String),
    /// Whoever has its link.
    Remote,
}

impl Seated {
    pub(super) fn name(&self) -> &str {
        match self {
            Self::Human { name, .. } | Self::Bot(name) => name,
            Self::Remote => REMOTE,
        }
    }
}

const REMOTE: &str = "remote";

/// A player as the match takes them, and their profile.
type Loaded = ((Player, Option<BotSpec>), Option<Profile>);

impl Context<'_> {
    /// `None` if the input ended while names were asked for.
    pub(super) fn fill_seats(&self, variant: &VariantSpec) -> Result<Option<Vec<Seated>>> {
        let (Self { args, defaults, .. }, seats) = (self, &variant.seats);
        let mut players = self.players(&args.players)?;
        let is_count_open = args.game.seats.is_none() && seats.start() < seats.end();
        let can_ask = self.front_end.is_for_people && self.host.is_none() && !self.is_in_browser();
        if can_ask && players.is_empty() && is_count_open {
            // An error in the variant should come before the questions, not after them.
            variant.build(None)?;
            let bots = self.catalogue.bots();
            let is_bots = |name: &str| bots.iter().any(|bot| bot.name.eq_ignore_ascii_case(name));
            let asked = ask_names(*seats.end(), is_bots, |name, is_bot| {
                let nickname = name.strip_prefix('@');
                let player = match is_bot {
                    true => Ok(Seated::Bot(name.to_lowercase())),
                    false => self.human(nickname.is_none().then_some(name), nickname, &players),
                };
                player.map(|player| players.push(player)).map_err(|error| error.message)
            });
            let Some(_) = asked.map_err(output::failure)? else { return Ok(None) };
        }
        let given = players.len();
        let count = args.game.seats.unwrap_or(given.max(*seats.start()));
        if count < given {
            let why =
                format!("-p gives {given} players, but --seats is {count}; leave --seats out");
            return Err(Error::bad_input(why));
        } else if !seats.contains(&count) {
            variant.build(Some(count))?;
        }
        let kept_for_guest = usize::from(self.host.is_some() && !players.contains(&Seated::Remote));
        if given + kept_for_guest < count
            && !players.iter().any(|player| matches!(player, Seated::Human { .. }))
        {
            players.insert(0, self.human(None, None, &[])?);
        }
        if self.host.is_some() {
            players.resize(count, Seated::Remote);
            if !players.contains(&Seated::Remote) {
                output::warn("no seat is `remote`, so others can only watch");
            }
        }
        if players.len() < count {
            self.catalogue.bot(&defaults.opponent).map_err(self.blame("opponent"))?;
            players.resize_with(count, || Seated::Bot(defaults.opponent.clone()));
        }
        Ok(Some(players))
    }

    /// Those that the menu chose.
    pub(super) fn entries(&self, entries: &[Entry]) -> Result<Vec<Seated>> {
        let mut players =
            self.players(&entries.iter().map(|it| it.player.clone()).collect::<Vec<_>>())?;
        for (player, name) in players
            .iter_mut()
            .zip(entries)
            .filter_map(|(it, entry)| Some((it, entry.guests_name()?)))
        {
            *player = Seated::Human { name: name.to_owned(), profile: None };
        }
        Ok(players)
    }

    /// Reads PLAYER texts.
    pub(super) fn players(&self, texts: &[String]) -> Result<Vec<Seated>> {
        let mut players = Vec::new();
        for text in texts {
            // A nickname may hold anything, even what looks like options or a file's ending.
            let nickname = text.trim().strip_prefix('@').filter(|nickname| !nickname.is_empty());
            let is_remote = text.trim().eq_ignore_ascii_case(REMOTE);
            let advise = |error| match is_remote {
                true => {
                    Error::bad_input("`remote` is a player of `noughts host`; use that command")
                }
                false if self.host.is_some() => Error::and(error, "A friend's seat is `remote`."),
                false => error,
            };
            players.push(match nickname {
                Some(_) if !std::path::Path::new(text).is_file() => {
                    self.human(None, nickname, &players)?
                }
                _ if self.host.is_some() && is_remote => Seated::Remote,
                _ => match self.catalogue.player(text).map_err(advise)? {
                    PlayerSpec::Human { name, profile } => {
                        self.human(name.as_deref(), profile.as_deref(), &players)?
                    }
                    PlayerSpec::Bot(_) => Seated::Bot(text.clone()),
                },
            });
        }
        Ok(players)
    }

    /// If the store cannot be used, the owner of a nickname plays as a guest.
    fn human(&self, name: Option<&str>, nickname: Option<&str>, all: &[Seated]) -> Result<Seated> {
        let profile = nickname.and_then(|nickname| Some(self.store().ok()?.profile(nickname)));
        let (profile, stored) = profile.transpose()?.map(|it| (it.id, it.nickname)).unzip();
        // Guests need to know whom they play.
        let is_hosting = self.host.is_some() && self.front_end.is_for_people;
        let login = is_hosting.then(|| login_name().unwrap_or_else(|| "host".to_owned()));
        let nickname = stored.as_deref().or(nickname).or(login.as_deref()).unwrap_or("human");
        let is_same =
            |other: &_| matches!(other, Seated::Human { profile: id, .. } if *id == profile);
        if profile.is_some() && all.iter().any(is_same) {
            let why = "cannot take two seats; let a guest (`human`) take one";
            return Err(Error::bad_input(format!("{} {why}", quoted(nickname))));
        }
        Ok(Seated::Human { name: name.unwrap_or(nickname).to_owned(), profile })
    }

    /// A profile that has been removed since a game was left continues as a guest.
    pub(super) fn load(&self, players: &[Seated]) -> Result<Vec<Loaded>> {
        let load = |(id, seated): (usize, &Seated)| match seated {
            Seated::Human { name, profile } => {
                let known = if profile.is_some() { self.store()?.profiles()? } else { Vec::new() };
                let profile = known.into_iter().find(|known| Some(known.id) == *profile);
                let mut player = Player::new(id, name, true);
                player.symbol = profile.as_ref().map(|profile| profile.symbol.clone());
                Ok(((player, None), profile))
            }
            Seated::Remote => {
                let mut player = Player::new(id, REMOTE, true);
                player.presence = Presence::Expected;
                Ok(((player, None), None))
            }
            Seated::Bot(text) => {
                Ok(((Player::new(id, text, false), Some(self.catalogue.bot(text)?)), None))
            }
        };
        players.iter().enumerate().map(load).collect()
    }
}
