//! The functions that a game can do without. One that fails gives a warning, and play goes on.

use std::collections::BTreeSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Mutex, OnceLock, PoisonError};

use noughts_sdk::{Fault, MoveParts, MoveSink, Result, Rng, Rules, Standing, State, StateBuf};

use super::game::LuaRules;
use super::host::Call;
use super::interpreter::Interpreter;
use super::moves::Parts;
use crate::vm::{Ordinal, Read, Slot};

/// `evaluate` is tried in this many positions before it is offered to searches.
const TRIAL_POSITIONS: usize = 40;

static ON_WARNING: OnceLock<fn(&str)> = OnceLock::new();

/// Sets where warnings about rules scripts go, in place of the log. `handler` gets each one once,
/// on any thread. Only the first handler that is set is used.
pub fn on_rules_warning(handler: fn(message: &str)) {
    ON_WARNING.get_or_init(|| handler);
}

pub(super) fn warn(consequence: &str, fault: &Fault) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let message = format!("{consequence}: {fault}");
    if GIVEN.lock().unwrap_or_else(PoisonError::into_inner).insert(message.clone()) {
        ON_WARNING.get().map_or_else(|| tracing::warn!("{message}"), |handler| handler(&message));
    }
}

pub(super) const EVALUATE_DROPPED: &str = "bots will play without the rules' `evaluate`";

impl Interpreter {
    /// How the mover stands, unless `evaluate` has failed on any thread.
    pub fn evaluate(&self, state: &State) -> Option<f64> {
        let evaluate =
            self.evaluate.as_ref().filter(|_| !self.spec.evaluate_failed.load(Relaxed))?;
        let seat = |call: &Call| call.give(Ordinal(self.spec.turn(state)));
        let read = |guess: Slot| {
            let number = guess.number().filter(|number| (-1.0..=1.0).contains(number));
            number.ok_or_else(|| guess.wrong("`evaluate` must return a number from -1 to 1"))
        };
        let drop_it = |fault: &Fault| {
            if !self.spec.evaluate_failed.swap(true, Relaxed) {
                warn(EVALUATE_DROPPED, fault);
            }
        };
        self.call(evaluate, state, seat, read).inspect_err(drop_it).ok()
    }

    /// The script is not asked about a word that it has not declared.
    pub fn why_not(&self, state: &State, typed: &MoveParts) -> Option<String> {
        let (why_not, spec, &MoveParts { from, to, mark, .. }) =
            (self.why_not.as_ref()?, &self.spec, typed);
        let index =
            |word: &str| spec.settings.words.iter().position(|known| known.to_lowercase() == word);
        let word =
            typed.word.as_ref().map_or(Some(None), |word| index(&word.to_lowercase()).map(Some))?;
        let refused = spec.move_table(Parts { to, mark, word, from }, spec.turn(state));
        let read =
            |text: Slot| text.is_true().then(|| text.string("what `why_not` returns")).transpose();
        let reason = self.call(why_not, state, |call| call.give(refused), read);
        reason.inspect_err(|fault| warn("the rules' `why_not` failed", fault)).ok()?
    }
}

/// Whether there is an `evaluate` that works in the first positions of a random game.
pub(super) fn can_evaluate(mut rules: LuaRules) -> bool {
    let (spec, mut rng) = (rules.0.spec.clone(), Rng(0));
    if rules.0.evaluate.is_none() || spec.info.seats != 2 {
        return false;
    }
    let mut play = || -> Result<()> {
        let mut state = StateBuf::zeroed(spec.info.state_size);
        rules.start(&mut state)?;
        for _ in 0..TRIAL_POSITIONS {
            if matches!(spec.standing(&state), Standing::Over(_))
                || rules.0.evaluate(&state).is_none()
            {
                break;
            }
            let mut moves = Vec::new();
            MoveSink::append(&mut moves, spec.info.max_moves, |sink| rules.moves(&state, sink))?;
            rules.play(&mut state, moves[rng.below(moves.len())])?;
        }
        Ok(())
    };
    // A fault in another function is reported when a game reaches it.
    let _ = play();
    !spec.evaluate_failed.load(Relaxed)
}
