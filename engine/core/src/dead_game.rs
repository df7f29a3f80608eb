//! Whether a game must end in a draw, however anyone plays.

use std::collections::HashSet;

use noughts_sdk::{Position, Result};

/// Every way to go on is tried only with so few free cells, and only for so many positions.
const FEW_CELLS: usize = 10;
const MAX_TRIALS: usize = 3000;

/// `false` also where that is too hard to tell.
pub(crate) fn is_dead(position: &Position) -> Result<bool> {
    let game = position.game();
    let Some(mover) = position.turn().filter(|_| !game.repeats()) else { return Ok(false) };
    let cells = position.view()?.cells;
    let free =
        cells.iter().filter(|cell| cell.mark.is_none() && !cell.blocked && !cell.closed).count();
    // With most cells free it hardly happens, and is not worth a look at every line.
    if free > position.history().len() {
        return Ok(false);
    }
    if let Some(lines) = game.positional().and(game.lines()?) {
        let is_open = |line: &[u32], seat: usize| {
            let turns = free
                .saturating_sub((seat + game.seats() - mover) % game.seats())
                .div_ceil(game.seats());
            let views = || line.iter().map(|&cell| cells[cell as usize]);
            views().all(|cell| !cell.blocked && cell.mark.is_none_or(|mark| mark == seat))
                && views().filter(|cell| cell.mark.is_none()).count() <= turns
        };
        if !lines.iter().any(|line| (0..game.seats()).any(|seat| is_open(line, seat))) {
            return Ok(true);
        }
    }
    Ok(free <= FEW_CELLS && always_draws(&mut position.clone(), &mut HashSet::new())?)
}

fn always_draws(position: &mut Position, seen: &mut HashSet<Vec<u8>>) -> Result<bool> {
    if let Some(outcome) = position.outcome() {
        return Ok(outcome.winners.is_empty());
    } else if !seen.insert(position.key().to_vec()) {
        return Ok(true);
    }
    for mv in position.moves()? {
        position.play(mv)?;
        if seen.len() > MAX_TRIALS || !always_draws(position, seen)? {
            return Ok(false);
        }
        position.undo();
    }
    Ok(true)
}
