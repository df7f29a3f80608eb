//! Plays a transcript under its rules, which makes it a record like one of our own.

use std::collections::HashMap;
use std::sync::Arc;

use noughts_core::record::GameRecord;
use noughts_core::text::quoted;
use noughts_core::{Conclusion, Error, ErrorKind, Reason, Recipe, Result, Variant};
use noughts_host::Catalogue;
use noughts_sdk::{Cell, Move, MoveParts, Position, Seats};

use super::transcript::{Damage, Read, Stone, Transcript, damage};
use crate::reach::Reach;
use crate::rule::{Rule, size_option};

/// That of the stock variants of five in a row.
const USUAL_SIZE: [usize; 2] = [15, 15];
const MAX_KEPT_VARIANTS: usize = 16;

pub(super) struct Referee<'a> {
    catalogue: &'a Catalogue,
    /// The user's, for games that do not state their rule.
    rules: Option<Recipe>,
    /// By size and rule. With no rule, it is the user's.
    variants: HashMap<([usize; 2], Option<Rule>), Loaded>,
}

struct Loaded {
    variant: Variant,
    recipe: Arc<Recipe>,
    /// The move that marks each cell, with its name, once it has been seen.
    moves: Vec<Option<(Move, String)>>,
}

impl<'a> Referee<'a> {
    pub(super) fn new(catalogue: &'a Catalogue, rules: Option<Recipe>) -> Self {
        Self { catalogue, rules, variants: HashMap::new() }
    }

    pub(super) fn has_rules(&self) -> bool {
        self.rules.is_some()
    }

    /// Whether the game states another rule than the user's.
    pub(super) fn is_overruled_by(&self, game: &Transcript) -> bool {
        game.is_rule_stated && self.rules.as_ref().is_some_and(|rules| rules.name != game.rule.name)
    }

    pub(super) fn replay(&mut self, game: &Transcript) -> Read<(Arc<Recipe>, GameRecord)> {
        let key = (game.size, Some(game.rule).filter(|_| game.is_rule_stated || !self.has_rules()));
        let mut loaded = match self.variants.remove(&key) {
            Some(loaded) => loaded,
            None => self.load(key.0, key.1).map_err(at(game.line))?,
        };
        let replayed = loaded
            .replay(game, game.is_rule_stated || self.has_rules())
            .map(|record| (Arc::clone(&loaded.recipe), record));
        if self.variants.len() == MAX_KEPT_VARIANTS {
            self.variants.clear();
        }
        self.variants.insert(key, loaded);
        replayed
    }

    /// On another board than its own a variant gets another name, so that a report can choose.
    fn load(&self, size @ [columns, rows]: [usize; 2], rule: Option<Rule>) -> Result<Loaded> {
        let mut recipe = match (rule, &self.rules) {
            (None, Some(rules)) => rules.clone(),
            _ => rule.unwrap_or(Rule::FIVE_OR_MORE).recipe(USUAL_SIZE),
        };
        let mut variant = self.catalogue.rebuild(&recipe)?;
        if variant.game.shape().sizes().len() == 2 && variant.game.shape().sizes() != size {
            recipe.name += &format!("-{columns}x{rows}");
            recipe.options.insert("size".to_owned(), size_option(size));
            variant = self.catalogue.rebuild(&recipe)?;
        }
        if variant.game.shape().sizes() != size || variant.game.seats() != 2 {
            return Err(Error::bad_input(format!(
                "{} is not for two players on a board of {columns}x{rows}; give `--rules` another",
                quoted(&recipe.name)
            )));
        }
        let (recipe, moves) = (Arc::new(variant.recipe.clone()), vec![None; columns * rows]);
        Ok(Loaded { variant, recipe, moves })
    }
}

fn at<E: Into<Error>>(line: u64) -> impl Fn(E) -> Damage {
    move |error| Damage { line, error: error.into() }
}

impl Loaded {
    fn replay(&mut self, game: &Transcript, is_rule_known: bool) -> Read<GameRecord> {
        let mut position = self.set_up(game)?;
        let name = |&mv: &Move| self.variant.notation.move_name(&position, mv);
        let set_up = position.history().iter().map(name).collect::<noughts_sdk::Result<Vec<_>>>();
        let (mut names, mut legal) = (set_up.map_err(at(game.line))?, Vec::new());
        let opening = names.len();
        let advice = if is_rule_known { "" } else { "; if it had other rules, give `--rules`" };
        let rules = quoted(&self.recipe.name);
        for stone in &game.moves {
            let place = || format!("move {}", names.len() + 1);
            if position.turn().is_none() {
                let why =
                    format!("{} comes after the end of the game under {rules}{advice}", place());
                return damage(stone.line, why);
            }
            let played = self.play(&mut position, stone, &mut legal);
            names.push(played.map_err(|error| error.at(place())).map_err(at(stone.line))?);
        }
        let conclusion = match (position.outcome(), &game.result) {
            (Some(outcome), Some((line, stated))) if outcome.winners != stated.winners => {
                let why = format!("the moves give another result than this under {rules}{advice}");
                return damage(*line, why);
            }
            (Some(outcome), _) => outcome.into(),
            (None, Some((_, stated))) => stated.clone(),
            (None, None) => Conclusion::new(Seats::NOBODY, Reason::Unknown),
        };
        Ok(GameRecord { opening, ..GameRecord::new(game.players.to_vec(), names, &conclusion) })
    }

    fn set_up(&self, game: &Transcript) -> Read<Position> {
        let Some(first) = game.set_up.first() else {
            return Position::start(&self.variant.game).map_err(at(game.line));
        };
        let mark = |stone: &Stone| {
            Ok((self.cell(stone).map_err(at(stone.line))?, stone.seat.unwrap_or(0)))
        };
        let marks = game.set_up.iter().map(mark).collect::<Read<Vec<_>>>()?;
        let found = Reach::new(&self.variant, &marks, game.moves.is_empty()).find();
        let found = found.map_err(|error| match error.kind {
            ErrorKind::BadInput => error.at("found no game that reaches its set-up stones"),
            _ => error,
        });
        found.map_err(at(first.line))
    }

    fn cell(&self, stone: &Stone) -> Result<Cell> {
        let (shape, [column, row]) = (self.variant.game.shape(), stone.at);
        shape.cell(&stone.at).ok_or_else(|| {
            let ((columns, rows), column, row) = (shape.board(), column + 1, row + 1);
            Error::bad_input(format!(
                "column {column}, row {row} is off the board of {columns}x{rows}"
            ))
        })
    }

    /// Gives the move's name. `legal` is working space.
    fn play(
        &mut self,
        position: &mut Position,
        stone: &Stone,
        legal: &mut Vec<Move>,
    ) -> Result<String> {
        let (cell, notation) = (self.cell(stone)?, &self.variant.notation);
        if stone.seat.is_some_and(|seat| Some(seat) != position.turn()) {
            let name = notation.cell_name(cell);
            return Err(Error::bad_input(format!("{name} is played out of turn")));
        }
        legal.clear();
        position.append_moves(legal)?;
        let parts = MoveParts { to: Some(cell), ..MoveParts::default() };
        if self.moves[cell].is_none() {
            let found = legal.iter().find(|&&mv| position.describe(mv).is_ok_and(|it| it == parts));
            self.moves[cell] = found.map(|&mv| (mv, notation.name(&parts)));
        }
        let Some((mv, name)) = self.moves[cell].as_ref().filter(|(mv, _)| legal.contains(mv))
        else {
            return Err(Error::bad_input(notation.why_illegal(position, &parts)?));
        };
        position.play(*mv)?;
        position.commit();
        Ok(name.clone())
    }
}
