//! A game that is ready to play.

use noughts_sdk::{Game, Move, Position};

use crate::{Notation, Played, Recipe, Result, VariantInfo, text};

/// Rules with their options, for one number of seats. All threads can share it.
pub struct Variant {
    #[doc(hidden)]
    pub recipe: Recipe,
    /// The rules. [`Position::start`] begins a game of them.
    pub game: Game,
    /// The names of its cells and moves.
    pub notation: Notation,
}

impl Variant {
    /// What a front end needs to know of it.
    pub fn info(&self) -> VariantInfo {
        VariantInfo {
            name: self.recipe.name.clone(),
            title: self.recipe.title.clone(),
            summary: self.game.summary(),
            notation: self.notation.clone(),
            seats_own_marks: self.game.seats_own_marks(),
            move_limit: self.game.move_limit(),
        }
    }

    /// The position after moves that are given by name, and those moves. It fails at the first
    /// that is not legal.
    pub fn after<'a>(
        &self,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Result<(Position, Vec<Played>)> {
        let mut position = Position::start(&self.game)?;
        self.play_on(&mut position, moves).map(|played| (position, played))
    }

    /// As [`Variant::after`], from any position.
    #[doc(hidden)]
    pub fn play_on<'a>(
        &self,
        position: &mut Position,
        moves: impl IntoIterator<Item = &'a str>,
    ) -> Result<Vec<Played>> {
        let play = |(index, name): (usize, &str)| {
            let place = || format!("move {}, {}", index + 1, text::quoted(name));
            let mv = self.notation.parse(position, name).map_err(|error| error.at(place()))?;
            Ok(Played::make(position, mv, &self.notation)?)
        };
        moves.into_iter().enumerate().map(play).collect()
    }
}

/// These take moves that are known to be legal.
#[doc(hidden)]
impl Variant {
    /// Each move can be undone, so it keeps a state for each.
    pub fn position(&self, moves: impl IntoIterator<Item = Move>) -> noughts_sdk::Result<Position> {
        let mut position = Position::start(&self.game)?;
        moves.into_iter().try_for_each(|mv| position.play(mv))?;
        Ok(position)
    }

    /// No move can be undone.
    pub fn committed(&self, moves: &[Move]) -> noughts_sdk::Result<Position> {
        let mut position = Position::start(&self.game)?;
        moves.iter().try_for_each(|&mv| position.play(mv).map(|()| position.commit()))?;
        Ok(position)
    }

    pub fn played(&self, moves: &[Move]) -> noughts_sdk::Result<Vec<Played>> {
        let mut position = Position::start(&self.game)?;
        moves.iter().map(|&mv| Played::make(&mut position, mv, &self.notation)).collect()
    }
}
