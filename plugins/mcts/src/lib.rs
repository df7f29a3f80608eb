//! Monte Carlo tree search, for any rules and any number of seats.

mod best_first;
mod forcing;
mod general;
mod selection;
mod strategy;
mod tally;
mod tree;
mod uct;
mod world;
mod worth;

use noughts_kernels::{Pondering, ponder_option};
use noughts_sdk::{Kind, Manifest, OptionSpec, Plugin, Result, StrategySetup, Value};
pub use strategy::{Mcts, Settings};

pub fn plugin() -> Plugin {
    let flag = |name, help| OptionSpec::with_default(name, Value::Bool(false), help);
    let exploration =
        "How readily it tries moves that have done badly. Default: 0.6, or less if guided.";
    let manifest = Manifest::new("mcts", "Monte Carlo tree search: tries many random games.")
        .option(OptionSpec::new("exploration", Kind::Number, exploration).range(0, 100))
        .option(flag(
            "guided",
            "Use the lines and the estimates of the rules, and never overlook a win or a loss in one.",
        ))
        .option(flag("threats", "As `guided`, and with two seats look for wins by forcing moves."))
.option(ponder_option());
    Plugin::strategy(manifest, create)
}

noughts_sdk::export!(plugin as noughts_plugin_mcts);

fn create(setup: &StrategySetup) -> Result<Pondering<Mcts>> {
    let settings = Settings {
        exploration: setup.options.number("exploration").map(|exploration| exploration as f32),
        guided: setup.options.flag("guided"),
        threats: setup.options.flag("threats"),
    };
    Ok(Pondering::new(Mcts::new(&setup.game, settings)?, setup))
}
