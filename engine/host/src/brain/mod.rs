//! The engine's side of the Gomocup protocol.

mod board;
mod demands;
mod engine;

use board::{Owner, read_numbers};
pub use engine::Engine;
use noughts_core::text::quoted;
use noughts_core::{BotObserver, Result};

/// Gives the line that answers a command, if it has one. `until_done` reads the stones of `BOARD`.
pub fn obey(
    engine: &mut Engine,
    line: &str,
    until_done: impl FnOnce() -> Option<Vec<String>>,
    observer: &dyn BotObserver,
) -> Result<Option<String>> {
    let (command, rest) = first_word(line);
    let ok = |()| "OK".to_owned();
    let answer = match command.to_ascii_uppercase().as_str() {
        "START" => read_numbers(rest, "the board's size")
            .and_then(|[size]| engine.start(size, size, observer))
            .map(ok),
        "RECTSTART" => read_numbers(rest, "width,height")
            .and_then(|[width, height]| engine.start(width, height, observer))
            .map(ok),
        "RESTART" => engine.restart().map(ok),
        "BEGIN" => engine.answer(observer),
        "TURN" => {
            engine.board()?.place(read_numbers(rest, "x,y")?, Owner::Opponent)?;
            engine.answer(observer)
        }
        "BOARD" => {
            let Some(stones) = until_done() else { return Ok(None) };
            engine.board()?.set(&stones)?;
            engine.answer(observer)
        }
        "TAKEBACK" => engine.board()?.take_back(read_numbers(rest, "x,y")?).map(ok),
        "INFO" => {
            let (key, value) = first_word(rest);
            engine.demands.note(key, value);
            return Ok(None);
        }
        "ABOUT" => {
            let name = engine.name().replace(|c: char| c == '"' || c.is_control(), "'");
            Ok(format!("name=\"noughts {name}\", version=\"{}\"", env!("CARGO_PKG_VERSION")))
        }
        _ => Ok(format!("UNKNOWN {} is no command of this engine", quoted(command))),
    };
    answer.map(Some)
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
