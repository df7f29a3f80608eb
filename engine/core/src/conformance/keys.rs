//! One key has one position, and one position has one key.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use noughts_sdk::{Move, Result, Standing, State, StateBuf};

use super::games::RandomGame;
use super::{Checker, Observed, require};

const ORDERS_TRIED: usize = 3;
const CONTINUATIONS: usize = 4;
const LONGEST_CONTINUATION: usize = 200;
/// Fewer look-alikes than this may all have played alike by chance.
const EVIDENCE: usize = 8;

#[derive(Default)]
pub(super) struct Keys {
    /// By key: a digest of how its position behaves, and the moves that first led there.
    seen: HashMap<Vec<u8>, (u64, Vec<Move>)>,
    /// Pairs of move orders whose positions look and play alike, yet have different keys.
    look_alikes: Vec<[Vec<Move>; 2]>,
    /// Some pair played differently, so these rules have state that the board does not show.
    told_apart: bool,
}

impl Keys {
    pub(super) fn note(
        &mut self,
        checker: &mut Checker,
        state: &State,
        observed: &Observed,
    ) -> Result<()> {
        let digest = digest(checker, state, observed)?;
        let entry = self.seen.entry(checker.key(state).to_vec());
        let (known, moves) = entry.or_insert_with(|| (digest, checker.history.clone()));
        require(*known == digest, || {
            format!(
                "two positions have one key: {} and {} differ in their marks, turn, moves or what follows",
                checker.place(moves),
                checker.place(&checker.history)
            )
        })
    }

    /// Swaps two moves a round apart, which in most games leads to the same position.
    pub(super) fn try_other_orders(
        &mut self,
        checker: &mut Checker,
        game: &RandomGame,
    ) -> Result<()> {
        for _ in 0..ORDERS_TRIED {
            let sample = &game.samples[checker.rng.below(game.samples.len())];
            let Some(order) = game.moves.get(sample.ply..=sample.ply + checker.game.seats()) else {
                continue;
            };
            let mut swapped = order.to_vec();
            swapped.swap(0, order.len() - 1);
            let mut reached = Vec::new();
            for order in [order, &swapped] {
                checker.go_to(game, sample);
                if let Some(state) = play_if_legal(checker, &sample.state, order)? {
                    let observed = checker.look(&state)?;
                    self.note(checker, &state, &observed)?;
                    reached.push((state, observed, checker.history.clone()));
                }
            }
            if let [(a, a_seen, a_moves), (b, b_seen, b_moves)] = &reached[..]
                && !self.told_apart
                && a_seen.looks_like(b_seen)
                && !a_seen.moves.is_empty()
                && checker.key(a) != checker.key(b)
            {
                for _ in 0..CONTINUATIONS {
                    b_moves.clone_into(&mut checker.history);
                    self.told_apart |= !play_alike(checker, a.clone(), b.clone())?;
                }
                self.look_alikes.push([a_moves.clone(), b_moves.clone()]);
            }
        }
        Ok(())
    }

    pub(super) fn needless_difference(&self, checker: &Checker) -> Option<String> {
        let [a, b] = self.look_alikes.iter().min_by_key(|[moves, _]| moves.len())?;
        (!self.told_apart && self.look_alikes.len() >= EVIDENCE).then(|| {
            let (a, b) = (checker.place(a), checker.place(b));
            format!("one position has two keys: {a} and {b} look and play alike, yet their states differ")
        })
    }
}

/// The winning line and the status are left out, since they may follow from the last move.
fn digest(checker: &Checker, state: &State, observed: &Observed) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    match observed.standing {
        Standing::Turn(seat) => (true, seat as u64).hash(&mut hasher),
        Standing::Over(winners) => (false, winners.0).hash(&mut hasher),
    }
    observed.moves.hash(&mut hasher);
    observed
        .view
        .cells
        .iter()
        .for_each(|cell| (cell.mark, cell.claim, cell.closed).hash(&mut hasher));
    for &mv in observed.moves.first().into_iter().chain(observed.moves.last()) {
        checker.key(&checker.after(state, mv)?).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

fn play_if_legal(checker: &mut Checker, state: &State, moves: &[Move]) -> Result<Option<StateBuf>> {
    let mut state = StateBuf::from(state);
    for &mv in moves {
        if !checker.moves(&state)?.1.contains(&mv) {
            return Ok(None);
        }
        checker.history.push(mv);
        state = checker.after(&state, mv)?;
    }
    Ok(Some(state))
}

/// Whether one random game goes the same way from both states.
fn play_alike(checker: &mut Checker, mut a: StateBuf, mut b: StateBuf) -> Result<bool> {
    for _ in 0..LONGEST_CONTINUATION {
        let (standing, moves) = checker.moves(&b)?;
        if checker.moves(&a)? != (standing, moves.clone()) {
            return Ok(false);
        } else if moves.is_empty() {
            break;
        }
        let mv = moves[checker.rng.below(moves.len())];
        checker.history.push(mv);
        (a, b) = (checker.after(&a, mv)?, checker.after(&b, mv)?);
    }
    Ok(checker.look(&a)?.looks_like(&checker.look(&b)?))
}
