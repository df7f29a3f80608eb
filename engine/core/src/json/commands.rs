//! Commands as lines of JSON.

use serde_json::{Value, json};

use crate::Command;
use crate::text::{quoted, suggestion};

const EXAMPLE: &str = r#"{"command": "move", "move": "1,1"}"#;
/// Those with no further fields.
const SIMPLE: [(&str, Command); 8] = [
    ("undo", Command::Undo),
    ("resign", Command::Resign),
    ("restart", Command::Restart { first: None }),
    ("quit", Command::Quit),
    ("draw", Command::Draw),
    ("decline", Command::Decline),
    ("claim", Command::Claim),
    ("redo", Command::Redo),
];

/// One line of input, or why it is no command.
pub fn read_command(line: &str) -> Result<Command, String> {
    let object: Value = serde_json::from_str(line)
        .map_err(|error| format!("that line is not JSON ({error}); send one such as {EXAMPLE}"))?;
    let missing = |key| format!("that line has no string `{key}`; send one such as {EXAMPLE}");
    let text = |key| object[key].as_str().ok_or_else(|| missing(key));
    let name = text("command")?.trim().to_lowercase();
    if name == "move" {
        let name = text("move")?.to_owned();
        let turn = object["turn"].as_u64();
        return Ok(turn.map_or(Command::Move(name.clone()), |turn| Command::MoveAt { turn, name }));
    }
    SIMPLE.into_iter().find(|(known, _)| *known == name).map(|(_, command)| command).ok_or_else(
        || {
            let advice =
                suggestion(&name, ["move"].into_iter().chain(SIMPLE.map(|(known, _)| known)));
            format!("unknown command {}; {advice}", quoted(&name))
        },
    )
}

/// `None` for a command that has no JSON.
pub fn command(command: &Command) -> Option<Value> {
    let is_it = |(_, known): &(&str, Command)| {
        std::mem::discriminant(known) == std::mem::discriminant(command)
    };
    match command {
        Command::Move(name) => Some(json!({"command": "move", "move": name})),
        Command::MoveAt { turn, name } => {
            Some(json!({"command": "move", "move": name, "turn": turn}))
        }
        _ => SIMPLE.into_iter().find(is_it).map(|(name, _)| json!({"command": name})),
    }
}
