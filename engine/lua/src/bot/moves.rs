//! A move as a bot sees it.

use mlua::Value;
use noughts_sdk::{Move, Position};

use super::host::{BotHost, Call};
use crate::sandbox;
use crate::vm::{Answer, Ordinal, Read, Vm};

/// The move that a method was given.
#[inline]
pub(super) fn given(call: &Call, place: usize) -> Answer<Move> {
    call.arg(place).as_move().ok_or_else(|| {
        format!("`game:{}` was given {}", call.name, not_a_move(call, &call.arg(place).value()))
    })
}

/// What the value is, and how to get a move in its place.
#[cold]
pub(super) fn not_a_move(vm: &Vm<BotHost>, value: &Value) -> String {
    let reason = value.is_nil().then(|| {
        let reason = vm.host.turn.borrow_mut().last_nil_reason.take();
        reason.or_else(|| sandbox::misspelt_assignment(&vm.sources))
    });
    let advice = reason.as_ref().and_then(Option::as_deref).unwrap_or(match value {
        Value::Nil => "choose one from `game:moves()`, whose items count from 1",
        Value::String(_) => "`game:parse(text)` gives the move with that name",
        Value::Integer(_) | Value::Number(_) => "use `game:moves()[n]`, or `game:move_at(cell)`",
        Value::Table(_) => "pick one item of `game:moves()`, or use `game:move_at(column, row)`",
        _ => "choose one from `game:moves()`",
    });
    let kind = if value.number().is_some() { "the number " } else { "" };
    format!("{kind}{}, not a move; {advice}", value.shown())
}

/// "the illegal move NAME: why".
#[cold]
pub(super) fn illegal(host: &BotHost, position: &Position, mv: Move) -> Answer<String> {
    let (notation, parts) = (&host.env.notation, host.check_rules(position.describe(mv))?);
    let why = match position.turn() {
        Some(_) => host.check_rules(notation.why_illegal(position, &parts))?,
        None => "the game is over".to_owned(),
    };
    Ok(format!("the illegal move {}: {why}", notation.name(&parts)))
}

pub(super) fn give_name(call: &Call, place: usize) -> Answer {
    let parts = call.host.check_rules(call.host.position()?.describe(given(call, place)?))?;
    call.give(call.host.env.notation.name(&parts).as_str())
}

pub(super) fn before(call: &Call) -> Answer {
    let (a, b) = (call.arg(1), call.arg(2));
    let Some((first, second)) = a.as_move().zip(b.as_move()) else {
        let (a, b) = (a.shown(), b.shown());
        return Err(format!("{a} cannot be compared with {b}; a move's cell is `move.to`"));
    };
    call.give(first < second)
}

pub(super) fn field(call: &Call) -> Answer {
    let position = call.host.position()?;
    let parts = call.host.check_rules(position.describe(given(call, 1)?))?;
    match call.arg(2).bytes() {
        Some(b"to") => call.give(parts.to.map(Ordinal)),
        Some(b"from") => call.give(parts.from.map(Ordinal)),
        Some(b"mark") => call.give(parts.mark.map(|mark| position.game().marks()[mark].as_str())),
        Some(b"word") => call.give(parts.word.as_deref()),
        _ => Err(call.arg(2).unknown_field("a move", &["to", "from", "mark", "word"])),
    }
}
