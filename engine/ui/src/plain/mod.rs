//! The game as plain lines of text, for any terminal or pipe.

mod board;
mod input;
mod menu;
mod renderer;

use std::io::{self, IsTerminal};
use std::ops::RangeInclusive;

pub use board::board;
pub use menu::menu;
use noughts_core::Bus;
use noughts_core::text::printable;

use crate::ScriptOutput;
use crate::lines::{self, Line, LineReader};

pub const WIDTH: usize = 80;

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, endless: bool) -> io::Result<()> {
    bus.plug(renderer::Renderer::default());
    bus.plug(ScriptOutput);
    bus.plug(input::Input::new(LineReader::new(bus.publisher())?, endless));
    Ok(())
}

/// Asks a question before the match begins. `None` at the end of input.
pub fn ask(question: &str) -> io::Result<Option<String>> {
    loop {
        lines::write(question)?;
        let line = lines::read_line();
        lines::write(&echo(&line))?;
        match line {
            Line::Text(text) => return Ok(Some(text)),
            Line::Refused(why) => lines::write(&format!("{}\n", crate::wording::sentence(&why)))?,
            Line::End => return Ok(None),
        }
    }
}

/// Asks for the players' names until a blank one. `None` at the end of input.
pub fn ask_names(seats: &RangeInclusive<usize>) -> io::Result<Option<Vec<String>>> {
    lines::write(&format!(
        "Who is playing? Give up to {} names, then a blank one. A lone player gets the computer.\n",
        seats.end()
    ))?;
    let mut names = Vec::new();
    while names.len() < *seats.end() {
        match ask(&format!("Name of player {}: ", names.len() + 1))? {
            None => return Ok(None),
            Some(name) if name.is_empty() => break,
            Some(name) => names.push(name),
        }
    }
    Ok(Some(names))
}

/// What ends a prompt's line where no terminal shows the answer.
fn echo(line: &Line) -> String {
    match line {
        Line::End => "\n".to_owned(),
        _ if io::stdin().is_terminal() && io::stdout().is_terminal() => String::new(),
        Line::Text(text) => format!("{}\n", printable(text)),
        Line::Refused(_) => "\n".to_owned(),
    }
}
