//! Adds to a bot's forfeit the command that makes it happen again.

use std::sync::Arc;

use itertools::Itertools;
use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Conclusion, Error, ErrorKind, Reload, Result, Seating,
    Variant, judge,
};
use noughts_host::{BotSpec, Catalogue};
use noughts_sdk::{Move, Position, Seats};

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
    let mut words = [
        flag("--set", &game.set),
        flag("--plugin", catalogue.libraries().iter().map(|path| path.display())),
        flag("--seats", Some(variant.game.seats()).filter(|&seats| seats != 2)),
        flag("--time", bots.time),
        flag("--nodes", bots.nodes),
        flag("--threads", bots.threads),
    ]
    .concat();
    words.extend(bots.no_helpers.then(|| "--no-helpers".to_owned()));
    words
}

/// The flag's name before each of its values.
fn flag(name: &str, values: impl IntoIterator<Item: ToString>) -> Vec<String> {
    values.into_iter().flat_map(|value| [name.to_owned(), value.to_string()]).collect()
}

#[derive(Clone)]
pub struct Reproducible {
    inner: Arc<dyn BotFactory>,
    variant: Arc<Variant>,
    /// The start of the `think` command.
    words: Arc<[String]>,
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
        let start = ["noughts", "think", variant_text, &bot.source].map(String::from);
        Self { inner, variant: Arc::clone(variant), words: [&start, flags].concat().into() }
    }

    /// `first_turn` is the number of moves that had been played when the bot was first asked.
    fn explain(&self, failure: Error, seed: u64, history: &[Move], first_turn: usize) -> Error {
        if failure.kind != ErrorKind::Bot {
            return failure;
        }
        let names = Position::start(&self.variant.game).and_then(|position| {
            let name = |&mv| self.variant.notation.move_name(&position, mv);
            history.iter().map(name).process_results(|mut names| names.join(" "))
        });
        let words = [
            self.words.to_vec(),
            flag("--seed", [seed]),
            flag("--moves", names.ok().filter(|_| !history.is_empty())),
            flag("--since", (first_turn < history.len()).then_some(first_turn)),
        ];
        failure.and(format_args!("To see it again: {}", command_line(&words.concat())))
    }
}

impl BotFactory for Reproducible {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let seed = seating.seed;
        let inner = self.inner.begin(seating).map_err(|error| self.explain(error, seed, &[], 0))?;
        Ok(Box::new(ReproducibleBot { inner, factory: self.clone(), seed, first_turn: None }))
    }

    fn prepare(&self, observer: &dyn BotObserver) -> Result<()> {
        self.inner.prepare(observer)
    }

    fn reload(&self) -> Reload {
        self.inner.reload()
    }

    fn learns(&self) -> bool {
        self.inner.learns()
    }
}

struct ReproducibleBot {
    inner: Box<dyn Bot>,
    factory: Reproducible,
    seed: u64,
    first_turn: Option<usize>,
}

impl Bot for ReproducibleBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let first_turn = *self.first_turn.get_or_insert(position.history().len());
        let explain =
            |error| self.factory.explain(error, self.seed, position.history(), first_turn);
        let answer = self.inner.choose(position, observer).map_err(explain)?;
        judge(&answer, position, &self.factory.variant.notation, &mut Vec::new())
            .map_err(explain)?;
        Ok(answer)
    }

    fn end(&mut self, position: &Position, conclusion: &Conclusion) {
        self.inner.end(position, conclusion);
    }

    fn finish(&mut self, end: &Position, winners: Seats, observer: &dyn BotObserver) -> Result<()> {
        self.inner.finish(end, winners, observer)
    }
}
