//! The moves that win at once, for any seat.

use noughts_sdk::{Cell, Move, Position, Positional, Result, Seat};

use super::copy::GameCopy;
use super::game::{Call, move_list};
use super::host::BotHost;
use crate::board::{HasBoard, opposite};
use crate::vm::Answer;

pub(super) fn winning_moves(call: &Call) -> Answer {
    let (host, board) = (call.host(), BotHost::board(call)?);
    let asked = Some(call.arg(2)).filter(|seat| !seat.is_nil()).map(|seat| board.seat(seat));
    let (asked, position) = (asked.transpose()?, &mut GameCopy::of(call)?.position);
    let Some(mover) = position.turn() else { return call.give(move_list(&[])) };
    let wins = match (asked.unwrap_or(mover), position.game().positional()) {
        (seat, _) if seat == mover => wins_of_mover(position, seat),
        (seat, Some(rule)) => completions(position, seat, rule),
        (seat, None) => wins_next_turn(position, seat, || !host.time_is_up(call.search())),
    };
    call.give(move_list(&host.check_rules(wins)?))
}

fn wins_of_mover(position: &mut Position, seat: Seat) -> Result<Vec<Move>> {
    let mut wins = Vec::new();
    for mv in position.moves()? {
        position.play(mv)?;
        wins.extend(position.outcome().is_some_and(|end| end.winners.contains(seat)).then_some(mv));
        position.undo();
    }
    Ok(wins)
}

/// Where a move only claims a cell, the cells that would complete a run for the seat.
fn completions(position: &Position, seat: Seat, rule: Positional) -> Result<Vec<Move>> {
    if rule.misere {
        return Ok(Vec::new());
    }
    let (game, view) = (position.game(), position.view()?);
    let (shape, lines, directions) = (game.shape(), game.lines()?, game.shape().directions());
    let is_own = |cell: Cell| view.cells[cell].mark == Some(seat);
    let may_complete = |cell: Cell| {
        lines.is_none_or(|lines| {
            let mut through = lines.through(cell).iter().map(|&line| lines.get(line as usize));
            through.any(|line| {
                line.iter().all(|&other| other as Cell == cell || is_own(other as Cell))
            })
        })
    };
    let completes = |cell: Cell| {
        directions.iter().any(|&direction| {
            let run = |direction| {
                let step = |&cell: &Cell| shape.step(cell, direction, rule.wrap);
                std::iter::successors(step(&cell), step).take_while(|&cell| is_own(cell)).count()
            };
            // Round a full ring, the two runs are the same cells.
            let ring = shape.longest_run(direction, rule.wrap);
            let length = (1 + run(direction) + run(opposite(direction))).min(ring);
            length == rule.length || (length > rule.length && !rule.exact)
        })
    };
    let mut moves = position.moves()?;
    moves.retain(|&mv| may_complete(mv as Cell) && completes(mv as Cell));
    Ok(moves)
}

/// Other rules have no way to skip a turn. So these are the moves that the seat could win with
/// after one move or another of the mover's, with any turns in between played quietly.
fn wins_next_turn(
    position: &mut Position,
    seat: Seat,
    go_on: impl Fn() -> bool,
) -> Result<Vec<Move>> {
    let (length, mut wins) = (position.history().len(), Vec::new());
    for mv in position.moves()?.into_iter().take_while(|_| go_on()) {
        position.play(mv)?;
        for _ in 0..4 * position.game().seats() {
            match position.turn() {
                Some(turn) if turn == seat => wins.extend(wins_of_mover(position, seat)?),
                Some(_) if play_quietly(position)? => continue,
                _ => {}
            }
            break;
        }
        while position.history().len() > length {
            position.undo();
        }
    }
    wins.sort_unstable();
    wins.dedup();
    Ok(wins)
}

/// Makes the first move that does not end the game, if there is one.
fn play_quietly(position: &mut Position) -> Result<bool> {
    for mv in position.moves()? {
        position.play(mv)?;
        if position.turn().is_some() {
            return Ok(true);
        }
        position.undo();
    }
    Ok(false)
}
