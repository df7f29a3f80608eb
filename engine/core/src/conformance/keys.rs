//! One key has one position, and one position has one key.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use noughts_sdk::{Move, Result, Standing, State, StateBuf};

use super::games::RandomGame;
use super::{Exam, Sight, require};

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
    pub(super) fn note(&mut self, exam: &mut Exam, state: &State, sight: &Sight) -> Result<()> {
        let digest = digest(exam, state, sight)?;
        let entry = self.seen.entry(exam.key(state).to_vec());
        let (known, moves) = entry.or_insert_with(|| (digest, exam.trail.clone()));
        require(*known == digest, || {
            format!(
                "two positions have one key: {} and {} differ in their marks, turn, moves or what follows",
                exam.place(moves),
                exam.place(&exam.trail)
            )
        })
    }

    /// Swaps two moves a round apart, which in most games leads to the same position.
    pub(super) fn try_other_orders(&mut self, exam: &mut Exam, game: &RandomGame) -> Result<()> {
        for _ in 0..ORDERS_TRIED {
            let stop = &game.stops[exam.rng.below(game.stops.len())];
            let Some(order) = game.moves.get(stop.ply..=stop.ply + exam.game.seats()) else {
                continue;
            };
            let mut swapped = order.to_vec();
            swapped.swap(0, order.len() - 1);
            let mut reached = Vec::new();
            for order in [order, &swapped] {
                exam.go_to(game, stop);
                if let Some(state) = play_if_legal(exam, &stop.state, order)? {
                    let sight = exam.look(&state)?;
                    self.note(exam, &state, &sight)?;
                    reached.push((state, sight, exam.trail.clone()));
                }
            }
            if let [(a, a_sight, a_moves), (b, b_sight, b_moves)] = &reached[..]
                && !self.told_apart
                && a_sight == b_sight
                && !a_sight.moves.is_empty()
                && exam.key(a) != exam.key(b)
            {
                for _ in 0..CONTINUATIONS {
                    b_moves.clone_into(&mut exam.trail);
                    self.told_apart |= !play_alike(exam, a.clone(), b.clone())?;
                }
                self.look_alikes.push([a_moves.clone(), b_moves.clone()]);
            }
        }
        Ok(())
    }

    pub(super) fn needless_difference(&self, exam: &Exam) -> Option<String> {
        let [a, b] = self.look_alikes.iter().min_by_key(|[moves, _]| moves.len())?;
        (!self.told_apart && self.look_alikes.len() >= EVIDENCE).then(|| {
            let (a, b) = (exam.place(a), exam.place(b));
            format!("one position has two keys: {a} and {b} look and play alike, yet their states differ")
        })
    }
}

/// The winning line and the status are left out, since they may follow from the last move.
fn digest(exam: &Exam, state: &State, sight: &Sight) -> Result<u64> {
    let mut hasher = DefaultHasher::new();
    match sight.standing {
        Standing::Turn(seat) => (true, seat as u64).hash(&mut hasher),
        Standing::Over(winners) => (false, winners.0).hash(&mut hasher),
    }
    sight.moves.hash(&mut hasher);
    sight.view.cells.iter().for_each(|cell| (cell.mark, cell.claim, cell.closed).hash(&mut hasher));
    for &mv in sight.moves.first().into_iter().chain(sight.moves.last()) {
        exam.key(&exam.after(state, mv)?).hash(&mut hasher);
    }
    Ok(hasher.finish())
}

fn play_if_legal(exam: &mut Exam, state: &State, moves: &[Move]) -> Result<Option<StateBuf>> {
    let mut state = StateBuf::from(state);
    for &mv in moves {
        if !exam.moves(&state)?.1.contains(&mv) {
            return Ok(None);
        }
        exam.trail.push(mv);
        state = exam.after(&state, mv)?;
    }
    Ok(Some(state))
}

/// Whether one random game goes the same way from both states.
fn play_alike(exam: &mut Exam, mut a: StateBuf, mut b: StateBuf) -> Result<bool> {
    for _ in 0..LONGEST_CONTINUATION {
        let (standing, moves) = exam.moves(&b)?;
        if exam.moves(&a)? != (standing, moves.clone()) {
            return Ok(false);
        } else if moves.is_empty() {
            break;
        }
        let mv = moves[exam.rng.below(moves.len())];
        exam.trail.push(mv);
        (a, b) = (exam.after(&a, mv)?, exam.after(&b, mv)?);
    }
    Ok(exam.look(&a)? == exam.look(&b)?)
}
