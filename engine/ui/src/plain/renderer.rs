//! Prints what happens.

use noughts_core::text::{listed, printable, printable_lines};
use noughts_core::{Event, Frame, Listener, Notice, Publisher, Table, Tracker};

use super::{WIDTH, board};
use crate::lines::write_or_quit;
use crate::wording::{self, sentence, wrapped};

#[derive(Default)]
pub(super) struct Renderer {
    game: Tracker,
    introduced: bool,
}

impl Renderer {
    fn describe(&mut self, event: &Event) -> Option<String> {
        let table = self.game.table.clone()?;
        Some(match event {
            Event::Started(_) => {
                let seats = listed((0..table.players.len()).map(|seat| table.title(seat)), "and");
                let mut text = format!(
                    "{}\n",
                    wrapped(
                        &printable(&format!("{}: {seats}.", table.variant.recipe.title)),
                        WIDTH
                    )
                );
                if !std::mem::replace(&mut self.introduced, true) {
                    text += &format!(
                        "{}\n",
                        wrapped(&printable_lines(&table.variant.game.summary()), WIDTH)
                    );
                } else {
                    text.insert(0, '\n');
                }
                text
            }
            Event::Turn(turn) if self.game.human_turn().is_some() || !table.has_human() => {
                self.picture(&table, &turn.frame)
            }
            Event::Moved { played, answer: Some(_) } => {
                format!("{} plays {}.\n", printable(&table.title(played.seat)), played.name)
            }
            Event::Rejected { reason } => {
                format!("{}\n", wrapped(&printable(&sentence(reason)), WIDTH))
            }
            Event::Undone { count } => {
                format!("Took back {count} move{}.\n", if *count == 1 { "" } else { "s" })
            }
            Event::Paused { seat, detail } => {
                format!("{} failed: {}\n", printable(&table.title(*seat)), printable_lines(detail))
            }
            Event::Ended { conclusion, frame } => {
                format!(
                    "{}{}\n",
                    self.picture(&table, frame),
                    printable_lines(&wording::conclusion(&table, conclusion, frame))
                )
            }
            _ => return None,
        })
    }

    fn picture(&self, table: &Table, frame: &Frame) -> String {
        let last = self.game.moves.last().and_then(|played| played.parts.to);
        format!("\n{}\n", board(&table.variant, &frame.view, last, |mark| table.symbol(mark)))
    }
}

impl Listener for Renderer {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        if let Some(text) = self.describe(event) {
            write_or_quit(&text, bus);
        }
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        let lines = match notice {
            Notice::Info(text) => vec![text.clone()],
            Notice::Saved { lines } => lines.clone(),
            Notice::Hint { mv, .. } => {
                let Some((table, turn)) = self.game.human_turn() else { return };
                let hinted = turn.frame.legal.iter().filter(|legal| legal.mv == *mv);
                hinted
                    .map(|legal| {
                        format!("Hint: try {}.", table.variant.notation.name(&legal.parts))
                    })
                    .collect()
            }
            _ => return,
        };
        lines.iter().for_each(|line| write_or_quit(&format!("{}\n", printable(line)), bus));
    }
}
