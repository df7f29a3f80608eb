//! The engine's side of the Gomocup protocol.

mod board;
mod demands;
mod engine;
mod inbox;

use std::process::ExitCode;

use board::{Owner, read_numbers};
use engine::Engine;
use inbox::Inbox;
use noughts_core::text::quoted;
use noughts_core::{Error, Result};
use noughts_host::Catalogue;

use crate::flags::BotFlags;
use crate::output;

/// Be a Gomocup engine on standard input and output
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  noughts brain best\n  printf 'START 15\\nTURN 7,7\\nEND\\n' | noughts brain mybot.lua --time 0.2"
)]
pub struct Args {
    /// A name from `noughts list`, or a file, with any options: `mcts:nodes=1000`
    bot: String,

    #[command(flatten)]
    bots: BotFlags,
}

pub fn run(args: Args, catalogue: &Catalogue) -> Result<ExitCode> {
    let mut engine = Engine::new(catalogue, catalogue.bot(&args.bot)?, &args.bots);
    let inbox = Inbox::open().map_err(output::failure)?;
    while let Some(line) = inbox.next().filter(|line| !inbox::is_end(line)) {
        match obey(&mut engine, &line, &inbox) {
            Ok(None) => {}
            Ok(Some(answer)) => output::print(&answer)?,
            Err(_) if inbox.is_ending() => {}
            Err(Error { message, .. }) => {
                let (first, rest) = message.split_once('\n').unwrap_or((&message, ""));
                inbox::tell_manager(rest);
                output::print(&format!("ERROR {first}"))?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Gives the line that answers a command, if it has one.
fn obey(engine: &mut Engine, line: &str, inbox: &Inbox) -> Result<Option<String>> {
    let (command, rest) = first_word(line);
    let ok = |()| "OK".to_owned();
    let answer = match command.to_ascii_uppercase().as_str() {
        "START" => read_numbers(rest, "the board's size")
            .and_then(|[size]| engine.start(size, size, inbox))
            .map(ok),
        "RECTSTART" => read_numbers(rest, "width,height")
            .and_then(|[width, height]| engine.start(width, height, inbox))
            .map(ok),
        "RESTART" => engine.restart().map(ok),
        "BEGIN" => engine.answer(inbox),
        "TURN" => {
            engine.board()?.place(read_numbers(rest, "x,y")?, Owner::Opponent)?;
            engine.answer(inbox)
        }
        "BOARD" => {
            let Some(stones) = inbox.until_done() else { return Ok(None) };
            engine.board()?.set(&stones)?;
            engine.answer(inbox)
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
