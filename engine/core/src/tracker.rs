//! What a listener needs to remember of the events so far.

use std::sync::Arc;
use std::time::Instant;

use noughts_sdk::Move;

use crate::record::GameRecord;
use crate::{Clocks, Conclusion, Event, Frame, Offer, Played, Table, Turn, TurnId};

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
    /// The offer that is open, if any.
    pub offer: Option<Offer>,
    /// As the last turn or result gave them, and when that was.
    clocks: Option<(Vec<f64>, Instant)>,
}

impl Tracker {
    /// Give it every event, in order.
    pub fn follow(&mut self, event: &Event) {
        if matches!(
            event,
            Event::Started(_) | Event::Undone { .. } | Event::Ended { .. } | Event::Declined { .. }
        ) {
            self.offer = None;
        }
        let readings = |frame: &Frame| {
            (!frame.clocks.is_empty()).then(|| (frame.clocks.clone(), Instant::now()))
        };
        match event {
            Event::Started(table) => {
                (self.table, self.turn, self.clocks) = (Some(Arc::clone(table)), None, None);
                self.moves.clone_from(&table.opening);
            }
            Event::HandedOver(table) => self.table = Some(Arc::clone(table)),
            Event::Seated { players } => {
                let table =
                    self.table.as_mut().filter(|table| table.players.len() == players.len());
                table.into_iter().for_each(|table| Arc::make_mut(table).players = players.to_vec());
            }
            Event::Turn(turn) => {
                (self.turn, self.clocks) = (Some(Arc::clone(turn)), readings(&turn.frame))
            }
            Event::Moved { played, .. } => self.moves.push(played.clone()),
            Event::Undone { count } => self.moves.truncate(self.moves.len().saturating_sub(*count)),
            Event::Ended { frame, .. } => (self.turn, self.clocks) = (None, readings(frame)),
            Event::Offered(offer) => self.offer = Some(offer.clone()),
            _ => {}
        }
    }

    /// The clocks as they should read now. Only the referee's decide anything.
    #[doc(hidden)]
    pub fn clocks(&self) -> Option<Clocks> {
        let (control, (mut left, since)) = (self.table.as_ref()?.clock?, self.clocks.clone()?);
        if let Some(turn) = &self.turn {
            left[turn.seat] = (left[turn.seat] - since.elapsed().as_secs_f64()).max(0.0);
        }
        Some(Clocks {
            control,
            left,
            after_moves: self.moves.iter().map(|played| played.clock).collect(),
        })
    }

    /// The table with the moves so far as its opening, from which the game can be taken up.
    #[doc(hidden)]
    pub fn table_so_far(&self) -> Option<Table> {
        let mut table = Table::clone(self.table.as_ref()?);
        table.opening.clone_from(&self.moves);
        Some(table)
    }

    /// The open offer, if a human at this machine has still to answer it.
    pub fn offer_to_answer(&self) -> Option<&Offer> {
        let is_ours =
            |&seat: &usize| self.table.as_ref().is_some_and(|it| it.players[seat].is_local_human());
        self.offer.as_ref().filter(|offer| offer.waiting.iter().any(is_ours))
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

    /// The table and the turn, while a human at this machine is to move.
    pub fn human_turn(&self) -> Option<(&Table, &Turn)> {
        let (table, turn) = (self.table.as_deref()?, self.turn.as_deref()?);
        table.players[turn.seat].is_local_human().then_some((table, turn))
    }

    /// The game that has just ended.
    #[doc(hidden)]
    pub fn record(&self, conclusion: &Conclusion) -> Option<GameRecord> {
        let table = self.table.as_ref()?;
        let pairs = table.opening.iter().zip(&self.moves);
        let mut record = GameRecord {
            opening: pairs.take_while(|(given, played)| given.mv == played.mv).count(),
            seed: Some(table.seed),
            ..GameRecord::new(table.names(), self.move_names(), conclusion)
        };
        self.clocks().inspect(|clocks| record.set_clocks(clocks));
        Some(record)
    }
}
