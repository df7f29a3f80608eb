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
    pub reloads: bool,
    /// The nickname of a human's profile.
    pub profile: Option<String>,
    /// Drawn in place of the seat's mark, where marks belong to seats.
    pub symbol: Option<String>,
}

/// Gives everyone a different symbol. Chosen ones go first, to the earlier seat, and the rest get
/// their seat's mark if it is still free.
pub(crate) fn with_distinct_symbols(players: &[Player], marks: &[String]) -> Vec<Player> {
    let mut symbols = vec![None; players.len()];
    let chosen = players
        .iter()
        .enumerate()
        .filter_map(|(seat, player)| Some((seat, player.symbol.as_ref()?)));
    let any = (0..players.len()).flat_map(|seat| marks.iter().map(move |mark| (seat, mark)));
    for (seat, symbol) in chosen.chain(marks.iter().take(players.len()).enumerate()).chain(any) {
        if symbols[seat].is_none() && !symbols.contains(&Some(symbol)) {
            symbols[seat] = Some(symbol);
        }
    }
    players
        .iter()
        .zip(symbols)
        .map(|(player, symbol)| Player { symbol: symbol.cloned(), ..player.clone() })
        .collect()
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
    /// For showing a position that nobody is playing: its players are `Seat 1`, `Seat 2` and so on.
    pub fn anonymous(variant: &Arc<Variant>, opening: Vec<Played>) -> Self {
        let player = |id| Player {
            id,
            name: format!("Seat {}", id + 1),
            is_human: false,
            reloads: false,
            profile: None,
            symbol: None,
        };
        Self {
            players: (0..variant.game.seats()).map(player).collect(),
            variant: Arc::clone(variant),
            opening,
            seed: 0,
            seats_fixed: true,
        }
    }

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
        } else if *name == format!("Seat {}", seat + 1) {
            name.clone()
        } else {
            format!("{name} (seat {})", seat + 1)
        }
    }
}
