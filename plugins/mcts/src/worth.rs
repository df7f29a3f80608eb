//! What a search by estimates makes of each node: its worth to the seat that moved there, and its
//! spread, which is how far off that may be. The numbers for those were fitted by self-play.

use noughts_sdk::{Estimate, Position, Rng, Seat};

use crate::tree::{ROOT, Tree};
use crate::uct::log;

/// The searcher counts a draw as up to this much less than half a win, and so prefers risky positions.
/// An opponent who searches by random games makes mistakes in those, and not in quiet ones.
const MAX_CONTEMPT: f32 = 0.24;
/// Mistakes are rare near the end, so contempt falls by this slope, to 0 when so much of the board is filled.
const CONTEMPT_SLOPE: f32 = 0.6;
const END_OF_CONTEMPT: f32 = 0.65;
/// The estimates' error is a mean over about so many of the last nodes, and this at first.
const ERROR_NODES: f32 = 256.0;
const FIRST_ERROR: f32 = 0.03;
/// Drawn lines hold no surprises, so they would end all exploration. A proved draw counts as this much.
const DRAW_SURPRISE: f32 = 0.5;
/// Exploration is in proportion to the error, so it suits estimates of any quality. At this one it is as set.
const USUAL_ERROR: f32 = 0.04;
/// The root explores less, since only its best move matters.
const ROOT_EXPLORATION: f32 = 0.5;
/// It varies the games.
const NOISE: f32 = 0.003;
const MIN_SCORE: f32 = 0.001;
/// In place of a node's uncertainty.
const PROVED: f32 = f32::NEG_INFINITY;
const MIN_SPREAD: f32 = 0.1;
/// At each visit, a node's spread takes this part from its best child's.
const INHERITED_SPREAD: f32 = 0.36;
/// A surprise is how much the first visit changes the worth. For each error of it, up to the most,
/// the spread grows by this part.
const SURPRISE_SPREAD: f32 = 0.2;
const MAX_SURPRISE: f32 = 3.0;
/// A best move that is far ahead of the second has no substitute if it fails, so it counts for less.
/// The usual gap between the two is so many errors.
const GAP_WEIGHT: f32 = 0.8;
const USUAL_GAP: f32 = 2.0;
/// In the final choice, the weight of how well a move was checked.
const VISITS_WEIGHT: f32 = 0.3;

/// For a tree whose root is this position.
pub(crate) fn prepare(tree: &mut Tree, position: &Position) {
    let filled = position.history().len() as f32 / position.game().shape().cells() as f32;
    tree.contempt = (CONTEMPT_SLOPE * (END_OF_CONTEMPT - filled)).clamp(0.0, MAX_CONTEMPT);
    if tree.nodes[ROOT].visits == 0 {
        (tree.is_by_estimates, tree.estimate_error) = (true, FIRST_ERROR);
    }
}

/// The child to visit next.
#[inline]
pub(crate) fn select_child(tree: &Tree, at: usize, setting: f32) -> usize {
    let part = if at == ROOT { ROOT_EXPLORATION } else { 1.0 };
    let exploration =
        part * setting / USUAL_ERROR * tree.estimate_error * log(tree.nodes[at].visits + 1).sqrt();
    tree.select_child_by(at, |mean, uncertainty| {
        // Even a child that other threads occupy comes before a proved one.
        let score = mean + exploration * uncertainty;
        let score = if score > MIN_SCORE { score } else { MIN_SCORE };
        if uncertainty == PROVED { 0.0 } else { score }
    })
}

/// What the final choice goes by. A proved move needs no checking.
pub(crate) fn merit(tree: &Tree, child: usize) -> f32 {
    let checked = if tree.nodes[child].ending().is_some() { ROOT } else { child };
    tree.means[child] + VISITS_WEIGHT * tree.estimate_error * log(tree.nodes[checked].visits + 1)
}

