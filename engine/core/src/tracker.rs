//! What a listener needs to remember of the events so far.

use std::sync::Arc;

use crate::record::GameRecord;
use crate::{Conclusion, Event, Played, Table, Turn};

#[derive(Default)]
pub struct Tracker {
    pub table: Option<Arc<Table>>,
    /// The turn that is being played, if any.
    pub turn: Option<Arc<Turn>>,
    /// Every move of this game, from its first.
    pub moves: Vec<Played>,
}

impl Tracker {
    pub fn follow(&mut self, event: &Event) {
        match event {
            Event::Started(table) => {
                *self = Self {
                    table: Some(Arc::clone(table)),
                    turn: None,
                    moves: table.opening.clone(),
                }
            }
            Event::Turn(turn) => self.turn = Some(Arc::clone(turn)),
            Event::Moved { played, .. } => self.moves.push(played.clone()),
            Event::Undone { count } => self.moves.truncate(self.moves.len().saturating_sub(*count)),
            Event::Ended { .. } => self.turn = None,
            Event::Rejected { .. } | Event::Paused { .. } | Event::Stopped { .. } => {}
        }
    }

    pub fn move_names(&self) -> Vec<String> {
        self.moves.iter().map(|played| played.name.clone()).collect()
    }

    /// The game that has just ended.
    pub fn record(&self, conclusion: &Conclusion) -> Option<GameRecord> {
        let table = self.table.as_ref()?;
        let players = table.players.iter().map(|player| player.name.clone()).collect();
        let opening = table
            .opening
            .iter()
            .zip(&self.moves)
            .take_while(|(given, played)| given.mv == played.mv)
            .count();
        Some(GameRecord {
            opening,
            seed: Some(table.seed),
            ..GameRecord::new(players, self.move_names(), conclusion)
        })
    }

    /// The table and the turn, while a human is to move.
    pub fn human_turn(&self) -> Option<(&Table, &Turn)> {
        let (table, turn) = (self.table.as_deref()?, self.turn.as_deref()?);
        table.players[turn.seat].is_human.then_some((table, turn))
    }
}
