//! What needs the agreement of every human: a draw and, in a hosted game, an undo or a rematch.

use noughts_sdk::Seat;
use serde::{Deserialize, Serialize};

use super::{Match, refuse};
use crate::dead_game::is_dead;
use crate::{Event, Result, Sender};

/// What is offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum OfferKind {
    /// To take back the last move of whoever offers it, and all after that.
    Undo,
    /// To end the game as a draw.
    Draw,
    /// To start a new game.
    Restart,
}

/// An offer that is still open. A player accepts it by making the same one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Offer {
    /// What is offered.
    pub kind: OfferKind,
    /// Who made it.
    pub seat: Seat,
    /// Who has not yet accepted.
    pub waiting: Vec<Seat>,
}

impl Match {
    pub(super) fn propose(&mut self, sender: Sender, kind: OfferKind) -> Result<()> {
        let seats = 0..self.table.players.len();
        let mut own: Vec<_> = seats.clone().filter(|&seat| self.speaks_for(sender, seat)).collect();
        let mut offer = match self.offer.clone().filter(|open| open.kind == kind) {
            Some(open) if open.waiting.iter().any(|seat| own.contains(seat)) => open,
            _ if own.is_empty() => return refuse("only a player can offer that"),
            Some(_) => return refuse("the others have not yet answered that offer"),
            None if kind == OfferKind::Draw => {
                let is_human = |seat: &Seat| self.table.players[*seat].is_human;
                if !seats.clone().all(|seat| is_human(&seat)) && !is_dead(self.referee.position())?
                {
                    return refuse("a bot does not agree to a draw while someone can still win");
                }
                let seat = self.seat_of(sender)?;
                let waiting = seats.filter(is_human).collect();
                // At one keyboard too, the others must answer.
                own = vec![seat];
                Offer { kind, seat, waiting }
            }
            None => {
                let mut movers = self.played.iter().rev().map(|played| played.seat);
                let seat = match movers.find(|seat| own.contains(seat)) {
                    None if kind == OfferKind::Undo => return refuse(super::NOTHING_TO_UNDO),
                    last => last.unwrap_or(own[0]),
                };
                let waiting = seats.filter(|&seat| self.table.players[seat].is_human).collect();
                Offer { kind, seat, waiting }
            }
        };
        offer.waiting.retain(|seat| !own.contains(seat));
        if !offer.waiting.is_empty() {
            self.open(offer);
            return Ok(());
        }
        match kind {
            OfferKind::Undo => self.undo(|seat, _| seat == offer.seat),
            OfferKind::Restart => self.restart(None),
            OfferKind::Draw => {
                self.referee.agree_to_draw();
                self.announce()
            }
        }
    }

    fn open(&mut self, offer: Offer) {
        self.events.push(Event::Offered(self.offer.insert(offer).clone()));
    }

    /// Whoever made the offer may withdraw it in the same way.
    pub(super) fn decline(&mut self, sender: Sender) -> Result<()> {
        let Some(offer) = &self.offer else { return refuse("nothing has been offered") };
        let mut seats = offer.waiting.iter().copied().chain(0..self.table.players.len());
        let Some(seat) = seats.find(|&seat| self.speaks_for(sender, seat)) else {
            return refuse("only a player can decline an offer");
        };
        self.offer = None;
        self.events.push(Event::Declined { seat });
        Ok(())
    }

    /// To move is to decline, but a player may offer a draw and then move.
    pub(super) fn decline_by_moving(&mut self, seat: Seat) {
        let lapses =
            |offer: &mut Offer| offer.kind != OfferKind::Draw || offer.waiting.contains(&seat);
        self.events.extend(self.offer.take_if(lapses).map(|_| Event::Declined { seat }));
    }
}
