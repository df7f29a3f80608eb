//! Wins within one turn, under any rules. Each is played out, so each is certain.

use noughts_sdk::{Cell, Mark, Meter, Move, Position, Result, Seat};

use super::LineGuide;
use crate::tree::Ending;

/// How many recent winning moves are tried first in other positions.
const RECENT: usize = 4;
/// With more moves than this, a seat's pairs of moves are too many to try.
const MAX_PAIRED_MOVES: usize = 64;

/// The first move of a win, and how the game then ends.
pub(crate) type Win = (Move, Ending);

#[derive(Clone)]
pub(crate) struct Wins {
    pub(crate) guide: Option<LineGuide>,
    /// The newest first.
    recent: Vec<(Seat, Move)>,
}

impl Wins {
    pub(crate) fn new(guide: Option<LineGuide>) -> Self {
        Self { guide, recent: Vec::new() }
    }

    /// Makes later answers independent of earlier searches.
    pub(crate) fn forget(&mut self) {
        self.recent.clear();
    }

    /// Tries the moves that have won lately, and those that complete a line. Unless one wins, the
    /// guide has followed the position. `moves` are the legal ones.
    pub(super) fn likely(
        &mut self,
        position: &mut Position,
        moves: &[Move],
    ) -> Result<Option<Win>> {
        for &(seat, mv) in &self.recent {
            if position.turn() == Some(seat)
                && moves.contains(&mv)
                && let Some(ending) = win_by(position, mv, |_| Ok(None))?
            {
                return Ok(Some((mv, ending)));
            }
        }
        let Some(guide) = &mut self.guide else { return Ok(None) };
        guide.follow(position)?;
        by_line(guide, position, moves)
    }

    /// Tries every move, while there is time. A seat that moves again gets a second move if it
    /// has few, and else only the moves that complete a line.
    pub(crate) fn any(
        &mut self,
        position: &mut Position,
        meter: &mut Meter,
    ) -> Result<Option<Win>> {
        let moves = position.moves()?;
        let likely = self.likely(position, &moves)?;
        if likely.is_some_and(|(_, ending)| ending.moves == 1) {
            return Ok(likely);
        }
        let mut win = self.among(position, &moves, meter)?.or(likely);
        for &mv in moves.iter().filter(|_| moves.len() <= MAX_PAIRED_MOVES) {
            if win.is_none() && meter.has_time() {
                let second = |after: &mut Position| self.among(after, &after.moves()?, meter);
                win = win_by(position, mv, second)?.map(|ending| (mv, ending));
            }
        }
        Ok(win)
    }

    /// The first of these moves that wins at once.
    pub(super) fn among(
        &mut self,
        position: &mut Position,
        moves: &[Move],
        meter: &mut Meter,
    ) -> Result<Option<Win>> {
        for &mv in moves.iter().take_while(|_| meter.has_time()) {
            if let Some(ending) = win_by(position, mv, |_| Ok(None))? {
                self.remember(position.turn().unwrap_or(0), mv);
                return Ok(Some((mv, ending)));
            }
        }
        Ok(None)
    }

    pub(super) fn remember(&mut self, seat: Seat, mv: Move) {
        self.recent.retain(|&other| other != (seat, mv));
        self.recent.truncate(RECENT - 1);
        self.recent.insert(0, (seat, mv));
    }
}

/// Tries to complete each line that one turn could, unless it is known to lose.
pub(super) fn by_line(
    guide: &mut LineGuide,
    position: &mut Position,
    moves: &[Move],
) -> Result<Option<Win>> {
    let seat = position.turn().unwrap_or(0);
    let wanted = guide.imminent().filter(|&(_, mark)| guide.gain(mark, seat) >= 0);
    let mut lines: Vec<(Vec<_>, _)> =
        wanted.map(|(line, mark)| (guide.gaps(line).collect(), mark)).collect();
    lines.sort_by_key(|(gaps, _)| gaps.len());
    lines
        .iter()
        .find_map(|(gaps, mark)| fill(guide, position, moves, gaps, *mark).transpose())
        .transpose()
}

fn fill(
    guide: &mut LineGuide,
    position: &mut Position,
    moves: &[Move],
    gaps: &[Cell],
    mark: Mark,
) -> Result<Option<Win>> {
    let (Some((&gap, rest)), Some(seat)) = (gaps.split_first(), position.turn()) else {
        return Ok(None);
    };
    for &mv in moves {
        if guide.placing(position, mv, seat)? == Some((gap, mark)) {
            let again = |after: &mut Position| fill(guide, after, &after.moves()?, rest, mark);
            if let Some(ending) = win_by(position, mv, again)? {
                return Ok(Some((mv, ending)));
            }
        }
    }
    Ok(None)
}

/// Whether a move wins for its maker at once or, if that seat moves again, by what `again` finds.
fn win_by(
    position: &mut Position,
    mv: Move,
    again: impl FnOnce(&mut Position) -> Result<Option<Win>>,
) -> Result<Option<Ending>> {
    let seat = position.turn();
    position.play(mv)?;
    let rest = match position.outcome() {
        Some(outcome) => Ok(Some(Ending { winners: outcome.winners, moves: 0 })),
        None if position.turn() == seat => again(position).map(|win| win.map(|(_, end)| end)),
        None => Ok(None),
    };
    position.undo();
    let won = rest?.filter(|ending| seat.is_some_and(|seat| ending.winners.contains(seat)));
    Ok(won.map(|ending| Ending { moves: ending.moves + 1, ..ending }))
}
