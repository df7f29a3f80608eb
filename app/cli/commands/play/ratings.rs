//! What the stock bots are rated as, and the name under which a variant's ratings are kept.

use std::collections::BTreeMap;

use itertools::Itertools;
use noughts_core::Variant;
use noughts_host::BotSpec;
use serde::Deserialize;

use crate::flags::{BotFlags, GameFlags};

/// `[ratings]` in the settings.
#[derive(Deserialize)]
pub(super) struct BotRatings {
    skill: [f64; 10],
    #[serde(flatten)]
    named: BTreeMap<String, f64>,
}

impl BotRatings {
    /// Each step's PLAYER text and its rating, from the lowest.
    pub(super) fn ladder(&self) -> impl Iterator<Item = (String, f64)> {
        (1..).zip(self.skill).map(|(step, rating)| (format!("best:skill={step}"), rating))
    }

    /// `None` for any other bot, and for one whose budget was changed.
    pub(super) fn of(&self, bot: &BotSpec, flags: &BotFlags) -> Option<f64> {
        let text = bot.source.to_lowercase().replace(' ', "");
        let mut all =
            self.ladder().chain(self.named.clone()).chain([("best".to_owned(), self.skill[9])]);
        all.find(|(known, _)| *known == text && flags.time.is_none() && flags.nodes.is_none())
            .map(|(_, rating)| rating)
    }
}

/// Other options make another game.
pub(super) fn rated_as(variant: &Variant, flags: &GameFlags) -> String {
    [&variant.recipe.name].into_iter().chain(flags.set.iter().sorted()).join(" ")
}
