//! Moves after which a seat wins with its next one, whatever the reply, such as those that make an open four.

use noughts_sdk::{Cell, Move, Position, Positional, Result, Rng, Seat};

use super::{Ending, GoOn, endings, waiting_moves, wins_of};

/// How many waiting moves are tried for the other seat's.
const TRIALS: usize = 3;

/// Only with two seats, neither of which has a win in one. `own` are the mover's moves.
pub(super) fn find(
    position: &mut Position,
    own: &[Ending],
    go_on: GoOn,
) -> Result<Vec<(Seat, Move)>> {
    let (Some(mover), 2) = (position.turn(), position.game().seats()) else {
        return Ok(Vec::new());
    };
    let mut found = Vec::new();
    if let Some(rule) = position.game().positional() {
        for seat in [mover, 1 - mover].into_iter().filter(|_| !rule.misere) {
            found.extend(by_lines(position, rule, seat)?.into_iter().map(|mv| (seat, mv)));
        }
        return Ok(found);
    }
    found.extend(by_playing(position, go_on)?.into_iter().map(|mv| (mover, mv)));
    // A waiting move may happen to stop a threat or to make one, so most of them must show it.
    let (waiting, mut rng, mut theirs) = (waiting_moves(own), Rng(0), Vec::new());
    for _ in (0..TRIALS).filter(|_| !waiting.is_empty()) {
        position.play(waiting[rng.below(waiting.len())])?;
        if position.turn() != Some(mover) {
            theirs.extend(by_playing(position, go_on)?);
        }
        position.undo();
    }
    theirs.sort_unstable();
    let usual = theirs.chunk_by(PartialEq::eq).filter(|same| 2 * same.len() > TRIALS);
    found.extend(usual.map(|same| (1 - mover, same[0])));
    Ok(found)
}

/// For the seat to move.
fn by_playing(position: &mut Position, go_on: GoOn) -> Result<Vec<Move>> {
    let (seat, mut found) = (position.turn().unwrap_or_default(), Vec::new());
    for mv in position.moves()?.into_iter().take_while(|_| go_on()) {
        position.play(mv)?;
        if position.turn().is_some() && wins_next(position, seat, go_on)? {
            found.push(mv);
        }
        position.undo();
    }
    Ok(found)
}

/// Whether `seat` wins with its next move, which comes now or after one reply.
fn wins_next(position: &mut Position, seat: Seat, go_on: GoOn) -> Result<bool> {
    let wins_now =
        |position: &mut Position| Ok(!wins_of(seat, &endings(position, go_on)?).is_empty());
    if position.turn() == Some(seat) {
        return wins_now(position);
    }
    for reply in position.moves()? {
        position.play(reply)?;
        let wins = position.turn() == Some(seat) && wins_now(position)?;
        position.undo();
        if !wins {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The moves that leave two cells to complete a line or, where marks fall, one on top of another.
fn by_lines(position: &Position, rule: Positional, seat: Seat) -> Result<Vec<Move>> {
    let (shape, cells) = (position.game().shape(), position.view()?.cells);
    let Some(lines) = position.game().lines()? else { return Ok(Vec::new()) };
    let is_free = |cell: Cell| cells[cell].mark.is_none() && !cells[cell].blocked;
    let wins_in_two = |&mv: &Move| {
        let (first, mut gaps) = (mv as Cell, Vec::new());
        let is_own = |cell: Cell| cell == first || cells[cell].mark == Some(seat);
        let above = |cell: Cell| {
            cell.checked_sub(shape.board().0).filter(|_| {
                rule.gravity && !(cell / shape.board().0).is_multiple_of(shape.board().1)
            })
        };
        let wins = |cell: Cell| is_free(cell) && rule.ends(shape, cell, is_own);
        for &line in lines.through(first) {
            let mut lacking = lines
                .get(line as usize)
                .iter()
                .map(|&cell| cell as Cell)
                .filter(|&cell| !is_own(cell));
            gaps.extend(lacking.next().filter(|_| lacking.next().is_none()));
        }
        gaps.extend(above(first));
        gaps.sort_unstable();
        gaps.dedup();
        gaps.retain(|&cell| {
            wins(cell) && rule.allows(shape, cell, |it| it != first && is_free(it))
        });
        let is_theirs = |cell: Cell| cells[cell].mark == Some(1 - seat);
        let loses =
            above(first).is_some_and(|cell| is_free(cell) && rule.ends(shape, cell, is_theirs));
        !loses && (gaps.len() > 1 || gaps.iter().any(|&cell| above(cell).is_some_and(wins)))
    };
    Ok(position.moves()?.into_iter().filter(wins_in_two).collect())
}
