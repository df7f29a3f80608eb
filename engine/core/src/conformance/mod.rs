//! One test for all rules, in any language: do they keep the promises of the plugin interface?
//!
//! It plays seeded random games, so it can find a fault but cannot prove that there is none.

mod games;
mod keys;
mod lines;
mod names;
mod playouts;
mod positional;
mod reasons;
mod symmetries;

use noughts_sdk::{Context, Fault, Game, Move, Result, Rng, Standing, State, StateBuf, View};

use crate::{RulesSource, Variant};

/// In cells and moves looked at. No game is begun past it, so a large board gets fewer.
const WORK: usize = 2_000_000;

#[derive(Debug)]
pub struct Passed {
    pub games: usize,
    pub moves: usize,
    /// The extensions that the rules offer, each of which was held to the plain calls.
    pub extensions: Vec<&'static str>,
    /// Something that looks wrong, but breaks no promise.
    pub doubt: Option<String>,
}

#[derive(Debug)]
pub struct Breach {
    pub what: String,
    /// The names of the moves that lead to it.
    pub moves: Vec<String>,
}

/// Plays up to `games` games. `alive` is called often, for a caller that watches for a hang.
pub fn check(
    variant: &Variant,
    seed: u64,
    games: usize,
    alive: &dyn Fn(),
) -> std::result::Result<Passed, Breach> {
    let context = variant.game.open();
    let context = context.map_err(|fault| Breach { what: fault.to_string(), moves: Vec::new() })?;
    let game = &variant.game;
    let mut checker =
        Checker { variant, game, context, rng: Rng(seed), history: Vec::new(), work: 0, alive };
    checker
        .run(games)
        .map_err(|fault| Breach { what: fault.to_string(), moves: checker.names(&checker.history) })
}

struct Checker<'a> {
    variant: &'a Variant,
    game: &'a Game,
    context: Context,
    rng: Rng,
    /// The moves that lead to the position under examination.
    history: Vec<Move>,
    work: usize,
    alive: &'a dyn Fn(),
}

/// All that the rules say of a state.
#[derive(PartialEq)]
struct Observed {
    standing: Standing,
    moves: Vec<Move>,
    view: View,
    estimate: Option<noughts_sdk::Estimate>,
    variables: Vec<Vec<i64>>,
}

impl Observed {
    /// Whether a player could not tell them apart. Variables are only a copy of the state.
    fn looks_like(&self, other: &Self) -> bool {
        (self.standing, &self.moves, &self.view, self.estimate)
            == (other.standing, &other.moves, &other.view, other.estimate)
    }
}

