//! Monte Carlo tree search, for any rules and any number of seats.

mod grower;
mod tally;
mod tree;
mod world;

use std::thread;

use grower::Grower;
use noughts_sdk::{
    Fault, Manifest, Move, OptionSpec, Plugin, Position, Result, Rng, Search, Strategy,
    StrategySetup, Value,
};
use tally::Tally;
use tree::Tree;
use world::{Direct, Tracked};

const EXPLORATION: f64 = 0.7;

struct Mcts {
    exploration: f32,
    /// One for each thread. They are kept between moves only for their memory.
    trees: Vec<Tree>,
}

impl Mcts {
    fn new(setup: &StrategySetup) -> Result<Self> {
        let exploration = setup.options.number("exploration").unwrap_or(EXPLORATION) as f32;
        Ok(Self { exploration, trees: Vec::new() })
    }
}

impl Strategy for Mcts {
    /// Each thread grows a tree of its own, and their roots are added up.
    fn choose(&mut self, position: &mut Position, search: &Search) -> Result<Move> {
        let exploration = self.exploration;
        let threads = search.threads.min(search.nodes.unwrap_or(u64::MAX) as usize).max(1);
        self.trees.resize_with(threads, Tree::default);
        let grow = |position: &mut Position, tree: &mut Tree, thread: usize| {
            let share = share_of(search, thread, threads);
            let grower = Grower::new(tree, &share, exploration, thread == 0);
            match Direct::new(position)? {
                Some(mut world) => grower.grow(&mut world),
                None => grower.grow(&mut Tracked::new(position)),
            }
        };
        let (own, others) = self.trees.split_at_mut(1);
        thread::scope(|scope| {
            let spawn = |(tree, thread)| {
                let snapshot = position.snapshot();
                scope.spawn(move || grow(&mut snapshot.open()?, tree, thread))
            };
            let helpers: Vec<_> = others.iter_mut().zip(1..).map(spawn).collect();
            grow(position, &mut own[0], 0)?;
            helpers.into_iter().try_for_each(|helper| {
                helper.join().unwrap_or_else(|_| Err(Fault::failed("a search thread panicked")))
            })
        })?;
        let mut report = Tally::of(&self.trees).report(search.seed);
        let best = match report.best {
            Some(best) => best,
            None => {
                let moves = position.moves()?;
                moves[Rng::derived(search.seed, 0).below(moves.len())]
            }
        };
        report.best = Some(best);
        search.report(report);
        Ok(best)
    }
}

/// One thread's part of the budget.
fn share_of<'a>(search: &Search<'a>, thread: usize, threads: usize) -> Search<'a> {
    let (thread, count) = (thread as u64, threads as u64);
    Search {
        seed: Rng::derived(search.seed, thread).next_u64(),
        nodes: search.nodes.map(|nodes| nodes / count + u64::from(thread < nodes % count)),
        threads: 1,
        memory: search.memory / threads,
        supervisor: search.supervisor,
    }
}

pub fn plugin() -> Plugin {
    let exploration = OptionSpec::with_default(
        "exploration",
        Value::Number(EXPLORATION),
        "How readily it tries moves that have done badly so far.",
    );
    let manifest = Manifest::new("mcts", "Monte Carlo tree search: tries many random games.")
        .option(exploration.range(0, 100));
    Plugin::strategy(manifest, Mcts::new)
}

noughts_sdk::export!(plugin as noughts_plugin_mcts);
