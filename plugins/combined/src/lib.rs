//! The strongest play that we have for any game.

use noughts_mcts::{Mcts, Settings};
use noughts_sdk::{Manifest, Plugin};

pub fn plugin() -> Plugin {
    let manifest = Manifest::new("combined", "Proves what it can, and searches a tree elsewhere.");
    Plugin::strategy(manifest, |setup| {
        Mcts::new(&setup.game, Settings { threats: true, ..Settings::default() })
    })
}

noughts_sdk::export!(plugin as noughts_plugin_combined);
