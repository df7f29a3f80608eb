//! Writes events and reads commands as JSON, one object a line.

use std::time::{Duration, Instant};

pub use noughts_core::json::read_command as parse;
use noughts_core::{Bus, Command, Event, Listener, Publisher, Sender, Tracker, json};
use serde_json::{Map, json};

use crate::lines::{self, InputThread, write_or_quit};
use crate::{Links, ScriptOutput};

/// At the end of its input, a guest waits this long for the answer to its last command.
const LAST_ANSWER: Duration = Duration::from_millis(500);

pub const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    name: "json",
    is_for_people: false,
    plug: |bus, options| {
        options.links.map_or(Ok(()), print_links).map_err(lines::failure)?;
        plug(bus, options.endless).map_err(lines::failure)
    },
};

fn print_links(Links { seats, watch }: &Links) -> std::io::Result<()> {
    let seats: Map<_, _> =
        seats.iter().map(|(seat, link)| (seat.to_string(), json!(link))).collect();
    lines::write(&format!("{}\n", json!({"event": "listening", "seats": seats, "watch": watch})))
}

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, endless: bool) -> std::io::Result<()> {
    bus.plug(ScriptOutput);
    bus.plug(Json {
        reader: InputThread::new(bus.publisher(), lines::read_line)?,
        game: Tracker::default(),
        endless,
        place: Place::Alone,
        is_idle: false,
        early_move: None,
        input_ended: None,
    });
    Ok(())
}

/// It decides when input is read.
#[derive(Clone, Copy, PartialEq)]
enum Place {
    /// Only when an answer is due, so that a piped game is repeatable.
    Alone,
    /// At any time, but a move waits for its turn.
    Host,
    /// At any time.
    Guest,
}

struct Json {
    reader: InputThread,
    game: Tracker,
    endless: bool,
    place: Place,
    /// The game is over, or the connection is lost.
    is_idle: bool,
    early_move: Option<Command>,
    /// When, if it has.
    input_ended: Option<Instant>,
}

impl Json {
    /// Whether nothing more will happen without input.
    fn awaits_input(&self) -> bool {
        self.is_idle || self.game.human_turn().is_some()
    }

    fn settle_with_others(&mut self, bus: &Publisher) {
        let is_due = self.awaits_input() || self.place == Place::Guest;
        let command = match (self.early_move.take(), self.reader.take()) {
            (early @ Some(_), _) => early,
            (_, Some(Err(Command::Quit))) => {
                self.input_ended = Some(Instant::now());
                None
            }
            (_, line) => line.and_then(command_of),
        };
        match command {
            Some(Command::Move(_) | Command::MoveAt { .. }) if !is_due => self.early_move = command,
            Some(command) => bus.command(command),
            None => {}
        }
        match self.input_ended {
            None if self.early_move.is_none() => self.reader.request(),
            Some(since)
                if self.awaits_input()
                    && (self.place == Place::Host || since.elapsed() > LAST_ANSWER) =>
            {
                bus.command(Command::Quit);
            }
            _ => {}
        }
    }
}

/// `None` for a blank line.
fn command_of(line: lines::Line) -> Option<Command> {
    match line {
        Ok(text) if text.is_empty() => None,
        Ok(text) => Some(parse(&text).unwrap_or_else(Command::Unreadable)),
        Err(command) => Some(command),
    }
}

impl Listener for Json {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        lines::note_progress(event);
        if matches!(event, Event::Rejected { sender, .. } if *sender != Sender::Host) {
            return;
        }
        let table = self.game.table.as_ref();
        let object = match table {
            Some(table) if table.is_hosted => json::network_event(&table.variant.notation, event),
            Some(table) => json::event(&table.variant.notation, event),
            None => json::plain_event(event),
        };
        object.inspect(|object| write_or_quit(&format!("{object}\n"), bus));
        match (event, self.place) {
            (Event::Joined { .. }, _) => (self.place, self.is_idle) = (Place::Guest, false),
            (Event::Seated { .. }, Place::Alone) => self.place = Place::Host,
            (Event::Started(_), _) => self.is_idle = false,
            (Event::Ended { .. } | Event::Offline, Place::Host | Place::Guest) => {
                self.is_idle = true
            }
            (_, Place::Host | Place::Guest) => {}
            (Event::Turn(_), _) if self.game.human_turn().is_some() => self.reader.request(),
            (Event::Rejected { .. } | Event::Offered(_), _) => self.reader.request(),
            (Event::Declined { .. }, _) if self.game.human_turn().is_some() => {
                self.reader.request()
            }
            (Event::Ended { .. }, _) if self.endless => {}
            (Event::Ended { .. }, _) if table.is_some_and(|it| it.has_human()) => {
                self.reader.request()
            }
            (Event::Ended { .. }, _) => bus.command(Command::Quit),
            _ => {}
        }
    }

    fn settle(&mut self, bus: &Publisher) {
        if self.place != Place::Alone {
            return self.settle_with_others(bus);
        }
        match self.reader.take().map(command_of) {
            Some(Some(command)) => bus.command(command),
            Some(None) => self.reader.request(),
            None => {}
        }
    }
}
