//! Shares one budget among a position and its moves.

use noughts_sdk::{Analysis, Move, Position, Proof, Report, Result, Search, Seat, Verdict};

use crate::budget::Budget;
use crate::estimate::Guess;
use crate::plain::winner;
use crate::solver::Solver;

/// Each open question gets this many nodes, then four times as many, and so on, so that a hard one
/// cannot keep the easy ones from being answered.
const FIRST_ROUND: u64 = 32;

pub(crate) fn choose(
    solver: &mut Solver,
    position: &mut Position,
    search: &Search,
) -> Result<Move> {
    // Where the position is too hard, it helps to know which moves lose.
    let moves = position.moves()?;
    let analysis =
        work_until(solver, position, &moves, search, |found| is_proved(&found.position))?;
    let not_lost = analysis.moves.iter().find(|verdict| verdict.proof != Some(Proof::Loss));
    Ok(analysis.position.mv.or(not_lost.and_then(|verdict| verdict.mv)).unwrap_or(moves[0]))
}

pub(crate) fn analyse(
    solver: &mut Solver,
    position: &mut Position,
    asked: &[Move],
    search: &Search,
) -> Result<Analysis> {
    let done = |found: &Analysis| is_proved(&found.position) && found.moves.iter().all(is_proved);
    work_until(solver, position, asked, search, done)
}

fn is_proved(verdict: &Verdict) -> bool {
    verdict.proof.is_some()
}

fn work_until(
    solver: &mut Solver,
    position: &mut Position,
    asked: &[Move],
    search: &Search,
    done: impl Fn(&Analysis) -> bool,
) -> Result<Analysis> {
    let budget = Budget::new(search);
    let legal = position.moves()?;
    let open = |&mv| Verdict { mv: Some(mv), ..Verdict::default() };
    let mut analysis =
        Analysis { position: Verdict::default(), moves: asked.iter().map(open).collect() };
    let mut guess = Guess::new(&budget);
    let mut nodes = (budget.nodes_left() / 16).clamp(1, FIRST_ROUND);
    loop {
        if analysis.position.proof.is_none() {
            // Its moves may be easier to prove, so a position with open moves gets only a share.
            let company = if guess.is_made() { asked.len() as u64 / 2 } else { 0 };
            let share = nodes.saturating_mul(company + 1);
            match solver.attempt_with_best_move(position, &budget, share)? {
                Some((proof, best)) => {
                    analysis.position =
                        Verdict { mv: Some(best), proof: Some(proof), estimate: None };
                }
                None => guess.make_if_due(position, &legal, &budget)?,
            }
        }
        if done(&analysis) {
            break;
        }
        for verdict in analysis.moves.iter_mut().filter(|verdict| !is_proved(verdict)) {
            verdict.proof = match (verdict.mv, analysis.position) {
                (_, Verdict { proof: Some(Proof::Loss), .. }) => Some(Proof::Loss),
                (mv, best) if mv == best.mv => best.proof,
                (Some(mv), _) if !budget.is_spent() => judge(solver, position, mv, &budget, nodes)?,
                _ => None,
            };
            if verdict.proof.is_none() {
                guess.make_if_due(position, &legal, &budget)?;
            }
        }
        infer_position(&mut analysis, legal.len());
        // A search that stops with nodes to spare has met a limit other than nodes.
        if done(&analysis) || budget.is_spent() || nodes == u64::MAX {
            break;
        }
        let nothing_to_share = asked.is_empty() && guess.is_made();
        nodes = if nothing_to_share { u64::MAX } else { nodes.saturating_mul(4) };
    }
    fill_in(&mut analysis, guess.estimates());
    let best = analysis.position.mv;
    search.report(Report { best, nodes: budget.spent(), ..Report::default() });
    Ok(analysis)
}

/// The value of a move for the seat that plays it.
fn judge(
    solver: &mut Solver,
    position: &mut Position,
    mv: Move,
    budget: &Budget,
    nodes: u64,
) -> Result<Option<Proof>> {
    let mover = position.turn();
    position.play(mv)?;
    let proof = match position.outcome() {
        Some(outcome) => Ok(Some(result_for(mover, winner(outcome.winners)))),
        None => solver.attempt(position, budget, nodes).map(|proved| {
            proved.map(|(proof, _)| if position.turn() == mover { proof } else { opposite(proof) })
        }),
    };
    position.undo();
    proof
}

fn result_for(seat: Option<Seat>, winner: Option<Seat>) -> Proof {
    match winner {
        None => Proof::Draw,
        _ if winner == seat => Proof::Win,
        _ => Proof::Loss,
    }
}

fn opposite(proof: Proof) -> Proof {
    match proof {
        Proof::Loss => Proof::Win,
        Proof::Draw => Proof::Draw,
        Proof::Win => Proof::Loss,
    }
}

/// One winning move proves the position, and so do all its moves together.
fn infer_position(analysis: &mut Analysis, legal_moves: usize) {
    let Some(&best) = analysis.moves.iter().max_by_key(|verdict| verdict.proof) else { return };
    let mut proved: Vec<_> = analysis.moves.iter().filter_map(|v| v.proof.and(v.mv)).collect();
    proved.sort_unstable();
    proved.dedup();
    if analysis.position.proof.is_none()
        && (best.proof == Some(Proof::Win) || proved.len() == legal_moves)
    {
        analysis.position = best;
    }
}

/// Gives estimates to whatever is not proved. They are sorted by move.
fn fill_in(analysis: &mut Analysis, estimates: &[(Move, f64)]) {
    let mut values = estimates.to_vec();
    for verdict in &mut analysis.moves {
        let Ok(index) = values.binary_search_by_key(&verdict.mv, |&(mv, _)| Some(mv)) else {
            continue;
        };
        match verdict.proof {
            Some(proof) => values[index].1 = f64::from(proof as u8) - 1.0,
            None => verdict.estimate = Some(values[index].1),
        }
    }
    if analysis.position.proof.is_none()
        && let Some(&(mv, value)) = values.iter().max_by(|a, b| a.1.total_cmp(&b.1))
    {
        analysis.position = Verdict { mv: Some(mv), proof: None, estimate: Some(value) };
    }
}
