//! Earlier names of items that were only renamed.

use std::sync::Arc;

use noughts_core::{BotFactory, Result, Variant};

use crate::{BotSpec, Catalogue, Conditions};

impl Catalogue {
    #[deprecated(note = "use `variant_names`")]
    pub fn shelved_variants(&self) -> Vec<String> {
        self.variant_names()
    }

    #[deprecated(note = "renamed to `bot_factory`")]
    pub fn entrant(
        &self,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        conditions: &Conditions,
    ) -> Result<Arc<dyn BotFactory>> {
        self.bot_factory(bot, variant, conditions)
    }
}
