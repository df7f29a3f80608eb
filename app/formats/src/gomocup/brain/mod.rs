//! The engine's side of the Gomocup protocol.

mod board;
mod engine;
mod info;

use board::{Owner, read_numbers};
pub use engine::Engine;
use noughts_core::text::quoted;
use noughts_core::{BotObserver, Result};

use super::starts_with_number;

impl Engine<'_> {
    /// Returns the line that answers a command, if it has one. `until_done` reads the stones of `BOARD`.
    pub fn handle(
        &mut self,
        line: &str,
        until_done: impl FnOnce() -> Option<Vec<String>>,
        observer: &dyn BotObserver,
    ) -> Result<Option<String>> {
        let (command, rest) = first_word(line);
        self.owes_move = false;
        if std::mem::take(&mut self.in_unknown_block)
            && (starts_with_number(line) || command.eq_ignore_ascii_case("DONE"))
        {
            self.in_unknown_block = starts_with_number(line);
            return Ok(None);
        }
        let ok = |()| "OK".to_owned();
        let answer = match command.to_ascii_uppercase().as_str() {
            "START" => read_numbers(rest, "the board's size")
                .and_then(|[size]| self.start(size, size, observer))
                .map(ok),
            "RECTSTART" => read_numbers(rest, "width,height")
                .and_then(|[width, height]| self.start(width, height, observer))
                .map(ok),
            "RESTART" => self.restart().map(ok),
            "BEGIN" => self.answer(observer),
            "TURN" => {
                self.board()?.place(read_numbers(rest, "x,y")?, Owner::Opponent)?;
                self.answer(observer)
            }
            "BOARD" => {
                let Some(stones) = until_done() else { return Ok(None) };
                self.board()?.set(&stones)?;
                self.answer(observer)
            }
            "TAKEBACK" => self.board()?.take_back(read_numbers(rest, "x,y")?).map(ok),
            "INFO" => {
                let (key, value) = first_word(rest);
                self.info.set(key, value);
                return Ok(None);
            }
            "ABOUT" => {
                let name = self.name().replace(|c: char| c == '"' || c.is_control(), "'");
                Ok(format!("name=\"noughts {name}\", version=\"{}\"", env!("CARGO_PKG_VERSION")))
            }
            _ => {
                // Such as `SWAP2BOARD` or `YXBOARD`, which are followed by stones.
                self.in_unknown_block = command.to_ascii_uppercase().ends_with("BOARD");
                Ok(format!("UNKNOWN {} is not a command of this engine", quoted(command)))
            }
        };
        answer.map(Some)
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
