//! Prints what happens.

use std::io::IsTerminal;
use std::time::Instant;

use itertools::Itertools;
use noughts_core::text::{counted, printable, printable_lines};
use noughts_core::{Event, Frame, Listener, Notice, Player, Publisher, Sender, Tracker};

use super::{paragraph, picture};
use crate::lines::write_or_quit;
use crate::wording::{self, sentence};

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
        let table = self.game.table.as_ref()?;
        let picture = |frame: &Frame| {
            let mut board = picture(table, frame, self.game.moves.last());
            if !frame.clocks.is_empty() {
                let reading =
                    |(seat, &left)| format!("{} {}", table.title(seat), wording::clock(left));
                let readings = frame.clocks.iter().enumerate().map(reading).join(", ");
                board += &paragraph(&printable(&format!("Clocks: {readings}.")));
            }
            // With no blank lines, 4D fits in 24 rows together with the last move and the prompt.
            if board.lines().count() < 20 { format!("\n{board}\n") } else { board }
        };
        Some(match event {
            Event::Started(_) => {
                let heading = paragraph(&printable(&wording::heading(table)));
                match std::mem::replace(&mut self.introduced, true) {
                    false => heading + &paragraph(&table.variant.summary),
                    true => format!("\n{heading}"),
                }
            }
            Event::Turn(turn)
                if self.game.human_turn().is_some() || !table.has_human() || table.is_hosted =>
            {
                picture(&turn.frame)
            }
            Event::Offline => format!("{}\n", wording::OFFLINE),
            Event::Offered(offer) => {
                let how = self.game.offer_to_answer().map_or("", |_| " Type accept or decline.");
                // A question may be open on the current line.
                format!("\n{}", paragraph(&printable(&(wording::offer(table, offer) + how))))
            }
            Event::Moved { played, .. } if !table.players[played.seat].is_local_human() => {
                format!("{}.\n", printable(&wording::plays(table, played)))
            }
            Event::HandedOver(_) => "A bot has taken that seat.\n".to_owned(),
            Event::Rejected { sender: Sender::Host, reason } => {
                paragraph(&printable(&sentence(reason)))
            }
            Event::Undone { count } => format!("Took back {}.\n", counted(count, "move")),
            Event::Paused { seat, detail } => {
                format!("{} failed: {}\n", printable(&table.title(*seat)), printable_lines(detail))
            }
            Event::Ended { conclusion, frame } => {
                let result = wording::conclusion(table, conclusion, frame);
                format!("{}{}\n", picture(frame), printable_lines(&result))
            }
            _ => return None,
        })
    }
}

impl Listener for Renderer {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        if let Some(news) = self.game.table.as_ref().and_then(|table| wording::news(table, event)) {
            let can_claim =
                matches!(event, Event::Seated { players } if players.iter().any(Player::is_gone));
            let how = if can_claim { " Type claim to win." } else { "" };
            write_or_quit(&paragraph(&printable(&(news + how))), bus);
        }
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
        let line = match notice {
            Notice::Info(text) => text,
            Notice::Waiting(text) if !self.told_of_wait && std::io::stdout().is_terminal() => {
                self.told_of_wait = true;
                text
            }
            Notice::Hint { mv, .. }
                if let Some((table, turn)) = self.game.human_turn()
                    && let Some(legal) = turn.frame.legal.iter().find(|legal| legal.mv == *mv) =>
            {
                &format!("Hint: try {}.", table.variant.notation.name(&legal.parts))
            }
            _ => return,
        };
        write_or_quit(&format!("{}\n", printable(line)), bus);
    }
}
