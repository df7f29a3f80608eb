//! Finds the child with the highest score, with no branch that depends on the scores.
//!
//! Floats that are not negative sort as their bits do. So with a child's place in the lowest bits of
//! its score, one maximum finds both.

/// The most children whose places fit in those bits.
const FEW: usize = 16;
const PLACE: i32 = FEW as i32 - 1;

/// From a child's mean and its uncertainty.
pub(crate) trait Score: Fn(f32, f32) -> f32 {}
impl<F: Fn(f32, f32) -> f32> Score for F {}

/// The first of `count` with the highest score, which is never negative. The lists may go on past those.
#[inline(always)]
pub(crate) fn best(means: &[f32], uncertainties: &[f32], count: usize, score: impl Score) -> usize {
    let length = means.len().min(uncertainties.len());
    match count {
        ..=8 if length >= 8 => best_of_few(&means[..8], &uncertainties[..8], count, score),
        ..=12 if length >= 12 => best_of_few(&means[..12], &uncertainties[..12], count, score),
        _ => best_of_many(&means[..count], &uncertainties[..count], score),
    }
}

/// The lists have a length that the compiler knows, so it uses whole vectors.
#[inline(always)]
fn best_of_few(means: &[f32], uncertainties: &[f32], count: usize, score: impl Score) -> usize {
    static KEPT: [[i32; FEW]; 2] = [[-1; FEW], [0; FEW]];
    let kept = &KEPT.as_flattened()[FEW - count..][..means.len()];
    let mut most = i32::MIN;
    for at in 0..means.len() {
        let score = score(means[at], uncertainties[at]).to_bits() as i32;
        most = most.max(((score | PLACE) ^ at as i32) & kept[at]);
    }
    (!most & PLACE) as usize
}

fn best_of_many(means: &[f32], uncertainties: &[f32], score: impl Score) -> usize {
    let keys = means.iter().zip(uncertainties).zip(0u32..).map(|((mean, uncertainty), at)| {
        u64::from(score(*mean, *uncertainty).to_bits()) << 32 | u64::from(!at)
    });
    !(keys.fold(0, u64::max) as u32) as usize
}
