//! What a position is worth. A win is worth less for each move from the root to it.

pub(crate) type Score = i32;

pub(crate) const MAX_DEPTH: u8 = 250;
pub(crate) const WIN: Score = 30_000;
/// No estimate reaches this far, so none is mistaken for a win.
pub(crate) const ESTIMATE_LIMIT: Score = 20_000;

/// How many moves away the end is, if the score is a win or a loss.
pub(crate) fn moves_to_end(score: Score) -> Option<Score> {
    (score.abs() > ESTIMATE_LIMIT).then(|| WIN - score.abs())
}

/// From -1 to 1, which only a loss and a win reach.
pub(crate) fn reported(score: Score) -> f64 {
    match moves_to_end(score) {
        Some(_) => score.signum().into(),
        None => f64::from(score) / f64::from(score.abs() + 200),
    }
}

/// A win or a loss that comes so many moves later. The table counts them from its own position, not the root.
pub(crate) fn delayed(score: Score, moves: Score) -> Score {
    if moves_to_end(score).is_some() { score - score.signum() * moves } else { score }
}
