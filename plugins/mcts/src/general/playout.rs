//! A random game in which a seat completes a line if that wins, blocks a line that would lose, and
//! takes back a move that loses at once.

use noughts_sdk::{Meter, Move, Position, Result, Rng, Seat, Seats};

use super::LineGuide;
use super::wins::by_line;

/// How many losing moves a seat may take back in one turn.
const RETRIES: usize = 4;

/// The moves stay on the position, and are added to `played`. `None` if the time runs out.
pub(super) fn play_out(
    position: &mut Position,
    mut guide: Option<&mut LineGuide>,
    moves: &mut Vec<Move>,
    played: &mut Vec<(Seat, Move)>,
    rng: &mut Rng,
    meter: &mut Meter,
) -> Result<Option<Seats>> {
    while let Some(seat) = position.turn().filter(|_| meter.has_time()) {
        moves.clear();
        position.append_moves(moves)?;
        let mut urgent = None;
        if let Some(guide) = &mut guide {
            if let Some((mv, ending)) = by_line(guide, position, moves)? {
                played.push((seat, mv));
                return Ok(Some(ending.winners));
            }
            urgent = block(guide, position, moves, seat)?;
        }
        for retries in (0..=RETRIES).rev() {
            let mv = moves.swap_remove(urgent.take().unwrap_or_else(|| rng.below(moves.len())));
            position.play(mv)?;
            let loses = position.outcome().is_some_and(|end| end.winners.score(seat) < 0);
            if !loses || retries == 0 || moves.is_empty() {
                played.push((seat, mv));
                guide.as_mut().map(|guide| guide.assume(position, mv, seat)).transpose()?;
                break;
            }
            position.undo();
        }
    }
    Ok(position.outcome().map(|outcome| outcome.winners))
}

/// The index of a move that spoils a line which is about to beat the seat.
fn block(
    guide: &mut LineGuide,
    position: &Position,
    moves: &[Move],
    seat: Seat,
) -> Result<Option<usize>> {
    let threats = guide.imminent().filter(|&(_, mark)| guide.gain(mark, seat) < 0);
    let gaps: Vec<_> =
        threats.flat_map(|(line, mark)| guide.gaps(line).map(move |gap| (gap, mark))).collect();
    for (index, &mv) in moves.iter().enumerate().filter(|_| !gaps.is_empty()) {
        let Some((cell, own)) = guide.placing(position, mv, seat)? else { continue };
        if gaps.iter().any(|&(gap, mark)| gap == cell && mark != own) {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
