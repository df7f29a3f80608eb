//! Alpha-beta search with a table and iterative deepening.
//!
//! With more than two seats it assumes that all the others play against it.

mod heuristic;
mod score;
mod searcher;
mod table;

use heuristic::Heuristic;
use noughts_kernels::{Pondering, ponder_option};
use noughts_sdk::{
    Kind, Manifest, Move, OptionSpec, Plugin, Position, Result, Search, Seat, Strategy,
    StrategySetup, Value,
};
use score::MAX_DEPTH;
use searcher::Searcher;
use table::Table;

struct Minimax {
    depth: u8,
    oversight: f64,
    table: Table,
    /// The seat that the table is for.
    us: Option<Seat>,
    heuristic: Heuristic,
}

impl Minimax {
    fn new(setup: &StrategySetup) -> Result<Self> {
        let depth = setup.options.integer("depth").unwrap_or(i64::MAX);
        Ok(Self {
            depth: depth.clamp(1, MAX_DEPTH.into()) as u8,
            oversight: setup.options.number("oversight").unwrap_or(0.0),
            table: Table::default(),
            us: None,
            heuristic: Heuristic::new(&setup.game)?,
        })
    }
}

impl Strategy for Minimax {
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        // With more seats, a score depends on which one the others are against.
        let us = position.turn().map(|seat| if position.game().seats() > 2 { seat } else { 0 });
        if std::mem::replace(&mut self.us, us) != us {
            self.table.forget();
        }
        self.heuristic.start(position)?;
        Searcher::new(position, search, &mut self.table, &mut self.heuristic)
            .deepen(self.depth, self.oversight)
    }
}

pub fn plugin() -> Plugin {
    let depth = "The most moves to look ahead. Default: as many as the budget allows.";
    let oversight = "The chance that it overlooks each of its moves, other than a win in one.";
    let manifest = Manifest::new("minimax", "Looks ahead at every move, with alpha-beta search.")
        .option(OptionSpec::new("depth", Kind::Integer, depth).range(1, MAX_DEPTH))
        .option(OptionSpec::with_default("oversight", Value::Number(0.0), oversight).range(0, 1))
        .option(ponder_option());
    Plugin::strategy(manifest, |setup| Ok(Pondering::new(Minimax::new(setup)?, setup)))
}

noughts_sdk::export!(plugin as noughts_plugin_minimax);
