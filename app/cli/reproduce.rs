//! Adds to a bot's forfeit the command that makes it happen again.

use std::sync::Arc;

use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Conclusion, Error, ErrorKind, Reload, Result, Seating,
    Variant, judge,
};
use noughts_host::{BotSpec, Catalogue};
use noughts_sdk::{Move, Position};

use crate::flags::{BotFlags, GameFlags};

/// A command as a POSIX shell reads it.
pub fn command_line(words: &[String]) -> String {
    // Quoting fails only on a zero byte, which is allowed here and escaped when it is printed.
    let quoter = shlex::Quoter::new().allow_nul(true);
    quoter.join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// The flags that make the same game with the same budgets, all but the seed.
pub fn same_conditions(
    catalogue: &Catalogue,
    game: &GameFlags,
    variant: &Variant,
    bots: &BotFlags,
) -> Vec<String> {
    let flags = [
        (
            "--seats",
            Some(variant.game.seats()).filter(|&seats| seats != 2).map(|seats| seats.to_string()),
        ),
        ("--time", bots.time.map(|time| time.to_string())),
        ("--nodes", bots.nodes.map(|nodes| nodes.to_string())),
        ("--threads", bots.threads.map(|threads| threads.to_string())),
    ];
    let repeated = game.set.iter().map(|set| ("--set", Some(set.clone()))).chain(
        catalogue.libraries().iter().map(|path| ("--plugin", Some(path.display().to_string()))),
    );
    let pairs = repeated.chain(flags).filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
    pairs.flatten().chain(bots.no_helpers.then(|| "--no-helpers".to_owned())).collect()
}

pub struct Reproducible {
    inner: Arc<dyn BotFactory>,
    command: Arc<ThinkCommand>,
}

struct ThinkCommand {
    variant: Arc<Variant>,
    words: Vec<String>,
}

impl Reproducible {
    /// `variant_text` is the variant as the user named it, and `flags` are [`same_conditions`].
    pub fn new(
        inner: Arc<dyn BotFactory>,
        bot: &BotSpec,
        variant: &Arc<Variant>,
        variant_text: &str,
        flags: &[String],
    ) -> Self {
        let words = ["noughts", "think", variant_text, &bot.source]
            .map(String::from)
            .into_iter()
            .chain(flags.iter().cloned())
            .collect();
        Self { inner, command: Arc::new(ThinkCommand { variant: Arc::clone(variant), words }) }
    }
}

impl ThinkCommand {
    /// `first_turn` is the number of moves that had been played when the bot was first asked.
    fn explain(&self, failure: Error, seed: u64, history: &[Move], first_turn: usize) -> Error {
        if failure.kind != ErrorKind::Bot {
            return failure;
        }
        let names = Position::start(&self.variant.game).and_then(|position| {
            history
                .iter()
                .map(|&mv| self.variant.notation.move_name(&position, mv))
                .collect::<noughts_sdk::Result<Vec<_>>>()
        });
        let mut words = self.words.clone();
        words.extend(["--seed".to_owned(), seed.to_string()]);
        words.extend(
            names
                .ok()
                .filter(|names| !names.is_empty())
                .into_iter()
                .flat_map(|names| ["--moves".to_owned(), names.join(" ")]),
        );
        if first_turn < history.len() {
            words.extend(["--since".to_owned(), first_turn.to_string()]);
        }
        failure.and(format_args!("To see it again: {}", command_line(&words)))
    }
}

impl BotFactory for Reproducible {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let inner = self
            .inner
            .begin(seating)
            .map_err(|failure| self.command.explain(failure, seating.seed, &[], 0))?;
        Ok(Box::new(ReproducibleBot {
            inner,
            command: Arc::clone(&self.command),
            seed: seating.seed,
            first_turn: None,
        }))
    }

    fn prepare(&self, observer: &dyn BotObserver) -> Result<()> {
        self.inner.prepare(observer)
    }

    fn reload(&self) -> Reload {
        self.inner.reload()
    }
}

struct ReproducibleBot {
    inner: Box<dyn Bot>,
    command: Arc<ThinkCommand>,
    seed: u64,
    first_turn: Option<usize>,
}

impl Bot for ReproducibleBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let first_turn = *self.first_turn.get_or_insert(position.history().len());
        let legal = |answer: Answer| {
            judge(&answer, position, &self.command.variant.notation, &mut Vec::new())
                .map(|()| answer)
        };
        self.inner.choose(position, observer).and_then(legal).map_err(|failure| {
            self.command.explain(failure, self.seed, position.history(), first_turn)
        })
    }

    fn end(&mut self, position: &Position, conclusion: &Conclusion) {
        self.inner.end(position, conclusion);
    }
}
