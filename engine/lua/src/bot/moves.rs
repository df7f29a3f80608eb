//! A move as a bot sees it.

use noughts_sdk::Move;

use super::game::Call;
use super::host::BotHost;
use crate::vm::{Answer, Ordinal, Value};
use crate::{declaration, sandbox};

/// The move that a method was given.
#[inline]
pub(super) fn given(call: &Call, place: usize) -> Result<Move, String> {
    match call.arg(place) {
        Value::Move(mv) => Ok(mv),
        other => Err(format!("`game:{}` was given {}", call.name, not_a_move(call.host(), other))),
    }
}

/// What the value is, and how to get a move in its place.
#[cold]
pub(super) fn not_a_move(host: &BotHost, value: Value) -> String {
    let advice = match value {
        Value::Nil => host
            .last_nil_reason
            .take()
            .or_else(|| sandbox::misspelt_assignment(&host.sources))
            .unwrap_or_else(|| {
                "choose one from `game:moves()`, whose items count from 1".to_owned()
            }),
        Value::Text(_) => "`game:parse(text)` gives the move with that name".to_owned(),
        Value::Integer(_) | Value::Number(_) => {
            return format!(
                "the number {value}, not a move; use `game:moves()[n]`, or `game:move_at(cell)`"
            );
        }
        Value::Table(_) => {
            "pick one item of `game:moves()`, or use `game:move_at(column, row)`".to_owned()
        }
        _ => "choose one from `game:moves()`".to_owned(),
    };
    format!("{value}, not a move; {advice}")
}

pub(super) fn name(host: &BotHost, mv: Move) -> Result<String, String> {
    Ok(host.env.notation.name(&host.check_rules(host.position()?.describe(mv))?))
}

pub(super) fn show(call: &Call) -> Answer {
    call.give(name(call.host(), given(call, 1)?)?.as_str())
}

pub(super) fn before(call: &Call) -> Answer {
    match (call.arg(1), call.arg(2)) {
        (Value::Move(a), Value::Move(b)) => call.give(a < b),
        (a, b) => Err(format!("{a} cannot be compared with {b}; a move's cell is `move.to`")),
    }
}

pub(super) fn field(call: &Call) -> Answer {
    let position = call.host().position()?;
    let parts = call.host().check_rules(position.describe(given(call, 1)?))?;
    match call.arg(2) {
        Value::Text(b"to") => call.give(parts.to.map(Ordinal)),
        Value::Text(b"from") => call.give(parts.from.map(Ordinal)),
        Value::Text(b"mark") => {
            call.give(parts.mark.map(|mark| position.game().marks()[mark].as_str()))
        }
        Value::Text(b"word") => call.give(parts.word.as_deref()),
        other => Err(declaration::unknown_field("a move", other, &["to", "from", "mark", "word"])),
    }
}
