//! Who sits where in one game.

use std::sync::Arc;

use noughts_sdk::{Mark, Seat};

use crate::{Played, Variant};

/// A player's place in the list that the match was given. It stays the same when seats rotate.
pub type PlayerId = usize;

#[derive(Clone, Debug)]
pub struct Player {
    pub id: PlayerId,
    pub name: String,
    pub is_human: bool,
    /// The nickname of a human's profile.
    pub profile: Option<String>,
    /// Drawn in place of the seat's mark, where marks belong to seats.
    pub symbol: Option<String>,
}

pub struct Table {
    pub variant: Arc<Variant>,
    /// By seat.
    pub players: Vec<Player>,
    /// The moves that were made before play began.
    pub opening: Vec<Played>,
    /// This game's own seed.
    pub seed: u64,
    /// The user chose every seat, so they do not rotate.
    pub seats_fixed: bool,
}

impl Table {
    pub fn has_human(&self) -> bool {
        self.players.iter().any(|player| player.is_human)
    }

    /// How a mark is drawn. Moves, JSON and records always use the rules' own marks.
    pub fn symbol(&self, mark: Mark) -> &str {
        let game = &self.variant.game;
        let chosen = self.players.get(mark).and_then(|player| player.symbol.as_deref());
        chosen.filter(|_| game.seats_own_marks()).unwrap_or(&game.marks()[mark])
    }

    /// `Ada (X)`, or `Ada (seat 1)` where marks do not belong to seats.
    pub fn title(&self, seat: Seat) -> String {
        let name = &self.players[seat].name;
        if self.variant.game.seats_own_marks() {
            format!("{name} ({})", self.symbol(seat))
        } else {
            format!("{name} (seat {})", seat + 1)
        }
    }
}
