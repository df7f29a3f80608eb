//! The game as plain lines of text, for any terminal or pipe.

mod board;
mod input;
mod menu;
mod renderer;

use std::io::{self, IsTerminal};

pub use board::picture;
pub use menu::menu;
use noughts_core::text::{printable, printable_lines};
use noughts_core::{Bus, Command};

use crate::ScriptOutput;
use crate::lines::{self, InputThread, Line};
use crate::wording::{sentence, wrapped};

pub const WIDTH: usize = 80;

pub const FRONT_END: crate::FrontEnd = crate::FrontEnd {
    name: "plain",
    is_for_people: true,
    plug: |bus, options| {
        options.plug_lobby(bus)?;
        plug(bus, options.endless).map_err(lines::failure)
    },
};

/// With `endless`, something else starts each next game.
pub fn plug(bus: &mut Bus, endless: bool) -> io::Result<()> {
    bus.plug(renderer::Renderer::default());
    bus.plug(ScriptOutput);
    bus.plug(input::Input::new(InputThread::new(bus.publisher())?, endless));
    Ok(())
}

/// Repeats a question until `accept` returns no reason to refuse the answer. `None` at the end of
/// input, or if `accept` returns that.
pub fn ask_until<T>(
    question: &str,
    mut accept: impl FnMut(String) -> Result<Option<T>, String>,
) -> io::Result<Option<T>> {
    loop {
        lines::write(question)?;
        let line = lines::read_line();
        lines::write(&echo(&line))?;
        match line.map(&mut accept) {
            Ok(Ok(answer)) => return Ok(answer),
            Ok(Err(why)) | Err(Command::Unreadable(why)) => {
                lines::write(&paragraph(&sentence(&why)))?
            }
            Err(Command::Abort(why)) => {
                return Err(io::Error::new(io::ErrorKind::InvalidData, why));
            }
            Err(_) => return Ok(None),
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
        "Who is playing? Give up to {most} names, then a blank one. @NAME plays with that\nprofile, and one player alone plays the computer.\n"
    ))?;
    let mut players = Vec::new();
    while players.len() < most {
        let question = format!("Name of player {}: ", players.len() + 1);
        match ask_until(&question, |name| match name.as_str() {
            "quit" => Ok(None),
            "" => Ok(Some(None)),
            name => admit(name).map(|player| Some(Some(player))),
        })? {
            None => return Ok(None),
            Some(None) => break,
            Some(Some(player)) => players.push(player),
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
        Err(Command::Quit) => "\n".to_owned(),
        _ if io::stdin().is_terminal() && io::stdout().is_terminal() => String::new(),
        _ => format!("{}\n", printable(line.as_deref().unwrap_or_default())),
    }
}
