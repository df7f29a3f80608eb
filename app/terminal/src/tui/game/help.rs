//! The instructions that open a game, and the help page.

use std::time::Instant;

use super::model::{Model, Opening};
use crate::tui::keys::Action;
use crate::tui::reader::Reader;

const EXPLAINED: [(Action, &str); 9] = [
    (Action::Play, "play at the cursor"),
    (Action::Undo, "take back your last move"),
    (Action::Hint, "ask for a hint"),
    (Action::Analysis, "show or hide what each move is worth; it counts as a hint"),
    (Action::Threats, "show or hide the cells where someone is about to win"),
    (Action::Lines, "show the lines through the cursor, one at a time"),
    (Action::Resign, "resign"),
    (Action::NewGame, "start a new game"),
    (Action::Messages, "read all messages, and what scripts have printed"),
];

const LEGEND: &str = "\
[X] cursor   (X) last move   *X* winning line   {X} picked up   > < hint
 !  someone is about to win   ^ playing here loses   - closed
A lit cell is on a line through the cursor. ~6 is an estimated score of about 60%.";

impl Model {
    /// A line for under the board, and a paragraph for beside it.
    pub(super) fn instructions(&self) -> Option<(String, String)> {
        let line = match (self.opening, self.computer()) {
            (Opening::Begun, _) => return None,
            (Opening::Counting(end), Some(_)) => {
                let seconds = (end - Instant::now()).as_secs() + 1;
                format!("Make a move to play first, or wait {seconds} s and the computer starts.")
            }
            // A new game turns the table by one seat.
            _ if !self.table.seats_fixed
                && self.table.players.get(1).is_some_and(|next| !next.is_human) =>
            {
                let key = self.config.keys.name(Action::NewGame);
                format!("Make a move to play first, or press {key} and the computer starts.")
            }
            _ => "Make a move to play first.".to_owned(),
        };
        Some((line, self.how_to_move()))
    }

    fn how_to_move(&self) -> String {
        let legal = self.game.turn.as_ref().map_or(&[][..], |turn| &turn.frame.legal);
        let example = self.table.variant.notation.example(legal);
        format!(
            "{} the arrows and {}, or type a move{}.",
            if self.config.screen.mouse { "Click a cell, use" } else { "Use" },
            self.config.keys.name(Action::Play),
            example.map(|name| format!(" such as {name}")).unwrap_or_default()
        )
    }

    pub(super) fn help(&self) -> Reader {
        let (variant, keys) = (&self.table.variant, &self.config.keys);
        let names = |actions: &[Action]| {
            let nth = |n| actions.iter().filter_map(move |&action| keys.names(action).nth(n));
            let sets = (0..3).map(|n| nth(n).collect::<Vec<_>>().join(" "));
            sets.filter(|set| !set.is_empty())
                .collect::<Vec<_>>()
                .join(", ")
                .replace("Left Down Up Right", "arrows")
        };
        let steps = [Action::Left, Action::Down, Action::Up, Action::Right];
        let mut rows = vec![(names(&steps), "move the cursor")];
        if variant.notation.shape().sizes().len() > 2 {
            let jumps = [Action::BoardLeft, Action::BoardDown, Action::BoardUp, Action::BoardRight];
            rows.push((jumps.map(|action| keys.name(action)).join(" "), "move it a whole board"));
        }
        rows.extend(EXPLAINED.map(|(action, meaning)| (names(&[action]), meaning)));
        rows.push(("Esc".to_owned(), "drop a move that is half made"));
        let rows = rows.iter().map(|(keys, meaning)| format!("{keys:<15}  {meaning}\n"));
        let text = format!(
            "{}\n{} A cell is written as {}.\n\n{}\n{LEGEND}",
            variant.summary,
            self.how_to_move(),
            variant.notation.format(),
            rows.collect::<String>()
        );
        Reader::new(variant.title.clone(), text)
    }
}
