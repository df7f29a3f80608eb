//! A program that reads the events of `--ui json`, and answers with `move` commands.
//!
//! It is sent only its own `turn` events, so one that answers every turn is right, and so is one
//! that compares each turn's `seat` with that of `started`.

use std::sync::Arc;

use noughts_core::text::quoted;
use noughts_core::{
    Answer, Bot, BotFactory, BotObserver, Conclusion, Error, ErrorKind, Event, Frame, Played,
    Result, Seating, Table, TimeControl, TimeLeft, json, seeds,
};
use noughts_sdk::{Move, Position, Report};
use serde_json::{Value, json};

use super::{Conversation, LineKind, ProgramSetup, Protocol};

const EXAMPLE: &str = r#"{"command": "move", "move": "1,1"}"#;

pub(super) const PROTOCOL: Protocol = Protocol {
    name: "exec",
    about: "A program that reads events and writes moves, as lines of JSON.",
    example_command: "python3 bot.py",
    bot_factory: |setup| Ok(Arc::new(ExecFactory(Arc::new(setup)))),
};

struct ExecFactory(Arc<ProgramSetup>);

impl BotFactory for ExecFactory {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let ProgramSetup { variant, budget, clock, .. } = &*self.0;
        let mut table = Table::anonymous(variant, Vec::new()).named(seating.names);
        table.clock = *clock;
        let known = Position::start(&variant.game)?;
        let mut bot = ExecBot {
            // It may save what it has learnt before it exits.
            program: Conversation::open(&self.0, None, self.0.loading())?,
            known,
            seed: seating.seed,
            loading: None,
        };
        let first_move = |clock: TimeControl| {
            TimeLeft::new(vec![clock.seconds; variant.game.seats()], clock.increment, &bot.known)
        };
        let seconds =
            clock.map_or(budget.seconds, |clock| first_move(clock).within(budget.seconds).share);
        let limits = json!({"seat": seating.seat + 1, "time": seconds, "nodes": budget.nodes, "threads": budget.threads});
        bot.tell(&Event::Started(Arc::new(table)), limits);
        bot.loading = Some(bot.program.await_reading(0.0, seating.observer)?.unwrap_or(0.0));
        Ok(Box::new(bot))
    }
}

struct ExecBot {
    program: Conversation,
    /// The game as the program has been told it.
    known: Position,
    seed: u64,
    /// The seconds that loading has taken, until it ends with the reading of the first turn.
    loading: Option<f64>,
}

impl ExecBot {
    fn tell(&mut self, event: &Event, further_fields: Value) {
        let object = json::event(&self.program.setup.variant.notation, event);
        self.send(object.unwrap_or_default(), further_fields);
    }

    fn send(&mut self, mut object: Value, further_fields: Value) {
        if let (Some(fields), Value::Object(further)) = (object.as_object_mut(), further_fields) {
            fields.extend(further);
        }
        self.program.send(&object.to_string());
    }

    /// Sends the `undone` and `moved` events that lead to this history.
    fn catch_up(&mut self, history: &[Move]) -> Result<()> {
        let shared = self.known.moves_in_common(history);
        let count = self.known.history().len() - shared;
        if count > 0 {
            self.known = self.program.setup.variant.committed(&history[..shared])?;
            self.tell(&Event::Undone { count }, Value::Null);
        }
        for &mv in &history[shared..] {
            let played = Played::make(&mut self.known, mv, &self.program.setup.variant.notation)?;
            self.tell(&Event::Moved { played, answer: None }, Value::Null);
        }
        Ok(())
    }
}

impl Bot for ExecBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        let _span = tracing::info_span!("search", number = position.history().len() + 1).entered();
        self.catch_up(position.history())?;
        let turn = json::turn(&self.program.setup.variant.notation, &Frame::of(position)?);
        // Every language's JSON holds 32 bits exactly.
        let seed = seeds::for_move(self.seed, position.history().len()) as u32;
        let mut further = json!({"seed": seed});
        if let Some(time) = self.program.setup.budget.time_left(observer) {
            (further["clocks"], further["time"]) = (json!(time.clocks), json!(time.share));
        }
        self.send(turn, further);
        let still_loading = match self.loading.take() {
            Some(taken) if self.program.await_reading(taken, observer)?.is_none() => {
                self.program.setup.program.loading
            }
            _ => 0.0,
        };
        let stage = self.program.moving(observer);
        let timer = self.program.timer_with(stage, still_loading);
        let variant = Arc::clone(&self.program.setup.variant);
        let parse = |name: &str| variant.notation.parse(position, name);
        let (mv, report) = self.program.read_answer(stage, &timer, observer, |line| {
            if line.starts_with('{') {
                let (name, report) = read_command(line)?;
                let illegal = |error: Error| match error.kind {
                    ErrorKind::BadInput => {
                        Error::bot(format!("it played the illegal move {}: {error}", quoted(&name)))
                    }
                    _ => error,
                };
                Ok(LineKind::Answer((parse(&name).map_err(illegal)?, report)))
            } else if line.len() < EXAMPLE.len() && parse(line.trim_matches('"')).is_ok() {
                Err(Error::bot(format!(
                    "it wrote {}, a move without its command; write a line such as {EXAMPLE}",
                    quoted(line)
                )))
            } else {
                Ok(LineKind::Other)
            }
        })?;
        Ok(Answer::new(mv, report, timer.used()))
    }

    fn end(&mut self, position: &Position, conclusion: &Conclusion) {
        if let (Ok(()), Ok(frame)) =
            (self.catch_up(position.history()), Frame::concluded(position, conclusion.clone()))
        {
            self.tell(
                &Event::Ended { conclusion: conclusion.clone(), frame: Arc::new(frame) },
                Value::Null,
            );
        }
    }
}

/// The name of the move, and whatever the program says of its search.
fn read_command(line: &str) -> Result<(String, Report)> {
    let wrong = |why: &str| {
        Error::bot(format!(
            "it wrote {}, which {why}; write a line such as {EXAMPLE}",
            quoted(line)
        ))
    };
    let object: Value =
        serde_json::from_str(line).map_err(|error| wrong(&format!("is not JSON ({error})")))?;
    let text = |key| object[key].as_str().ok_or_else(|| wrong(&format!("has no string `{key}`")));
    match text("command")?.trim().to_lowercase().as_str() {
        "move" => {
            let depth = object["depth"].as_u64().and_then(|depth| depth.try_into().ok());
            let report = Report {
                best: None,
                nodes: object["nodes"].as_u64().unwrap_or(0),
                depth,
                score: object["score"].as_f64(),
            };
            Ok((text("move")?.to_owned(), report))
        }
        "resign" | "quit" => Err(Error::bot("it resigned")),
        _ => Err(wrong("is not a command for a bot")),
    }
}
