//! Writes events and reads commands as JSON, one object a line.

use noughts_core::text::{quoted, suggestion};
use noughts_core::{Bus, Command, Event, Listener, Publisher, Sender, Tracker, json};
use serde_json::Value;

use crate::ScriptOutput;
use crate::lines::{self, InputThread, write_or_quit};

const EXAMPLE: &str = r#"{"command": "move", "move": "1,1"}"#;

pub const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    name: "json",
    is_for_people: false,
    plug: |bus, options| plug(bus, options.endless).map_err(lines::failure),
};

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, endless: bool) -> std::io::Result<()> {
    bus.plug(ScriptOutput);
    bus.plug(Json {
        reader: InputThread::new(bus.publisher())?,
        game: Tracker::default(),
        endless,
    });
    Ok(())
}

struct Json {
    reader: InputThread,
    game: Tracker,
    endless: bool,
}

impl Listener for Json {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        lines::note_progress(event);
        let is_ours = !matches!(event, Event::Rejected { sender, .. } if *sender != Sender::Host);
        let Some(table) = self.game.table.as_ref().filter(|_| is_ours) else { return };
        if let Some(object) = json::event(&table.variant.notation, event) {
            write_or_quit(&format!("{object}\n"), bus);
        }
        match event {
            Event::Turn(_) if self.game.human_turn().is_some() => self.reader.request(),
            Event::Rejected { .. } => self.reader.request(),
            Event::Ended { .. } if self.endless => {}
            Event::Ended { .. } if table.has_human() => self.reader.request(),
            Event::Ended { .. } => bus.command(Command::Quit),
            _ => {}
        }
    }

    fn settle(&mut self, bus: &Publisher) {
        match self.reader.take() {
            None => {}
            Some(Ok(text)) if text.is_empty() => self.reader.request(),
            Some(Ok(text)) => bus.command(parse(&text).unwrap_or_else(Command::Unreadable)),
            Some(Err(command)) => bus.command(command),
        }
    }
}

/// One line of input.
pub fn parse(line: &str) -> Result<Command, String> {
    let object: Value = serde_json::from_str(line)
        .map_err(|error| format!("that line is not JSON ({error}); send one such as {EXAMPLE}"))?;
    let missing = |key| format!("that line has no string `{key}`; send one such as {EXAMPLE}");
    let text = |key| object[key].as_str().ok_or_else(|| missing(key));
    Ok(match text("command")?.trim().to_lowercase().as_str() {
        "move" => Command::Move(text("move")?.to_owned()),
        "undo" => Command::Undo,
        "resign" => Command::Resign,
        "restart" => Command::Restart { first: None },
        "quit" => Command::Quit,
        other => {
            let advice = suggestion(other, ["move", "undo", "resign", "restart", "quit"]);
            return Err(format!("unknown command {}; {advice}", quoted(other)));
        }
    })
}