impl Checker<'_> {
    fn run(&mut self, games: usize) -> Result<Passed> {
        let (lines, maps) = (self.checked_lines()?, self.game.symmetries()?);
        let (positional, has_playouts) = (self.game.positional(), self.offers_playouts()?);
        let (mut names, mut keys) = (names::Names::default(), keys::Keys::default());
        let (mut played, mut moves, mut any_ended) = (0, 0, false);
        let (mut any_decided, mut any_reason) = (false, false);
        while played < games && self.work < WORK {
            let game = self.play_game(&mut names)?;
            self.check_repeatable(&game)?;
            for sample in &game.samples {
                self.go_to(&game, sample);
                keys.note(self, &sample.state, &sample.observed)?;
                // A script may light up any cells, whatever its lines.
                if let (Some(lines), RulesSource::Plugin(_)) = (lines, &self.variant.recipe.rules) {
                    lines::check_winning_cells(lines, &sample.observed.view)?;
                }
            }
            keys.try_other_orders(self, &game)?;
            positional.map_or(Ok(()), |promise| self.check_positional(promise, &game))?;
            maps.as_ref().map_or(Ok(()), |maps| self.check_symmetries(maps, played, &game))?;
            if played < reasons::GAMES {
                any_reason |= self.check_reasons(&game)?;
            }
            if has_playouts && played < playouts::GAMES {
                self.check_playouts(&game, played)?;
            }
            (played, moves) = (played + 1, moves + game.moves.len());
            any_ended |= game.ended;
            any_decided |=
                game.samples.last().is_some_and(|sample| sample.observed.moves.is_empty());
        }
        self.history.clear();
        require(
            any_ended || played == 0 || self.variant.recipe.max_moves.is_some(),
            || "no game ended before the move limit; see that a move changes the position, or else set `max_moves` in the variant",
        )?;
        let doubt = keys.needless_difference(self);
        // A script's variables are its position by definition, whether or not they matter.
        if let (Some(what), RulesSource::Plugin(_)) = (&doubt, &self.variant.recipe.rules) {
            return Err(Fault::failed(format!(
                "{what}; keep caches and the last move past `key_size`"
            )));
        }
        let undecided = "the rules ended none of these games; see that a move changes the position";
        let doubt = doubt.or_else(|| (!any_decided).then(|| undecided.to_owned()));
        let offered = [
            ("lines/1", lines.is_some()),
            ("positional/1", positional.is_some()),
            ("symmetries/1", maps.is_some()),
            ("playouts/1", has_playouts),
            ("estimate/1", self.look(&self.start()?)?.estimate.is_some()),
            ("variables/1", !self.game.variables()?.is_empty()),
            ("why-not/1", any_reason),
        ];
        let extensions = offered.iter().filter(|(_, is)| *is).map(|(name, _)| *name).collect();
        Ok(Passed { games: played, moves, extensions, doubt })
    }

    /// None at the end.
    fn moves(&mut self, state: &State) -> Result<(Standing, Vec<Move>)> {
        (self.alive)();
        let (standing, mut moves) = (self.context.standing(state)?, Vec::new());
        if let Standing::Turn(_) = standing {
            // Rules that list too many should be told so, not corrupt memory.
            moves.reserve(2 * self.game.max_moves() + 256);
            self.context.append_moves(state, &mut moves)?;
        }
        self.work += 16 + moves.len();
        Ok((standing, moves))
    }

    fn look(&mut self, state: &State) -> Result<Observed> {
        let (standing, mut moves) = self.moves(state)?;
        moves.shrink_to_fit();
        self.work += self.game.shape().cells();
        let estimate = if moves.is_empty() { None } else { self.context.estimate(state)? };
        let variables =
            (0..self.game.variables()?.len()).map(|at| self.context.variable(state, at));
        let variables = variables.collect::<Result<_>>()?;
        Ok(Observed { standing, moves, view: self.context.view(state)?, estimate, variables })
    }

    fn start(&self) -> Result<StateBuf> {
        self.changed(&StateBuf::zeroed(self.game.state_size()), |state| self.context.start(state))
    }

    fn after(&self, state: &State, mv: Move) -> Result<StateBuf> {
        self.changed(state, |state| self.context.play(state, mv))
    }

    /// Lets the rules change a copy of a state, with guard bytes behind it.
    fn changed(
        &self,
        state: &State,
        change: impl FnOnce(&mut State) -> Result<()>,
    ) -> Result<StateBuf> {
        const GUARD: [u64; 32] = [0xa5c3_96f0_5a3c_690f; 32];
        let mut words = [state.words(), &GUARD].concat();
        change(State::from_words_mut(&mut words[..state.words().len()]))?;
        let (inside, guard) = std::hint::black_box(&words).split_at(state.words().len());
        require(
            guard == GUARD,
            || "the rules wrote past the end of the state; raise `state_size`",
        )?;
        Ok(State::from_words(inside).into())
    }

    fn key<'s>(&self, state: &'s State) -> &'s [u8] {
        &state[..self.game.key_size()]
    }

    fn name(&self, mv: Move) -> String {
        let parts = self.context.describe(mv);
        parts.map_or_else(|_| format!("#{mv}"), |parts| self.variant.notation.name(&parts))
    }

    fn names(&self, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|&mv| self.name(mv)).collect()
    }

    /// A position, for a message.
    fn place(&self, moves: &[Move]) -> String {
        match moves {
            [] => "the start".to_owned(),
            _ => format!("\"{}\"", self.names(moves).join(" ")),
        }
    }
}

fn require<T: Into<String>>(holds: bool, what: impl FnOnce() -> T) -> Result<()> {
    if holds { Ok(()) } else { Err(Fault::failed(what())) }
}
