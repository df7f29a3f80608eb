//! What the start menu has to offer, from the catalogue and the store.

use noughts_core::Result;
use noughts_core::text::listed;
use noughts_profiles::{Profile, Store};
use noughts_ui::menu::{Entry, Model, VariantEntry};
use serde::Deserialize;

use super::Context;
use super::plan::Setup;
use super::seating::Occupant;
use crate::commands::profiles::{label, open_store};

pub(super) struct Offer {
    store: Result<Store>,
    variants: Vec<VariantEntry>,
    bots: Vec<Entry>,
}

impl Offer {
    /// Broken files are left out; `noughts list` says what is wrong with them.
    pub(super) fn new(context: &Context) -> Result<Self> {
        let Context { catalogue, settings, defaults, .. } = context;
        let variant = |name: &str| -> Result<_> {
            let spec = catalogue.variant(name, &[])?;
            Ok(VariantEntry {
                name: name.to_owned(),
                summary: spec.build(None)?.game.summary(),
                title: spec.title,
                seats: spec.seats,
            })
        };
        let mut variants = vec![
            variant(&defaults.variant).map_err(|error| settings.blame("play", "variant", error))?,
        ];
        let others = catalogue
            .variant_names()
            .into_iter()
            .filter(|name| !name.eq_ignore_ascii_case(&defaults.variant));
        variants.extend(others.filter_map(|name| variant(&name).ok()));

        let bot = |name: &str, about: &str| Entry {
            player: name.to_owned(),
            name: name.to_owned(),
            label: format!("Computer: {name}. {about}"),
        };
        let default = catalogue
            .bot(&defaults.opponent)
            .map_err(|error| settings.blame("play", "opponent", error))?;
        let mut bots = vec![bot(&defaults.opponent, &default.about)];
        let mut others = catalogue.bots();
        others.retain(|listing| !listing.name.eq_ignore_ascii_case(&defaults.opponent));
        others.sort_by_key(|listing| {
            let is_it = |name: &String| name.trim().eq_ignore_ascii_case(&listing.name);
            defaults.menu.iter().position(is_it).unwrap_or(usize::MAX)
        });
        bots.extend(
            others
                .iter()
                .filter_map(|listing| Some(bot(&listing.name, listing.about.as_ref().ok()?))),
        );
        Ok(Self { store: open_store(catalogue), variants, bots })
    }
}

impl Model for Offer {
    fn profiles(&self) -> Vec<Entry> {
        self.store
            .iter()
            .flat_map(Store::profiles)
            .flatten()
            .map(|profile| entry(&profile))
            .collect()
    }

    fn variants(&self) -> Vec<VariantEntry> {
        self.variants.clone()
    }

    fn bots(&self) -> Vec<Entry> {
        self.bots.clone()
    }

    fn unfinished(&self) -> Option<String> {
        let (_, recipe, game) = self.store.as_ref().ok()?.last_unfinished().ok()??;
        let players = Setup::deserialize(&game.setup).ok()?.players;
        let names = players.iter().map(|(Occupant::Human { name, .. } | Occupant::Bot(name))| name);
        let who = if players.len() > 3 {
            format!("{} players", players.len())
        } else {
            listed(names, "and")
        };
        Some(format!("{}: {who}, at move {}", recipe.title, game.moves.len() + 1))
    }

    fn warning(&self) -> Option<String> {
        self.store.as_ref().err().map(|error| format!("{error}. You can play as a guest."))
    }

    fn check_nickname(&self, nickname: &str) -> std::result::Result<(), String> {
        self.store
            .as_ref()
            .map_err(Clone::clone)
            .and_then(|store| store.check_nickname(nickname))
            .map_err(|error| error.message)
    }

    fn create_profile(
        &mut self,
        nickname: &str,
        symbol: &str,
    ) -> std::result::Result<Entry, String> {
        let store = self.store.as_mut().map_err(|error| error.to_string())?;
        store
            .add_profile(nickname, symbol)
            .map(|profile| entry(&profile))
            .map_err(|error| error.message)
    }
}

fn entry(profile: &Profile) -> Entry {
    Entry {
        player: format!("@{}", profile.nickname),
        name: profile.nickname.clone(),
        label: label(profile),
    }
}
