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
        match command.to_ascii_uppercase().as_str() {
            "START" => {
                self.start([read_numbers::<1>(rest, "the board's size")?[0]; 2], observer)?
            }
            "RECTSTART" => self.start(read_numbers(rest, "width,height")?, observer)?,
            "RESTART" => self.restart()?,
            "TAKEBACK" => self.board()?.take_back(read_numbers(rest, "x,y")?)?,
            "BEGIN" => return self.answer(observer).map(Some),
            "TURN" => {
                self.board()?.place(read_numbers(rest, "x,y")?, Owner::Opponent)?;
                return self.answer(observer).map(Some);
            }
            "BOARD" => {
                let Some(stones) = until_done() else { return Ok(None) };
                self.board()?.set(&stones)?;
                return self.answer(observer).map(Some);
            }
            "INFO" => {
                let (key, value) = first_word(rest);
                self.info.set(key, value);
                return Ok(None);
            }
            "ABOUT" => {
                let name = self.spec.name.replace(|c: char| c == '"' || c.is_control(), "'");
                let version = env!("CARGO_PKG_VERSION");
                return Ok(Some(format!("name=\"noughts {name}\", version=\"{version}\"")));
            }
            other => {
                // Such as `SWAP2BOARD` or `YXBOARD`, which are followed by stones.
                self.in_unknown_block = other.ends_with("BOARD");
                let command = quoted(command);
                return Ok(Some(format!("UNKNOWN {command} is not a command of this engine")));
            }
        }
        Ok(Some("OK".to_owned()))
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim()))
}
