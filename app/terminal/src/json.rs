//! The bus on a pipe: one JSON object a line, each way.

use noughts_core::text::{quoted, suggestion};
use noughts_core::{Bus, Command, Error, Event, Listener, Publisher, Sender, Tracker, json};
use serde_json::Value;

use crate::ScriptOutput;
use crate::lines::{InputThread, Line, write_or_quit};

const EXAMPLE: &str = r#"{"command": "move", "move": "1,1"}"#;

pub const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    name: "json",
    is_for_people: false,
    plug: |bus, options| plug(bus, options.endless).map_err(crate::lines::failure),
};

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, endless: bool) -> std::io::Result<()> {
    bus.plug(Renderer::default());
    bus.plug(ScriptOutput);
    bus.plug(Input {
        reader: InputThread::new(bus.publisher())?,
        game: Tracker::default(),
        endless,
    });
    Ok(())
}

#[derive(Default)]
struct Renderer {
    game: Tracker,
}

impl Listener for Renderer {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        let is_ours = !matches!(event, Event::Rejected { sender, .. } if *sender != Sender::Host);
        let table = self.game.table.as_ref().filter(|_| is_ours);
        if let Some(object) = table.and_then(|table| json::event(&table.variant.notation, event)) {
            write_or_quit(&format!("{object}\n"), bus);
        }
    }
}

struct Input {
    reader: InputThread,
    game: Tracker,
    endless: bool,
}

impl Listener for Input {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        match event {
            Event::Turn(_) if self.game.human_turn().is_some() => self.reader.request(),
            Event::Rejected { sender: Sender::Host, .. } => self.reader.request(),
            Event::Ended { .. } if self.endless => {}
            Event::Ended { .. }
                if self.game.table.as_ref().is_some_and(|table| table.has_human()) =>
            {
                self.reader.request()
            }
            Event::Ended { .. } => bus.command(Command::Quit),
            _ => {}
        }
    }

    fn settle(&mut self, bus: &Publisher) {
        match self.reader.take() {
            None => {}
            Some(Line::Text(text)) if text.is_empty() => self.reader.request(),
            Some(Line::Text(text)) => bus.command(parse(&text).unwrap_or_else(Command::Unreadable)),
            Some(Line::Refused(why)) => bus.command(Command::Unreadable(why)),
            Some(Line::Failed(why)) => bus.command(Command::Abort(Error::bad_input(why))),
            Some(Line::End) => bus.command(Command::Quit),
        }
    }
}

/// One line of input.
pub fn parse(line: &str) -> Result<Command, String> {
    let object: Value = serde_json::from_str(line)
        .map_err(|error| format!("that line is not JSON ({error}); send one such as {EXAMPLE}"))?;
    let text = |key| {
        object[key]
            .as_str()
            .ok_or_else(|| format!("that line has no string `{key}`; send one such as {EXAMPLE}"))
    };
    Ok(match text("command")?.trim().to_lowercase().as_str() {
        "move" => Command::Move(text("move")?.to_owned()),
        "undo" => Command::Undo,
        "resign" => Command::Resign,
        "restart" => Command::Restart { first: None },
        "quit" => Command::Quit,
        other => {
            return Err(format!(
                "unknown command {}; {}",
                quoted(other),
                suggestion(other, ["move", "undo", "resign", "restart", "quit"])
            ));
        }
    })
}
