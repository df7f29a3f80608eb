//! Finds the child with the highest score, with no branch that depends on the scores.
//!
//! Floats that are not negative sort as their bits do. So with a child's place in the lowest bits of
//! its score, one maximum finds both.

/// The most children whose places fit in those bits.
const FEW: usize = 16;
const PLACE: i32 = FEW as i32 - 1;

/// The first of `count` with the highest `mean + exploration * uncertainty`. The lists may go on past those.
#[inline(always)]
pub(crate) fn best(means: &[f32], uncertainties: &[f32], count: usize, exploration: f32) -> usize {
    let length = means.len().min(uncertainties.len());
    match count {
        ..=8 if length >= 8 => best_of_few(&means[..8], &uncertainties[..8], count, exploration),
        ..=12 if length >= 12 => {
            best_of_few(&means[..12], &uncertainties[..12], count, exploration)
        }
        _ => best_of_many(&means[..count], &uncertainties[..count], exploration),
    }
}

/// The lists have a length that the compiler knows, so it uses whole vectors.
#[inline(always)]
fn best_of_few(means: &[f32], uncertainties: &[f32], count: usize, exploration: f32) -> usize {
    static KEPT: [[i32; FEW]; 2] = [[-1; FEW], [0; FEW]];
    let kept = &KEPT.as_flattened()[FEW - count..][..means.len()];
    let mut most = i32::MIN;
    for at in 0..means.len() {
        let score = score(means[at], uncertainties[at], exploration) as i32;
        most = most.max(((score | PLACE) ^ at as i32) & kept[at]);
    }
    (!most & PLACE) as usize
}

/// Any score that is negative, or no number, counts as 0.
#[inline(always)]
fn score(mean: f32, uncertainty: f32, exploration: f32) -> u32 {
    let score = mean + exploration * uncertainty;
    (if score > 0.0 { score } else { 0.0 }).to_bits()
}

fn best_of_many(means: &[f32], uncertainties: &[f32], exploration: f32) -> usize {
    let keys = means.iter().zip(uncertainties).zip(0u32..).map(|((mean, uncertainty), at)| {
        u64::from(score(*mean, *uncertainty, exploration)) << 32 | u64::from(!at)
    });
    !(keys.fold(0, u64::max) as u32) as usize
}
