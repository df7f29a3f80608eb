//! The game as plain lines of text, for any terminal or pipe.

mod board;
mod input;
mod menu;
mod renderer;

use std::io::{self, IsTerminal};

pub use board::picture;
pub use menu::{games, menu};
use noughts_core::text::{printable, printable_lines, quoted};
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
    bus.plug(input::Input::new(
        InputThread::new(bus.publisher(), lines::read_edited_line)?,
        endless,
    ));
    Ok(())
}

/// Repeats a question until `accept` returns no reason to refuse the answer. `None` at the end of
/// input, or if `accept` returns that.
pub fn ask_until<T>(
    question: &str,
    mut accept: impl FnMut(String) -> Result<Option<T>, String>,
) -> io::Result<Option<T>> {
    loop {
        lines::write_question(question)?;
        let line = lines::read_edited_line();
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

/// Asks for the players' names until a blank one. `admit` makes a player of a name, which is a bot's
/// if it is told so, or says why it cannot. `None` if the user leaves.
pub fn ask_names(
    most: usize,
    is_bots: impl Fn(&str) -> bool,
    mut admit: impl FnMut(&str, bool) -> Result<(), String>,
) -> io::Result<Option<()>> {
    lines::write(&format!(
        "Who is playing? Give up to {most} names, then a blank one. @NAME plays with that\nprofile, and one player alone plays the computer.\n"
    ))?;
    let mut count = 0;
    while count < most {
        let question = format!("Name of player {}: ", count + 1);
        let Some(name) = ask_until(&question, |name| Ok((name != "quit").then_some(name)))? else {
            return Ok(None);
        };
        if name.is_empty() {
            break;
        }
        let question = format!("Did you mean the bot {}? (y/n) ", quoted(&name));
        let Some(is_bot) =
            (if is_bots(&name) { ask_until(&question, yes_or_no)? } else { Some(false) })
        else {
            return Ok(None);
        };
        match admit(&name, is_bot) {
            Ok(()) => count += 1,
            Err(why) => lines::write(&paragraph(&sentence(&why)))?,
        }
    }
    Ok(Some(()))
}

fn yes_or_no(answer: String) -> Result<Option<bool>, String> {
    match &*answer.to_lowercase() {
        "y" | "yes" | "" => Ok(Some(true)),
        "n" | "no" => Ok(Some(false)),
        "quit" => Ok(None),
        _ => Err("Type y or n.".to_owned()),
    }
}

/// Printable, wrapped, and ended by a newline.
pub(crate) fn paragraph(text: &str) -> String {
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
