//! Where someone is about to win, under any rules.
//!
//! The seat to move simply tries each move. No rules offer a pass, so the other seats' threats are
//! found after waiting moves. Rules that offer `positional/1` need none, which is much quicker.

mod in_two;

use std::collections::BTreeMap;

use noughts_sdk::{Cell, Move, Position, Positional, Result, Rng, Seat, Seats, View};

/// About how many moves [`find`] tries, on boards too large to try every waiting move.
const EFFORT: usize = 100_000;
const FEWEST_TRIALS: usize = 4;

/// Why a cell matters at once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Threat {
    /// This seat is about to win there.
    Wins(Seat),
    /// The player to move would lose by playing there.
    Loses,
    /// This seat could play there and then win with its next move, whatever the reply.
    WinsInTwo(Seat),
}

/// Once it says no, a search stops and its answer is incomplete.
type GoOn<'a> = &'a dyn Fn() -> bool;

/// A move, with the winners if it ends the game.
type Ending = (Move, Option<Seats>);

/// The moves that win at once for a seat. If it is not to move, they are those that win after at
/// least one of the mover's moves.
pub fn winning_moves(position: &mut Position, seat: Seat, go_on: GoOn) -> Result<Vec<Move>> {
    match (position.turn(), position.game().positional()) {
        (None, _) => Ok(Vec::new()),
        (Some(mover), _) if mover == seat => Ok(wins_of(seat, &endings(position, &|| true)?)),
        (_, Some(rule)) => completions(position, &position.view()?, seat, rule),
        (_, None) => {
            let mut wins = Vec::new();
            for first in position.moves()?.into_iter().take_while(|_| go_on()) {
                let turns = after_waiting(position, first, Seats::only(seat), None, &|| true)?;
                wins.extend(turns.iter().flat_map(|(_, endings)| wins_of(seat, endings)));
            }
            wins.sort_unstable();
            wins.dedup();
            Ok(wins)
        }
    }
}

/// The cells to warn of, with the mover's wins first. Another seat's move counts only if it wins
/// after every waiting move that leaves it legal. Wins in two come last, and only if nobody wins in one.
pub(crate) fn find(position: &mut Position, go_on: GoOn) -> Result<Vec<(Cell, Threat)>> {
    let Some(mover) = position.turn() else { return Ok(Vec::new()) };
    let (game, own) = (position.game().clone(), endings(position, go_on)?);
    let others = Seats::all(game.seats()).without(mover);
    let mut threats: Vec<_> = wins_of(mover, &own).into_iter().map(|mv| (mover, mv)).collect();
    if let Some(rule) = game.positional() {
        let view = position.view()?;
        for seat in others.iter().take_while(|_| go_on()) {
            threats.extend(completions(position, &view, seat, rule)?.iter().map(|&mv| (seat, mv)));
        }
    } else {
        threats.extend(standing_threats(position, &own, others, go_on)?);
    }
    let later = if threats.is_empty() { in_two::find(position, &own, go_on)? } else { Vec::new() };
    let later = later.into_iter().map(|(seat, mv)| (mv, Threat::WinsInTwo(seat)));
    let losses = own.iter().filter(|(_, end)| end.is_some_and(|winners| winners.score(mover) < 0));
    let all = threats.iter().map(|&(seat, mv)| (mv, Threat::Wins(seat)));
    let cell_of = |mv| position.describe(mv).map(|parts| parts.to);
    let in_reach = own.iter().map(|&(mv, _)| cell_of(mv)).collect::<Result<Vec<_>>>()?;
    let mut found = Vec::new();
    for (mv, threat) in all.chain(losses.map(|&(mv, _)| (mv, Threat::Loses))).chain(later) {
        // Where marks fall, a cell with nothing under it is not about to be played.
        let cell = cell_of(mv)?.filter(|&to| !game.marks_fall() || in_reach.contains(&Some(to)));
        found.extend(cell.map(|cell| (cell, threat)).filter(|entry| !found.contains(entry)));
    }
    Ok(found)
}

fn standing_threats(
    position: &mut Position,
    own: &[Ending],
    others: Seats,
    go_on: GoOn,
) -> Result<Vec<(Seat, Move)>> {
    let (waiting, mut always_wins, mut rng) = (waiting_moves(own), BTreeMap::new(), Rng(0));
    let trials = (EFFORT / (own.len() * position.game().seats()).max(1)).max(FEWEST_TRIALS);
    for &first in waiting.iter().step_by((waiting.len() / trials).max(1)) {
        let vacated = position.describe(first)?.from;
        for (seat, endings) in after_waiting(position, first, others, Some(&mut rng), go_on)? {
            for (mv, winners) in endings {
                let wins = winners.is_some_and(|winners| winners.contains(seat));
                let invited = wins && vacated.is_some() && position.describe(mv)?.to == vacated;
                *always_wins.entry((seat, mv)).or_insert(true) &= wins && !invited;
            }
        }
    }
    Ok(always_wins.into_iter().filter_map(|(threat, wins)| wins.then_some(threat)).collect())
}

/// The next turn of each `asked` seat, after `first` and further waiting moves: random ones or,
/// with no `rng`, the first in each position.
fn after_waiting(
    position: &mut Position,
    first: Move,
    mut asked: Seats,
    mut rng: Option<&mut Rng>,
    go_on: GoOn,
) -> Result<Vec<(Seat, Vec<Ending>)>> {
    let (length, mut next, mut turns) = (position.history().len(), first, Vec::new());
    for _ in 0..4 * position.game().seats() {
        position.play(next)?;
        let Some(seat) = position.turn() else { break };
        let endings = endings(position, go_on)?;
        let waiting = waiting_moves(&endings);
        turns.extend(asked.contains(seat).then_some((seat, endings)));
        asked = asked.without(seat);
        if asked.is_empty() || waiting.is_empty() {
            break;
        }
        next = waiting[rng.as_mut().map_or(0, |rng| rng.below(waiting.len()))];
    }
    while position.history().len() > length {
        position.undo();
    }
    Ok(turns)
}

fn endings(position: &mut Position, go_on: GoOn) -> Result<Vec<Ending>> {
    let moves = position.moves()?.into_iter().take_while(|_| go_on());
    let ending = |mv| {
        position.play(mv)?;
        let winners = position.outcome().map(|outcome| outcome.winners);
        position.undo();
        Ok((mv, winners))
    };
    moves.map(ending).collect()
}

fn wins_of(seat: Seat, endings: &[Ending]) -> Vec<Move> {
    let wins = endings.iter().filter(|(_, end)| end.is_some_and(|winners| winners.contains(seat)));
    wins.map(|&(mv, _)| mv).collect()
}

fn waiting_moves(endings: &[Ending]) -> Vec<Move> {
    endings.iter().filter(|(_, end)| end.is_none()).map(|&(mv, _)| mv).collect()
}

fn completions(
    position: &Position,
    view: &View,
    seat: Seat,
    rule: Positional,
) -> Result<Vec<Move>> {
    let (shape, lines) = (position.game().shape(), position.game().lines()?);
    let is_own = |cell: Cell| view.cells[cell].mark == Some(seat);
    let is_last_of = |line: &[u32], mv| line.iter().all(|&at| at == mv || is_own(at as Cell));
    let may_complete = |mv: Move| {
        lines.is_none_or(|lines| {
            lines.through(mv as Cell).iter().any(|&line| is_last_of(lines.get(line as usize), mv))
        })
    };
    let mut moves = position.moves()?;
    moves.retain(|&mv| !rule.misere && may_complete(mv) && rule.ends(shape, mv as Cell, is_own));
    Ok(moves)
}
