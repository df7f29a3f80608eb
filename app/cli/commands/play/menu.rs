//! What the start menu has to offer, from the catalogue and the store.

use noughts_core::Error;
use noughts_core::text::listed;
use noughts_profiles::{Profile, Store};
use noughts_ui::menu::{Entry, Model, VariantEntry};
use serde::Deserialize;

use super::Context;
use super::plan::Setup;
use super::seating::Seated;
use crate::commands::profiles::{label, open_store};

pub(super) struct Choices {
    store: Result<Store, Error>,
    variants: Vec<VariantEntry>,
    bots: Vec<Entry>,
}

impl Choices {
    /// Broken files are left out; `noughts list` says what is wrong with them.
    pub(super) fn new(context: &Context) -> Result<Self, Error> {
        let Context { catalogue, defaults, .. } = context;
        let variant = |name: &str| -> Result<_, Error> {
            let spec = catalogue.variant(name, &[])?;
            let (name, summary) = (name.to_owned(), spec.build(None)?.game.summary());
            Ok(VariantEntry { name, summary, title: spec.title, seats: spec.seats })
        };
        let mut variants = vec![variant(&defaults.variant).map_err(context.blame("variant"))?];
        let mut others = catalogue.variant_names();
        others.retain(|name| !name.eq_ignore_ascii_case(&defaults.variant));
        variants.extend(others.iter().filter_map(|name| variant(name).ok()));

        let bot = |name: &str, about: &str| Entry {
            player: name.to_owned(),
            name: name.to_owned(),
            label: format!("Computer: {name}. {about}"),
        };
        let default = catalogue.bot(&defaults.opponent).map_err(context.blame("opponent"))?;
        let mut bots = vec![bot(&defaults.opponent, &default.about)];
        let mut others = catalogue.bots();
        others.retain(|listing| !listing.name.eq_ignore_ascii_case(&defaults.opponent));
        others.sort_by_key(|listing| {
            let is_it = |name: &String| name.trim().eq_ignore_ascii_case(&listing.name);
            defaults.menu.iter().position(is_it).unwrap_or(usize::MAX)
        });
        bots.extend(others.iter().filter_map(|it| Some(bot(&it.name, it.about.as_ref().ok()?))));
        Ok(Self { store: open_store(catalogue), variants, bots })
    }
}

impl Model for Choices {
    fn profiles(&self) -> Vec<Entry> {
        self.store.iter().flat_map(Store::profiles).flatten().map(entry).collect()
    }

    fn variants(&self) -> Vec<VariantEntry> {
        self.variants.clone()
    }

    fn bots(&self) -> Vec<Entry> {
        self.bots.clone()
    }

    fn unfinished(&self) -> Option<String> {
        let (_, recipe, game) = self.store.as_ref().ok()?.last_unfinished(false).ok()??;
        let players = Setup::deserialize(&game.setup).ok()?.players;
        let names = players.iter().map(Seated::name);
        let count = players.len();
        let who = if count > 3 { format!("{count} players") } else { listed(names, "and") };
        Some(format!("{}: {who}, at move {}", recipe.title, game.moves.len() + 1))
    }

    fn warning(&self) -> Option<String> {
        self.store.as_ref().err().map(|error| format!("{error}. You can play as a guest."))
    }

    fn check_nickname(&self, nickname: &str) -> Result<(), String> {
        let store = self.store.as_ref().map_err(Error::to_string)?;
        store.check_nickname(nickname).map_err(|error| error.message)
    }

    fn create_profile(&mut self, nickname: &str, symbol: &str) -> Result<Entry, String> {
        let store = self.store.as_mut().map_err(|error| error.to_string())?;
        store.add_profile(nickname, symbol).map(entry).map_err(|error| error.message)
    }
}

fn entry(profile: Profile) -> Entry {
    let (player, label) = (format!("@{}", profile.nickname), label(&profile));
    Entry { player, name: profile.nickname, label }
}
