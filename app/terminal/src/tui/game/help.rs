//! The instructions that open a game, and the help page.

use std::time::Instant;

use itertools::Itertools;
use noughts_core::Purpose;

use super::model::{Model, Opening};
use crate::tui::{Action, Pager};

const LOCAL: [(Action, &str); 8] = [
    (Action::Undo, "take back your last move"),
    (Action::Redo, "make it again"),
    (Action::Draw, "offer a draw, or accept one"),
    (Action::Review, "review the game, once it is over"),
    (Action::Hint, "ask for a hint"),
    (Action::Analysis, "show or hide what each move is worth; it counts as a hint"),
    (Action::Threats, "show or hide the cells where someone is about to win"),
    (Action::NewGame, "start a new game"),
];
const HOSTED: [(Action, &str); 4] = [
    (Action::Undo, "ask to take back your last move; the same key accepts an offer"),
    (Action::Draw, "offer a draw"),
    (Action::NewGame, "offer a new game"),
    (Action::Claim, "claim the win from a player who has left"),
];
const REVIEW: [(Action, &str); 6] = [
    (Action::Left, "go back a move; the opposite key goes forward, and Home and End to either end"),
    (Action::Down, "go to the next mistake; the opposite key goes to the one before"),
    (Action::Undo, "take back a move that you have tried; Esc goes back to the game"),
    (Action::Analysis, "show or hide what each move is worth"),
    (Action::PlayOn, "play on from here against a bot"),
    (Action::NewGame, "start a new game"),
];
const PUZZLE: [(Action, &str); 3] = [
    (Action::Undo, "try again"),
    (Action::Hint, "show the right move; the puzzle then counts as failed"),
    (Action::NewGame, "go to the next puzzle"),
];
const EXPLAINED: [(Action, &str); 4] = [
    (Action::Play, "play at the cursor"),
    (Action::Lines, "show the lines through the cursor, one at a time"),
    (Action::Resign, "resign"),
    (Action::Messages, "read all messages, and what scripts have printed"),
];

const LEGEND: &str = "\
[X] cursor   (X) last move   *X* winning line   {X} picked up   > < hint
 ! wins at once   2 wins in two   ^ loses   - closed   ~X~ vanishes next
A shaded cell is on a line through the cursor. ~6 is an estimated score of about 60%.";

impl Model {
    /// The line under the board until the first move.
    pub(super) fn instructions(&self) -> Option<String> {
        Some(match (self.opening, self.computer()) {
            (Opening::Begun, _) => return None,
            (Opening::Counting(end), Some(_)) => {
                let seconds = (end - Instant::now()).as_secs() + 1;
                format!("Make a move to play first, or wait {seconds} s and the computer starts.")
            }
            // A new game rotates the seats by one.
            _ if !self.table.seats_fixed
                && !self.table.is_hosted
                && self.table.players.get(1).is_some_and(|next| !next.is_human) =>
            {
                let key = self.config.keys.name(Action::NewGame);
                format!("Make a move to play first, or press {key} and the computer starts.")
            }
            _ => "Make a move to play first.".to_owned(),
        })
    }

    pub(super) fn how_to_move(&self) -> String {
        let example = self.table.variant.notation.example(self.legal_moves());
        format!(
            "{} the arrows and {}, or type a move{}.",
            if self.config.screen.mouse { "Click a cell, use" } else { "Use" },
            self.config.keys.name(Action::Play),
            example.map(|name| format!(" such as {name}")).unwrap_or_default()
        )
    }

    pub(super) fn help(&self) -> Pager {
        let (variant, keys) = (&self.table.variant, &self.config.keys);
        let names = |actions: &[Action]| {
            let nth = |n| actions.iter().filter_map(move |&action| keys.names(action).nth(n));
            let mut sets = (0..3).map(|n| nth(n).join(" ")).filter(|set| !set.is_empty());
            sets.join(", ").replace("Left Down Up Right", "arrows")
        };
        let steps = [Action::Left, Action::Down, Action::Up, Action::Right];
        let mut rows = vec![(names(&steps), "move the cursor")];
        if variant.notation.shape().sizes().len() > 2 {
            let jumps = [Action::BoardLeft, Action::BoardDown, Action::BoardUp, Action::BoardRight];
            rows.push((jumps.map(|action| keys.name(action)).join(" "), "move it a whole board"));
        }
        let own: &[_] = match self.table.purpose {
            _ if self.table.is_hosted => &HOSTED,
            Purpose::Game => &LOCAL,
            Purpose::Review => &REVIEW,
            Purpose::Puzzle => &PUZZLE,
        };
        rows.extend(
            self.offers(Action::Menu).then(|| (names(&[Action::Menu]), "go to the start menu")),
        );
        rows.extend(
            own.iter().chain(&EXPLAINED).map(|&(action, meaning)| (names(&[action]), meaning)),
        );
        rows.push(("Esc".to_owned(), "cancel a move that is not complete, or decline an offer"));
        let rows = rows.iter().map(|(keys, meaning)| format!("{keys:<15}  {meaning}\n")).join("");
        let (summary, how, cell) =
            (&variant.summary, self.how_to_move(), variant.notation.format());
        let text = format!("{summary}\n{how} A cell is written as {cell}.\n\n{rows}\n{LEGEND}");
        Pager::new(variant.title.clone(), text)
    }
}
