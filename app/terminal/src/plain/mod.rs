//! The game as plain lines of text, for any terminal or pipe.

mod board;
mod input;
mod menu;
mod renderer;

use std::io::{self, IsTerminal};

pub use board::board;
pub use menu::menu;
use noughts_core::Bus;
use noughts_core::text::{printable, printable_lines};

use crate::ScriptOutput;
use crate::lines::{self, InputThread, Line};
use crate::wording::{sentence, wrapped};

pub const WIDTH: usize = 80;

pub const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    name: "plain",
    is_for_people: true,
    plug: |bus, options| plug(bus, options.endless).map_err(crate::lines::failure),
};

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, endless: bool) -> io::Result<()> {
    bus.plug(renderer::Renderer::default());
    bus.plug(ScriptOutput);
    bus.plug(input::Input::new(InputThread::new(bus.publisher())?, endless));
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
            Line::Refused(why) => lines::write(&paragraph(&sentence(&why)))?,
            Line::Failed(why) => return Err(io::Error::new(io::ErrorKind::InvalidData, why)),
            Line::End => return Ok(None),
        }
    }
}

/// Asks for the players' names until a blank one. `admit` makes a player of a name, or says why it
/// cannot. `None` if the user leaves.
pub fn ask_names<T>(
    most: usize,
    mut admit: impl FnMut(&str) -> Result<T, String>,
) -> io::Result<Option<Vec<T>>> {
    lines::write(&format!(
        "Who is playing? Give up to {most} names, then a blank one. @NAME plays with that\nprofile, and a lone player gets the computer.\n"
    ))?;
    let mut players = Vec::new();
    while players.len() < most {
        match ask(&format!("Name of player {}: ", players.len() + 1))?.filter(|name| name != "quit")
        {
            None => return Ok(None),
            Some(name) if name.is_empty() => break,
            Some(name) => match admit(&name) {
                Ok(player) => players.push(player),
                Err(why) => lines::write(&paragraph(&sentence(&why)))?,
            },
        }
    }
    Ok(Some(players))
}

/// Printable, wrapped, and ended by a newline.
fn paragraph(text: &str) -> String {
    wrapped(&printable_lines(text), WIDTH) + "\n"
}

/// What ends a prompt's line where no terminal shows the answer.
fn echo(line: &Line) -> String {
    match line {
        Line::End => "\n".to_owned(),
        _ if io::stdin().is_terminal() && io::stdout().is_terminal() => String::new(),
        Line::Text(text) => format!("{}\n", printable(text)),
        Line::Refused(_) | Line::Failed(_) => "\n".to_owned(),
    }
}
