//! Who takes each seat.

use noughts_core::text::quoted;
use noughts_core::{Error, Player, Result};
use noughts_host::{BotSpec, Catalogue, PlayerSpec, VariantSpec};
use noughts_profiles::{Profile, ProfileId, Store};
use serde::{Deserialize, Serialize};

use super::Context;
use crate::commands::profiles::open_store;
use crate::output;

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Occupant {
    Human {
        name: String,
        profile: Option<ProfileId>,
    },
    /// Its PLAYER text.
    Bot(String),
}

/// Turns PLAYER text into occupants. The store is opened only if a profile is named.
pub(super) struct SeatAssigner<'a> {
    context: &'a Context<'a>,
    store: Option<Result<Store>>,
    seated: Vec<ProfileId>,
    pub(super) warning: Option<String>,
}

impl<'a> SeatAssigner<'a> {
    pub(super) fn new(context: &'a Context) -> Self {
        Self { context, store: None, seated: Vec::new(), warning: None }
    }

    /// `None` if the input ended while names were asked for.
    pub(super) fn arrange(&mut self, variant: &VariantSpec) -> Result<Option<Vec<Occupant>>> {
        let Context { args, catalogue, settings, defaults, .. } = self.context;
        let mut players =
            args.players.iter().map(|text| self.occupant(text)).collect::<Result<Vec<_>>>()?;
        if self.context.front_end().is_for_people
            && players.is_empty()
            && args.game.seats.is_none()
            && variant.seats.clone().count() > 1
        {
            // A mistake in the variant should come before the questions, not after them.
            variant.build(None)?;
            let named = noughts_ui::plain::ask_names(*variant.seats.end(), |name| {
                self.named(name).map_err(|error| error.message)
            });
            let Some(named) = named.map_err(output::failure)? else { return Ok(None) };
            players = named;
        }
        let seats = args.game.seats.unwrap_or(players.len().max(*variant.seats.start()));
        if seats < players.len() {
            return Err(Error::bad_input(format!(
                "-p gives {} players, but --seats is {seats}; leave --seats out",
                players.len()
            )));
        } else if !variant.seats.contains(&seats) {
            variant.build(Some(seats))?;
        }
        if players.len() < seats
            && !players.iter().any(|player| matches!(player, Occupant::Human { .. }))
        {
            players.insert(0, self.human(None, None)?);
        }
        if players.len() < seats {
            catalogue
                .bot(&defaults.opponent)
                .map_err(|error| settings.blame("play", "opponent", error))?;
            players.resize_with(seats, || Occupant::Bot(defaults.opponent.clone()));
        }
        Ok(Some(players))
    }

    pub(super) fn occupant(&mut self, text: &str) -> Result<Occupant> {
        // A nickname may hold anything, even what looks like options or a file's ending.
        let nickname = text
            .trim()
            .strip_prefix('@')
            .filter(|nickname| !nickname.is_empty() && !std::path::Path::new(text).is_file());
        if nickname.is_some() {
            return self.human(None, nickname);
        }
        match self.context.catalogue.player(text)? {
            PlayerSpec::Human { name, profile } => self.human(name, profile.as_deref()),
            PlayerSpec::Bot(_) => Ok(Occupant::Bot(text.to_owned())),
        }
    }

    /// Someone who typed their name, or `@` and their nickname.
    fn named(&mut self, name: &str) -> Result<Occupant> {
        let nickname = name.strip_prefix('@');
        self.human(nickname.is_none().then(|| name.to_owned()), nickname)
    }

    fn human(&mut self, name: Option<String>, nickname: Option<&str>) -> Result<Occupant> {
        let profile = nickname.map(|nickname| self.profile(nickname)).transpose()?.flatten();
        let default = profile
            .as_ref()
            .map(|profile| profile.nickname.as_str())
            .or(nickname)
            .unwrap_or("human");
        Ok(Occupant::Human {
            name: name.unwrap_or_else(|| default.to_owned()),
            profile: profile.map(|profile| profile.id),
        })
    }

    /// `None` if the store cannot be used, which need not stop the game.
    fn profile(&mut self, nickname: &str) -> Result<Option<Profile>> {
        let profile = match self.store.get_or_insert_with(|| open_store(self.context.catalogue)) {
            Ok(store) => store.profile(nickname)?,
            Err(error) => {
                self.warning = Some(format!("{error}. You play as a guest."));
                return Ok(None);
            }
        };
        if self.seated.contains(&profile.id) {
            return Err(Error::bad_input(format!(
                "{} cannot take two seats; let a guest (`human`) take one",
                quoted(&profile.nickname)
            )));
        }
        self.seated.push(profile.id);
        Ok(Some(profile))
    }
}

/// The occupants, loaded. Each list is by player.
pub(super) struct LoadedPlayers {
    pub(super) players: Vec<(Player, Option<BotSpec>)>,
    pub(super) profiles: Vec<Option<Profile>>,
}

impl LoadedPlayers {
    /// A profile that has been removed since a game was left plays on as a guest.
    pub(super) fn load(occupants: &[Occupant], catalogue: &Catalogue) -> Result<Self> {
        let needs_store = occupants
            .iter()
            .any(|occupant| matches!(occupant, Occupant::Human { profile: Some(_), .. }));
        let known = if needs_store { open_store(catalogue)?.profiles()? } else { Vec::new() };
        let load = |(id, occupant): (usize, &Occupant)| match occupant {
            Occupant::Human { name, profile } => {
                let profile = known.iter().find(|known| Some(known.id) == *profile).cloned();
                let mut player = Player::new(id, name, true);
                player.symbol = profile.as_ref().map(|profile| profile.symbol.clone());
                Ok(((player, None), profile))
            }
            Occupant::Bot(text) => {
                Ok(((Player::new(id, text, false), Some(catalogue.bot(text)?)), None))
            }
        };
        let (players, profiles) = occupants.iter().enumerate().map(load).collect::<Result<_>>()?;
        Ok(Self { players, profiles })
    }
}
