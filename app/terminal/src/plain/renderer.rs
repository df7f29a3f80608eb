//! Prints what happens.

use std::io::IsTerminal;
use std::time::Instant;

use noughts_core::text::{listed, printable, printable_lines};
use noughts_core::{Event, Frame, Listener, Notice, Publisher, Sender, Table, Tracker};

use super::{WIDTH, board};
use crate::lines::write_or_quit;
use crate::wording::{self, sentence, wrapped};

const SILENT_TICKS: u32 = 8;

#[derive(Default)]
pub(super) struct Renderer {
    game: Tracker,
    introduced: bool,
    /// Ticks for which a bot has been thinking.
    waited: u32,
    told_of_wait: bool,
}

impl Renderer {
    fn describe(&mut self, event: &Event) -> Option<String> {
        let table = self.game.table.clone()?;
        Some(match event {
            Event::Started(_) => {
                let seats = listed((0..table.players.len()).map(|seat| table.title(seat)), "and");
                let mut text = format!(
                    "{}\n",
                    wrapped(&printable(&format!("{}: {seats}.", table.variant.title)), WIDTH)
                );
                if !std::mem::replace(&mut self.introduced, true) {
                    text +=
                        &format!("{}\n", wrapped(&printable_lines(&table.variant.summary), WIDTH));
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
            Event::HandedOver(_) => "A bot has taken that seat.\n".to_owned(),
            Event::Rejected { sender: Sender::Host, reason } => {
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
        let board = board(&table.variant, &frame.view, last, |mark| table.symbol(mark));
        // With no blank lines, 4D fits in 24 rows together with the last move and the prompt.
        if board.lines().count() < 20 { format!("\n{board}\n") } else { board }
    }
}

impl Listener for Renderer {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        self.told_of_wait = false;
        self.waited = if matches!(event, Event::Turn(_)) { 0 } else { u32::MAX };
        if let Some(text) = self.describe(event) {
            write_or_quit(&text, bus);
        }
    }

    /// Only on a terminal, so that what a piped game prints never depends on time.
    fn tick(&mut self, _: Instant, bus: &Publisher) {
        self.waited = self.waited.saturating_add(1);
        if self.waited == SILENT_TICKS
            && let (Some(table), Some(turn), None) =
                (&self.game.table, &self.game.turn, self.game.human_turn())
            && std::io::stdout().is_terminal()
        {
            write_or_quit(&format!("{} is thinking...\n", printable(&table.title(turn.seat))), bus);
        }
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        let lines = match notice {
            Notice::Info(text) => vec![text.clone()],
            Notice::Waiting(text) if !self.told_of_wait && std::io::stdout().is_terminal() => {
                self.told_of_wait = true;
                vec![text.clone()]
            }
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
