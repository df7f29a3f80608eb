//! What a script may use beside its own code: the stock library, and the built-in bots.

use std::sync::Arc;

use noughts_core::Error;
use noughts_lua::{Helper, Helpers};
use noughts_sdk::{Fault, Game};

use crate::{Catalogue, Limits};

impl Catalogue {
    /// None of the user's files or libraries are among them.
    pub fn lua_helpers(&self) -> Helpers {
        let stock = Self::of_stock(self.stock.clone());
        let library = Arc::clone(self.lua_library());
        Helpers { library, bot: Arc::new(move |text, game| stock.helper(text, game)) }
    }

    fn helper(&self, text: &str, game: &Game) -> noughts_sdk::Result<Helper> {
        let fault = |error: Error| Fault::failed(error.message);
        let (bot, plugin) = self.built_in_bot(text).map_err(fault)?;
        let Limits { seconds, nodes, .. } = bot.limits(Limits::default());
        let options = bot.checked_options(plugin.manifest()).map_err(fault)?;
        Ok(Helper { thinker: plugin.create_thinker(game, &options)?, nodes, seconds })
    }
}
