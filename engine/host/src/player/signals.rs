//! Tells a bot that was killed from outside from one that kills itself to avoid a loss.
//!
//! The signal does not say who sent it. So the bot is asked the same in fresh processes, and it is
//! at fault only if the same happens each time.

use std::sync::Arc;

use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Conclusion, Error, Result, Seating, Variant,
};
use noughts_sdk::{Position, Seat};

const RETRIES: usize = 2;

/// For native code and outside programs. A script cannot send a signal.
#[derive(Clone)]
pub(super) struct SignalCheck {
    pub(super) inner: Arc<dyn BotFactory>,
    pub(super) variant: Arc<Variant>,
}

/// The first error, unless a fresh attempt shows no signal.
fn confirm(first: Error, mut attempt: impl FnMut() -> Result<()>) -> Error {
    let repeats = |_| attempt().is_err_and(|error| error.signal == first.signal);
    if first.signal.is_none() || !(0..RETRIES).all(repeats) {
        return first;
    }
    let what = first.message.split(';').next().unwrap_or_default();
    Error::bot(format!("{what}, and again each time that it was tried"))
}

impl BotFactory for SignalCheck {
    fn prepare(&self, observer: &dyn BotObserver) -> Result<()> {
        self.inner.prepare(observer)
    }

    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let begin = || self.inner.begin(seating);
        let bot = begin().map_err(|error| confirm(error, || begin().map(drop)))?;
        let (seat, names, seed) = (seating.seat, seating.names.to_vec(), seating.seed);
        Ok(Box::new(CheckedBot { bot, check: self.clone(), seat, names, seed, first_turn: None }))
    }
}

struct CheckedBot {
    bot: Box<dyn Bot>,
    check: SignalCheck,
    seat: Seat,
    names: Vec<String>,
    seed: u64,
    /// How many moves had been played when it was first asked.
    first_turn: Option<usize>,
}

impl CheckedBot {
    /// A fresh bot is asked on each of its turns, in case it remembers them.
    fn ask_again(&self, end: &Position, observer: &dyn BotObserver) -> Result<()> {
        let Self { seat, ref names, seed, .. } = *self;
        let mut bot = self.check.inner.begin(&Seating { seat, names, seed, observer })?;
        let first_turn = self.first_turn.unwrap_or(0).min(end.history().len());
        let (before, later) = end.history().split_at(first_turn);
        let mut position = self.check.variant.committed(before)?;
        for &mv in later {
            if position.turn() == Some(seat) {
                bot.choose(&position, observer)?;
            }
            position.play(mv)?;
            position.commit();
        }
        bot.choose(&position, observer).map(drop)
    }
}

impl Bot for CheckedBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        self.first_turn.get_or_insert(position.history().len());
        let answer = self.bot.choose(position, observer);
        answer.map_err(|error| confirm(error, || self.ask_again(position, observer)))
    }

    fn end(&mut self, position: &Position, conclusion: &Conclusion) {
        self.bot.end(position, conclusion);
    }
}
