//! Where someone is about to win, found by playing moves, so that it holds under any rules.
//!
//! The player to move simply tries each move. No rules offer a pass, so the others' threats are
//! found after waiting moves: a threat is a move that wins in every trial in which it is legal.

use std::collections::BTreeMap;

use noughts_sdk::{Cell, Game, Move, Position, Result, Rng, Seat, Seats};

use crate::tui::board::Threat;

/// About how many moves are tried, on boards too large to try every waiting move.
const EFFORT: usize = 100_000;
const FEWEST_TRIALS: usize = 4;

/// The mover's wins come first. Once `go_on` says no, the answer is incomplete.
pub(super) fn find(
    game: &Game,
    history: &[Move],
    go_on: &dyn Fn() -> bool,
) -> Result<Vec<(Cell, Threat)>> {
    let mut position = Position::start(game)?;
    for &mv in history.iter().take_while(|_| go_on()) {
        position.play(mv)?;
        position.commit();
    }
    let Some(mover) = position.turn() else { return Ok(Vec::new()) };
    let mut search = Search { position, go_on, always_wins: BTreeMap::new() };
    let (mut wins, mut losses, mut waiting) = (Vec::new(), Vec::new(), Vec::new());
    let endings = search.endings()?;
    for &(mv, winners) in &endings {
        match winners {
            Some(winners) if winners.contains(mover) => wins.push((mv, Threat::Wins(mover))),
            Some(winners) if !winners.is_empty() => losses.push((mv, Threat::Loses)),
            Some(_) => {}
            None => waiting.push(mv),
        }
    }
    let trials = (EFFORT / (endings.len() * game.seats()).max(1)).max(FEWEST_TRIALS);
    let mut rng = Rng(0);
    for &first in waiting.iter().step_by((waiting.len() / trials).max(1)) {
        search.try_waiting(first, mover, &mut rng)?;
    }
    let threats = search.always_wins.iter().filter(|(_, wins)| **wins);
    let threats = threats.map(|(&(seat, mv), _)| (mv, Threat::Wins(seat)));

    let cell_of = |mv| search.position.describe(mv).map(|parts| parts.to);
    let in_reach = endings.iter().map(|&(mv, _)| cell_of(mv)).collect::<Result<Vec<_>>>()?;
    let mut found = Vec::new();
    for (mv, threat) in wins.into_iter().chain(threats).chain(losses) {
        // Where marks fall, a cell with nothing under it is not about to be played.
        let cell = cell_of(mv)?.filter(|&to| !game.marks_fall() || in_reach.contains(&Some(to)));
        found.extend(cell.map(|cell| (cell, threat)).filter(|entry| !found.contains(entry)));
    }
    Ok(found)
}

struct Search<'a> {
    position: Position,
    go_on: &'a dyn Fn() -> bool,
    always_wins: BTreeMap<(Seat, Move), bool>,
}

impl Search<'_> {
    /// Each legal move, with the winners if it ends the game.
    fn endings(&mut self) -> Result<Vec<(Move, Option<Seats>)>> {
        let (position, go_on) = (&mut self.position, self.go_on);
        let moves = position.moves()?.into_iter().take_while(|_| go_on());
        let ending = |mv| {
            position.play(mv)?;
            let winners = position.outcome().map(|outcome| outcome.winners);
            position.undo();
            Ok((mv, winners))
        };
        moves.map(ending).collect()
    }

    /// Plays one round of waiting moves, and notes what each other seat could have won with.
    fn try_waiting(&mut self, first: Move, mover: Seat, rng: &mut Rng) -> Result<()> {
        let seats = self.position.game().seats();
        let vacated = self.position.describe(first)?.from;
        let (mut unasked, mut next) = (Seats::all(seats).without(mover), first);
        for _ in 0..2 * seats {
            self.position.play(next)?;
            let Some(seat) = self.position.turn() else { break };
            let endings = self.endings()?;
            for &(mv, winners) in endings.iter().filter(|_| unasked.contains(seat)) {
                let wins = winners.is_some_and(|winners| winners.contains(seat));
                let invited =
                    wins && vacated.is_some() && self.position.describe(mv)?.to == vacated;
                *self.always_wins.entry((seat, mv)).or_insert(true) &= wins && !invited;
            }
            unasked = unasked.without(seat);
            let waiting: Vec<_> = endings.iter().filter(|(_, winners)| winners.is_none()).collect();
            if unasked.is_empty() || waiting.is_empty() {
                break;
            }
            next = waiting[rng.below(waiting.len())].0;
        }
        while self.position.undo().is_some() {}
        Ok(())
    }
}
