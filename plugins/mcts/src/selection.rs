//! Finds the child with the highest score, with no branch that depends on the scores.
//!
//! Floats that are not negative sort as their bits do. So with a child's place in the lowest bits of
//! its score, one maximum finds both.

/// Up to this many children are compared in vectors of four.
const FEW: usize = 12;
const PLACE: i32 = 15;

/// The first of `count` with the highest `mean + exploration * uncertainty`. The lists may go on past those.
#[inline(always)]
pub(crate) fn best(means: &[f32], uncertainties: &[f32], count: usize, exploration: f32) -> usize {
    match (means.first_chunk(), uncertainties.first_chunk()) {
        (Some(means), Some(uncertainties)) if count <= FEW => {
            best_of_few(means, uncertainties, count, exploration)
        }
        _ => best_of_many(&means[..count], &uncertainties[..count], exploration),
    }
}

#[inline(always)]
fn best_of_few(
    means: &[f32; FEW],
    uncertainties: &[f32; FEW],
    count: usize,
    exploration: f32,
) -> usize {
    static KEPT: [[i32; FEW]; 2] = [[-1; FEW], [0; FEW]];
    let kept = &KEPT.as_flattened()[FEW - count..][..FEW];
    let mut most = 0;
    for at in 0..FEW {
        let score = (means[at] + exploration * uncertainties[at]).to_bits() as i32;
        most = most.max(((score | PLACE) ^ at as i32) & kept[at]);
    }
    (!most & PLACE) as usize
}

fn best_of_many(means: &[f32], uncertainties: &[f32], exploration: f32) -> usize {
    let keys = means.iter().zip(uncertainties).zip(0u32..).map(|((mean, uncertainty), at)| {
        u64::from((mean + exploration * uncertainty).to_bits()) << 32 | u64::from(!at)
    });
    !(keys.fold(0, u64::max) as u32) as usize
}
