//! What a listener needs to remember of the events so far.

use std::sync::Arc;

use noughts_sdk::Move;

use crate::record::GameRecord;
use crate::{Conclusion, Event, Played, Table, Turn, TurnId};

/// Follows the events, and keeps the game in progress.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Tracker {
    /// The variant and the players, once a game has started.
    pub table: Option<Arc<Table>>,
    /// The turn that is being played, if any.
    pub turn: Option<Arc<Turn>>,
    /// Every move of this game, from its first.
    pub moves: Vec<Played>,
}

impl Tracker {
    /// Give it every event, in order.
    pub fn follow(&mut self, event: &Event) {
        match event {
            Event::Started(table) => {
                (self.table, self.turn) = (Some(Arc::clone(table)), None);
                self.moves.clone_from(&table.opening);
            }
            Event::HandedOver(table) => self.table = Some(Arc::clone(table)),
            Event::Turn(turn) => self.turn = Some(Arc::clone(turn)),
            Event::Moved { played, .. } => self.moves.push(played.clone()),
            Event::Undone { count } => self.moves.truncate(self.moves.len().saturating_sub(*count)),
            Event::Ended { .. } => self.turn = None,
            Event::Rejected { .. } | Event::Paused { .. } | Event::Stopped { .. } => {}
        }
    }

    /// The moves so far, by number.
    pub fn history(&self) -> Vec<Move> {
        self.moves.iter().map(|played| played.mv).collect()
    }

    /// The moves so far, by name.
    pub fn move_names(&self) -> Vec<String> {
        self.moves.iter().map(|played| played.name.clone()).collect()
    }

    /// Whether that is the turn being played.
    pub fn is_now(&self, turn: TurnId) -> bool {
        self.turn.as_ref().is_some_and(|now| now.id == turn)
    }

    /// The table and the turn, while a human is to move.
    pub fn human_turn(&self) -> Option<(&Table, &Turn)> {
        let (table, turn) = (self.table.as_deref()?, self.turn.as_deref()?);
        table.players[turn.seat].is_human.then_some((table, turn))
    }

    /// The game that has just ended.
    #[doc(hidden)]
    pub fn record(&self, conclusion: &Conclusion) -> Option<GameRecord> {
        let table = self.table.as_ref()?;
        let pairs = table.opening.iter().zip(&self.moves);
        Some(GameRecord {
            opening: pairs.take_while(|(given, played)| given.mv == played.mv).count(),
            seed: Some(table.seed),
            ..GameRecord::new(table.names(), self.move_names(), conclusion)
        })
    }
}
