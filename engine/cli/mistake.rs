//! How `audit` and `replay` tell of the move that threw a game away.

use noughts_core::{Played, Result, Variant};
use noughts_lab::analysis::Mistake;
use noughts_sdk::{Move, Position, Proof};
use serde_json::{Value, json};

/// `position` is any of the game, since a move's name does not depend on it.
pub fn json(
    mistake: &Mistake,
    played: &[Played],
    variant: &Variant,
    position: &Position,
) -> Result<Value> {
    let Mistake::Move { ply, better } = *mistake else { return Ok(Value::Null) };
    let better = better.map(|(mv, _)| variant.notation.move_name(position, mv)).transpose()?;
    Ok(json!({"number": ply + 1, "move": played[ply].name, "better": better}))
}

/// The end of a sentence that has named the move.
pub fn instead(
    better: Option<(Move, Proof)>,
    variant: &Variant,
    position: &Position,
) -> Result<String> {
    let Some((mv, proof)) = better else {
        return Ok(", and had no defence after that; whether it had one before is unknown".into());
    };
    let gain = if proof == Proof::Win { "wins" } else { "holds the draw" };
    Ok(format!("; {} {gain}", variant.notation.move_name(position, mv)?))
}
