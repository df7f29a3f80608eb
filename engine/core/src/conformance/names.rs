//! Each legal move is listed once, and has a lasting name of its own that reads back as it.

use std::collections::HashMap;

use noughts_sdk::{Fault, Move, MoveParts, Position, Result, abi};

use super::{Checker, require};

#[derive(Default)]
pub(super) struct Names {
    /// Each move that has been met, with the number of its name.
    known: HashMap<Move, (MoveParts, usize)>,
    /// By name in lower case, since people may type either.
    numbers: HashMap<String, usize>,
    /// By a name's number: the last visit on which it was legal, and as which move.
    last_use: Vec<(usize, Move)>,
    visits: usize,
}

impl Names {
    pub(super) fn check(
        &mut self,
        checker: &mut Checker,
        position: &Position,
        moves: &[Move],
    ) -> Result<()> {
        if position.turn().is_none() {
            return Ok(());
        }
        self.visits += 1;
        let mut first_seen = None;
        for &mv in moves {
            require(mv != abi::NONE, || {
                format!("{mv} is listed as a move, and stands for no move")
            })?;
            let parts = checker.context.describe(mv).map_err(|fault| {
                Fault::failed(format!(
                    "{fault}\nThat was `describe`, for the legal move number {mv}."
                ))
            })?;
            if !self.known.contains_key(&mv) {
                self.learn(mv, checker.variant.notation.name(&parts), parts.clone());
                first_seen = Some(mv);
            }
            let (first, number) = &self.known[&mv];
            require(*first == parts, || {
                let (before, now) = (checker.variant.notation.name(first), checker.name(mv));
                format!(
                    "the move that was named {before} is now named {now}; a name may not depend on the position"
                )
            })?;
            let (visit, other) = std::mem::replace(&mut self.last_use[*number], (self.visits, mv));
            require(visit != self.visits, || match other == mv {
                true => format!(
                    "the move {} is listed twice, so two moves have one name",
                    checker.name(mv)
                ),
                false => format!("two moves have one name, {}", checker.name(mv)),
            })?;
        }
        // Reading one name looks at every move, so only a few are read here.
        for mv in first_seen.into_iter().chain([moves[checker.rng.below(moves.len())]]) {
            let name = checker.name(mv);
            let read = checker.variant.notation.parse(position, &name);
            require(read == Ok(mv), || {
                let why = read.as_ref().err().map_or("it reads as another", |error| &error.message);
                format!("the name {name} does not read back as its move: {why}")
            })?;
        }
        checker.work += 4 * moves.len();
        Ok(())
    }

    fn learn(&mut self, mv: Move, name: String, parts: MoveParts) {
        let next = self.numbers.len();
        let number = *self.numbers.entry(name.to_lowercase()).or_insert(next);
        self.last_use.resize(self.numbers.len(), (0, mv));
        self.known.insert(mv, (parts, number));
    }
}
