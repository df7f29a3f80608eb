//! The last check of a guided search: its move must not let the next seat win, whatever its budget.

use noughts_sdk::{Meter, Move, Position, Result};

use super::Wins;

/// After a first move, a seat that moves again tries this many second ones, beside the blocks.
const SECOND_MOVES: usize = 2;

/// The first safe move, or else the first that does not lose at once. `None` if there is neither,
/// or if the time runs out. A move is unsafe if the next seat then has a win that the mover does
/// not share.
pub(crate) fn first_safe(
    wins: &mut Wins,
    position: &mut Position,
    moves: impl IntoIterator<Item = Move>,
    meter: &mut Meter,
) -> Result<Option<Move>> {
    let mut unsafe_move = None;
    for mv in moves {
        match verdict(wins, position, mv, true, meter)? {
            Verdict::Safe => return Ok(Some(mv)),
            Verdict::RefutedBy(_) => unsafe_move = unsafe_move.or(Some(mv)),
            Verdict::Loses => {}
        }
        if !meter.has_time() {
            break;
        }
    }
    Ok(unsafe_move)
}

enum Verdict {
    Safe,
    RefutedBy(Move),
    Loses,
}

fn verdict(
    wins: &mut Wins,
    position: &mut Position,
    mv: Move,
    is_first: bool,
    meter: &mut Meter,
) -> Result<Verdict> {
    let seat = position.turn().unwrap_or(0);
    position.play(mv)?;
    let verdict = match position.outcome() {
        Some(outcome) if outcome.winners.score(seat) < 0 => Ok(Verdict::Loses),
        Some(_) => Ok(Verdict::Safe),
        None if position.turn() != Some(seat) => wins.any(position, meter).map(|win| match win {
            Some((reply, ending)) if !ending.winners.contains(seat) => Verdict::RefutedBy(reply),
            _ => Verdict::Safe,
        }),
        None if is_first => best_second_move(wins, position, meter),
        None => Ok(Verdict::Safe),
    };
    position.undo();
    verdict
}

/// Tries some second moves and, after each, the moves onto the cell of the reply that refutes it.
fn best_second_move(
    wins: &mut Wins,
    position: &mut Position,
    meter: &mut Meter,
) -> Result<Verdict> {
    let (mut untried, mut worst) = (position.moves()?, Verdict::Loses);
    let mut next: Vec<_> = untried.drain(..SECOND_MOVES.min(untried.len())).collect();
    while let Some(mv) =
        next.pop().or_else(|| matches!(worst, Verdict::Loses).then(|| untried.pop())?)
    {
        match verdict(wins, position, mv, false, meter)? {
            Verdict::Safe => return Ok(Verdict::Safe),
            Verdict::RefutedBy(reply) => {
                let cell = position.describe(reply)?.to;
                let blocks =
                    |&mut mv: &mut Move| position.describe(mv).is_ok_and(|it| it.to == cell);
                next.extend(untried.extract_if(.., blocks));
                worst = Verdict::RefutedBy(reply);
            }
            Verdict::Loses => {}
        }
    }
    Ok(worst)
}
