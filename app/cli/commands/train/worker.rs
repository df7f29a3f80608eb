//! The whole run takes place in one worker, with the learner and its memory.

use std::ffi::OsString;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Instant;

use clap::Parser;
use noughts::{Error, Result};
use noughts_core::{BotObserver, NoObserver};
use noughts_host::{Catalogue, Conditions, TaskObserver, Timing};
use noughts_lab::train::{Contestant, Curve, Training};
use noughts_platform::signals::watch_for_interrupt;
use noughts_sdk::Report;
use serde::{Deserialize, Serialize};

use super::Args;
use super::summary::{Point, Summary, plotted};
use crate::Cli;
use crate::commands::Command;

#[derive(Serialize, Deserialize)]
struct Input {
    /// The command line.
    train: Vec<OsString>,
    seed: u64,
}

/// What was learnt, and the error that ended the run, if one did.
type Output = Result<(Summary, Result<()>)>;

pub(super) fn train(catalogue: &Catalogue, seed: u64, progress: &dyn BotObserver) -> Output {
    let input = serde_json::json!(Input { train: std::env::args_os().collect(), seed });
    let output = catalogue.run_task(input.to_string(), progress)?;
    serde_json::from_str(&output).map_err(|error| Error::system(error.to_string()))?
}

/// The worker's side. `None` if the input is that of another command.
pub fn task(input: &str) -> Option<String> {
    let Input { train, seed } = serde_json::from_str(input).ok()?;
    let parent = Parent { observer: TaskObserver::default(), interrupted: watch_for_interrupt() };
    let cli = Cli::try_parse_from(train).ok()?;
    let Some(Command::train(args)) = &cli.command else { return None };
    let engine = cli.engine(crate::builder()?);
    let output = engine.and_then(|engine| run(args, engine.catalogue(), seed, &parent));
    Some(serde_json::json!(output).to_string())
}

fn run(args: &Args, catalogue: &Catalogue, seed: u64, parent: &Parent) -> Output {
    let (variant, began) = (args.game.variant(catalogue, &args.variant)?, Instant::now());
    let conditions = Conditions { timing: Timing::Cpu, ..args.bots.conditions() };
    let bot = catalogue.bot(&args.bot)?;
    let (factory, memory) = catalogue.learner(&bot, &variant, &conditions)?;
    let load = |text: &String| {
        let bot = catalogue.bot(text)?;
        let factory = catalogue.bot_factory(&bot, &variant, &conditions)?;
        factory.prepare(&NoObserver).map_err(|error| error.before_play(&bot.name))?;
        Ok((bot.name, factory))
    };
    let loaded = args.against.iter().map(load).collect::<Result<Vec<_>>>()?;
    let opponents: Vec<_> =
        loaded.iter().map(|(name, factory)| Contestant { name, factory: &**factory }).collect();
    let training = Training {
        variant: &variant,
        learner: Contestant { name: &bot.name, factory: &factory },
        opponents: &opponents,
        seed,
        earlier_games: memory.games(),
        observer: parent,
    };
    let mut curve = Curve::new(args.games);
    let ended = training.run(&mut curve, |curve| {
        let score = Some(plotted(&curve.latest().into(), opponents.is_empty()));
        parent.observer.report(Report { nodes: curve.games(), score, ..Report::default() });
    });
    memory.save()?;
    let (forfeits, first_forfeit) = curve.forfeits.take().unzip();
    let summary = Summary {
        variant: variant.recipe.name.clone(),
        bot: bot.name,
        against: loaded.into_iter().map(|(name, _)| name).collect(),
        seed,
        games: curve.games(),
        curve: curve.stretches().into_iter().map(Point::from).collect(),
        seconds: began.elapsed().as_secs_f64(),
        memory: (!memory.is_empty()).then(|| memory.path().display().to_string()),
        games_in_all: memory.games(),
        forfeits: forfeits.unwrap_or(0),
        first_forfeit,
    };
    Ok((summary, ended))
}

struct Parent {
    observer: TaskObserver,
    interrupted: Arc<AtomicBool>,
}

impl BotObserver for Parent {
    fn cancelled(&self) -> bool {
        self.interrupted.load(Relaxed)
    }

    fn print(&self, text: &str) {
        self.observer.print(text);
    }
}