/// For a new child, in which it is `seat`'s turn.
#[inline]
pub(crate) fn set_estimate(
    tree: &mut Tree,
    [parent, child]: [usize; 2],
    (seat, estimate): (Seat, Estimate),
    noise: &mut Rng,
) {
    let moves_again = seat == Seat::from(tree.nodes[parent].turn);
    let lead = if moves_again { estimate.lead } else { -estimate.lead } as f32;
    let draw = (estimate.draw as f32).min(1.0 - lead.abs());
    let noise = f32::from(noise.next_u64() as i8) * (NOISE / 128.0);
    tree.means[child] = 0.5 + noise + 0.48 * lead + 0.96 * draw * (draw_value(tree, parent) - 0.5);
    // It grows with the standard deviation of the game's result.
    let spread = 1.625 * (1.02 - 1.15 * draw - lead * lead).max(0.0).sqrt() - 0.25;
    tree.nodes[child].turn = seat as u8;
    set_spread(tree, child, spread.max(MIN_SPREAD));
}

/// Adds visits to a child, and brings it up to date with its own children.
#[inline]
pub(crate) fn revise(tree: &mut Tree, [parent, child]: [usize; 2], visits: u32) {
    let (node, error) = (tree.nodes[child], tree.estimate_error);
    tree.nodes[child].visits += visits;
    if let Some(ending) = node.ending() {
        if ending.winners.is_empty() {
            tree.estimate_error += (DRAW_SURPRISE - error).max(0.0) / ERROR_NODES;
        }
        return pass_up_proof(tree, [parent, child]);
    }
    let (before, mut spread) = (tree.means[child], node.reward as f32);
    if node.width > 0 && visits > 0 {
        let (best, gap) = best_child(tree, child);
        let (reply, uncertainty) = (tree.means[best], uncertainty(tree, best));
        let as_worth =
            |reply| if node.turn == tree.nodes[parent].turn { reply } else { 1.0 - reply };
        let gap = (gap / (USUAL_GAP * error)).min(2.0) - 1.0;
        let latest = as_worth(reply - GAP_WEIGHT * error * gap * uncertainty);
        if node.visits == 0 {
            let surprise = (as_worth(reply) - before).abs();
            tree.estimate_error += (surprise.max(NOISE) - error) / ERROR_NODES;
            spread *= 1.0 + SURPRISE_SPREAD * ((surprise / error).min(MAX_SURPRISE) - 1.0);
        }
        spread += INHERITED_SPREAD * (tree.nodes[best].reward as f32 - spread);
        // A part of the earlier worth is kept, so that errors cancel.
        let kept = (0.12 + 1.3 / (node.visits + 4) as f32) / (visits as f32).powi(2);
        tree.means[child] = (latest + kept * (before - latest)).clamp(0.01, 0.99);
    }
    set_spread(tree, child, spread);
}

/// For a proved child, which is then never selected again.
#[inline]
pub(crate) fn pass_up_proof(tree: &mut Tree, [parent, child]: [usize; 2]) {
    tree.pass_up_proof(parent, child);
    if tree.nodes[child].ending().is_some_and(|ending| ending.winners.is_empty()) {
        tree.means[child] = draw_value(tree, parent);
    }
    tree.uncertainties[child] = PROVED;
}

/// Also gives how far it is ahead of the second.
#[inline]
fn best_child(tree: &Tree, parent: usize) -> (usize, f32) {
    let children = tree.nodes[parent].children();
    // Floats that are not negative sort as their bits do, so this loop needs no branch.
    let (mut first, mut second) = (0, 0);
    for (at, worth) in tree.means[children.clone()].iter().enumerate() {
        let key = u64::from(worth.to_bits()) << 32 | at as u64;
        (first, second) = (key.max(first), key.min(first).max(second));
    }
    let worth = |key| f32::from_bits((key >> 32) as u32);
    (children.start + first as u32 as usize, worth(first) - worth(second))
}

#[inline]
fn set_spread(tree: &mut Tree, at: usize, spread: f32) {
    tree.nodes[at].reward = spread.into();
    tree.uncertainties[at] = uncertainty(tree, at);
}

#[inline]
fn uncertainty(tree: &Tree, at: usize) -> f32 {
    let node = &tree.nodes[at];
    if node.ending().is_some() {
        0.0
    } else {
        node.reward as f32 / ((node.visits + 1) as f32).sqrt()
    }
}

/// To the mover at a node.
#[inline]
fn draw_value(tree: &Tree, at: usize) -> f32 {
    if tree.nodes[at].turn == tree.searcher { 0.5 - tree.contempt } else { 0.5 + tree.contempt }
}
