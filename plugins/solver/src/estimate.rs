//! A guess at the worth of each move, from random games.

use noughts_sdk::{Move, Position, Result, Rng};

use crate::budget::{Budget, Halt};

const MAX_GAMES_PER_MOVE: u64 = 512;
/// The guess may take one part in this many of the nodes and of the time.
const SHARE: u32 = 5;
const MAX_SECONDS: f64 = 2.0;

/// Most proofs come early and need no guess, so it is put off until one looks unlikely.
pub(crate) struct Guess {
    due_at_nodes: u64,
    due_at_seconds_left: f64,
    estimates: Option<Vec<(Move, f64)>>,
}

impl Guess {
    pub(crate) fn new(budget: &Budget) -> Self {
        let seconds = budget.search.time_left();
        let timed = seconds.is_finite() && budget.search.nodes.is_none();
        Self {
            due_at_nodes: (budget.nodes_left() / 16).min(1 << 22),
            due_at_seconds_left: if timed { seconds * 15.0 / 16.0 } else { 0.0 },
            estimates: None,
        }
    }

    pub(crate) fn is_made(&self) -> bool {
        self.estimates.is_some()
    }

    /// From -1 to 1 for the mover, sorted by move. A move that there was no time for is left out.
    pub(crate) fn estimates(&self) -> &[(Move, f64)] {
        self.estimates.as_deref().unwrap_or_default()
    }

    pub(crate) fn make_if_due(
        &mut self,
        position: &mut Position,
        moves: &[Move],
        budget: &Budget,
    ) -> Result<()> {
        if !self.is_made()
            && (budget.spent() >= self.due_at_nodes
                || budget.search.time_left() < self.due_at_seconds_left)
        {
            self.estimates = Some(estimate(position, moves, budget)?);
        }
        Ok(())
    }
}

fn estimate(position: &mut Position, moves: &[Move], budget: &Budget) -> Result<Vec<(Move, f64)>> {
    let Some(mover) = position.turn() else { return Ok(Vec::new()) };
    let search = &budget.search;
    let seconds = search.time_left();
    // With a node budget the clock must not decide, or the answer would not be repeatable.
    let stop_at = match search.nodes {
        Some(_) => 0.0,
        None => seconds - (seconds / f64::from(SHARE)).min(MAX_SECONDS),
    };
    let nodes =
        (budget.nodes_left() / u64::from(SHARE)).min(MAX_GAMES_PER_MOVE * moves.len() as u64);
    let mut rng = Rng::derived(search.seed, 0);
    let mut tallies = vec![(0, 0); moves.len()];
    budget.alone(nodes.min(1 << 16), |allowance| {
        for index in (0..moves.len()).cycle() {
            allowance.take_node()?;
            if seconds.is_finite() && search.time_left() < stop_at {
                break;
            }
            position.play(moves[index])?;
            let winners = position.playout(&mut rng, || allowance.check_time().is_ok());
            position.undo();
            let winners = winners?.ok_or(Halt::OutOfBudget)?;
            tallies[index].0 += i32::from(winners.contains(mover));
            tallies[index].0 -= i32::from(winners.contains(1 - mover));
            tallies[index].1 += 1;
        }
        Ok(())
    })?;
    // Two extra draws keep a few lucky games from looking like a proof.
    let mut estimates: Vec<_> = moves
        .iter()
        .zip(tallies)
        .filter(|(_, (_, games))| *games > 0)
        .map(|(&mv, (total, games))| (mv, f64::from(total) / f64::from(games + 2)))
        .collect();
    estimates.sort_unstable_by_key(|&(mv, _)| mv);
    Ok(estimates)
}
