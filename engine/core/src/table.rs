//! Who sits where in one game, and what they play.

use noughts_sdk::{Mark, Seat};
use serde::{Deserialize, Serialize};

use crate::{Notation, Played, TimeControl, Variant};

/// A player's place in the order in which they were added to the match, from 0. It stays the same
/// when seats rotate.
pub type PlayerId = usize;

/// A human or a bot in a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Player {
    /// Names it in commands.
    pub id: PlayerId,
    /// What people see.
    pub name: String,
    /// It moves by [`crate::Command::Move`].
    pub is_human: bool,
    /// The human who had this seat has left, and a bot plays in their place.
    pub handed_over: bool,
    /// Drawn in place of the seat's mark, where marks belong to seats.
    pub symbol: Option<String>,
    /// Where they are.
    #[serde(default, skip_serializing_if = "Presence::is_local")]
    pub presence: Presence,
}

/// Whether a player is at this machine and, if not, whether they are connected.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Presence {
    /// At this machine.
    #[default]
    Local,
    /// The first game waits for them.
    Expected,
    /// Connected.
    Here,
    /// Not connected.
    Away,
    /// Away for so long that the others may claim the game.
    Gone,
}

impl Presence {
    fn is_local(&self) -> bool {
        *self == Self::Local
    }
}

impl Player {
    #[doc(hidden)]
    pub fn new(id: PlayerId, name: impl Into<String>, is_human: bool) -> Self {
        Self {
            id,
            name: name.into(),
            is_human,
            handed_over: false,
            symbol: None,
            presence: Presence::Local,
        }
    }

    /// Whether they are at another machine.
    pub fn is_remote(&self) -> bool {
        !self.presence.is_local()
    }

    /// Whether they are a human at this machine, for whom a front end asks for moves.
    pub fn is_local_human(&self) -> bool {
        self.is_human && !self.is_remote()
    }

    /// Whether they have been away for so long that the game can be claimed.
    #[doc(hidden)]
    pub fn is_gone(&self) -> bool {
        self.presence == Presence::Gone
    }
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

/// All that a front end needs to know of a variant, without its rules.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VariantInfo {
    /// The short name, such as `connect4`.
    pub name: String,
    /// What menus call it.
    pub title: String,
    /// The rules in words.
    pub summary: String,
    /// The shape of the board, the marks, and the names of cells and moves.
    pub notation: Notation,
    /// Mark `n` is seat `n`'s.
    pub seats_own_marks: bool,
    /// A game that reaches this many moves is a draw.
    pub move_limit: usize,
}

/// One game's variant, players and opening.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Table {
    /// The version of the events' serialised form, which is 1.
    pub version: u32,
    /// What is played.
    pub variant: VariantInfo,
    /// By seat.
    pub players: Vec<Player>,
    /// The moves that were made before play began.
    pub opening: Vec<Played>,
    /// This game's own seed.
    pub seed: u64,
    /// The seats do not rotate between games.
    pub seats_fixed: bool,
    /// The name of the bot that would take a seat after [`crate::Command::HandOver`].
    pub substitute: Option<String>,
    /// If the game has clocks.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clock: Option<TimeControl>,
    /// People at other machines may play or watch. An undo and a new game are then offers.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_hosted: bool,
    #[doc(hidden)]
    #[serde(skip)]
    pub purpose: Purpose,
}

/// Why a position is on the board.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Purpose {
    /// It is played to be won.
    #[default]
    Game,
    /// One person steps through a game, and tries moves for every seat.
    Review,
    /// The opening sets a problem. An undo goes back to it.
    Puzzle,
}

impl Table {
    /// For showing a position that nobody is playing: its players are `Seat 1`, `Seat 2` and so on.
    #[doc(hidden)]
    pub fn anonymous(variant: &Variant, opening: Vec<Played>) -> Self {
        let player = |id| Player::new(id, format!("Seat {}", id + 1), false);
        Self {
            opening,
            ..Self::of(variant.info(), (0..variant.game.seats()).map(player).collect())
        }
    }

    pub(crate) fn of(variant: VariantInfo, players: Vec<Player>) -> Self {
        let (opening, seed, substitute, clock, is_hosted, purpose) = Default::default();
        Self {
            version: 1,
            variant,
            players,
            opening,
            seed,
            seats_fixed: true,
            substitute,
            clock,
            is_hosted,
            purpose,
        }
    }

    /// With these names for its players, by seat.
    #[must_use]
    #[doc(hidden)]
    pub fn named(mut self, names: &[String]) -> Self {
        self.players.iter_mut().zip(names).for_each(|(player, name)| player.name.clone_from(name));
        self
    }

    /// The players' names, by seat.
    pub fn names(&self) -> Vec<String> {
        self.players.iter().map(|player| player.name.clone()).collect()
    }

    /// Whether any player is a human at this machine.
    pub fn has_human(&self) -> bool {
        self.players.iter().any(Player::is_local_human)
    }

    /// Whether the game can go on without one of its humans.
    pub fn can_hand_over(&self) -> bool {
        let humans = self.players.iter().filter(|player| player.is_human).count();
        self.substitute.is_some() && self.players.len() > 2 && humans > 1
    }

    pub(crate) fn hand_over(&mut self, seat: Seat) {
        if let (Some(player), Some(bot)) = (self.players.get_mut(seat), &self.substitute) {
            player.name = format!("{bot} for {}", player.name);
            (player.is_human, player.handed_over) = (false, true);
        }
    }

    /// How a mark is drawn. Moves, JSON and records always use the rules' own marks.
    pub fn symbol(&self, mark: Mark) -> &str {
        let chosen = self.players.get(mark).and_then(|player| player.symbol.as_deref());
        let own = &self.variant.notation.marks()[mark];
        chosen.filter(|_| self.variant.seats_own_marks).unwrap_or(own)
    }

    /// `Ada (X)`, or `Ada (seat 1)` where marks do not belong to seats.
    pub fn title(&self, seat: Seat) -> String {
        let name = &self.players[seat].name;
        if self.variant.seats_own_marks {
            format!("{name} ({})", self.symbol(seat))
        } else if *name == format!("Seat {}", seat + 1) {
            name.clone()
        } else {
            format!("{name} (seat {})", seat + 1)
        }
    }
}
