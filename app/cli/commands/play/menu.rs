//! What the start menu has to offer, from the catalogue and the store.

use noughts_core::Error;
use noughts_core::text::listed;
use noughts_profiles::{Profile, Progress, Store};
use noughts_ui::menu::{Entry, Model, Remembered, VariantEntry};

use super::Context;
use super::ratings::BotRatings;
use crate::commands::profiles::{label, open_store};

/// The note in the store that has each person's last answers, the latest first.
const LAST_ANSWERS: &str = "menu";

pub(super) struct Choices {
    store: Result<Store, Error>,
    variants: Vec<VariantEntry>,
    bots: Vec<Entry>,
    ratings: BotRatings,
    remembered: Vec<Remembered>,
    may_save: bool,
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
        let (store, ratings) = (open_store(catalogue), context.settings.section("ratings")?);
        let remembered =
            store.iter().find_map(|store| store.note(LAST_ANSWERS).ok()?).unwrap_or_default();
        Ok(Self { store, variants, bots, ratings, remembered, may_save: !context.args.no_save })
    }

    /// If it cannot be stored, the game goes on, and says so when it cannot be saved either.
    pub(super) fn remember(&mut self, person: &Entry, variant: &str, opponent: Option<&Entry>) {
        let earlier = self
            .remembered(Some(person))
            .filter(|last| last.variant == variant)
            .and_then(|last| last.opponent);
        let (name, opponent) = (
            person.guests_name().map(String::from),
            opponent.map(|it| it.player.clone()).or(earlier),
        );
        let name = name.or_else(|| self.remembered(Some(person))?.name);
        self.remembered.retain(|last| last.person != person.player);
        self.remembered.insert(
            0,
            Remembered {
                person: person.player.clone(),
                name,
                variant: variant.to_owned(),
                opponent,
            },
        );
        if let (Ok(store), true) = (&mut self.store, self.may_save) {
            let _ = store.set_note(LAST_ANSWERS, &self.remembered);
        }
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

    fn ladder(&self, person: &Entry, variant: &str) -> (Vec<Entry>, Option<Entry>) {
        let entry = |(player, rating): (String, f64)| Entry {
            label: format!("Computer: {player}, rated {rating:.0}"),
            name: player.clone(),
            player,
        };
        let own = || {
            let store = self.store.as_ref().ok()?;
            Some(
                store
                    .ratings(store.profile(person.player.strip_prefix('@')?).ok()?.id)
                    .ok()?
                    .get(variant)?
                    .rating,
            )
        };
        let even = own().and_then(|own| {
            let step = entry(
                self.ratings
                    .ladder()
                    .min_by(|a, b| (a.1 - own).abs().total_cmp(&(b.1 - own).abs()))?,
            );
            Some(Entry {
                label: format!("{}. An even game for your {own:.0}.", step.label),
                ..step
            })
        });
        (self.ratings.ladder().map(entry).collect(), even)
    }

    fn remembered(&self, person: Option<&Entry>) -> Option<Remembered> {
        self.remembered
            .iter()
            .find(|last| person.is_none_or(|person| person.player == last.person))
            .cloned()
    }

    fn unfinished(&self) -> Option<String> {
        let store = self.store.as_ref().ok()?;
        let (saved, recipe) = store.game(store.last_unfinished(false).ok()??).ok()?;
        let Progress::Unfinished(game) = saved.progress else { return None };
        let names = super::names_in(&game);
        let count = names.len();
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
