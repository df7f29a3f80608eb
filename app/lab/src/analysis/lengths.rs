//! How long the game lasts after a position and after each of its moves, and how it would go.

use noughts_core::Notation;
use noughts_core::review::opposite;
use noughts_sdk::{Analysis, Move, Position, Proof, Result, Search};
use noughts_solver::Solver;

const MAX_LINE: usize = 9;

/// In moves of both seats. `None` for a draw, and for what the budget did not allow.
pub struct Lengths {
    pub position: Option<usize>,
    /// One for each move of the analysis, which it counts too.
    pub moves: Vec<Option<usize>>,
}

impl Lengths {
    /// It also makes the analysis's best move one that keeps to the length. `spent` is called before
    /// each search, and gives how many of the nodes have been used.
    pub fn of(
        solver: &mut Solver,
        position: &mut Position,
        analysis: &mut Analysis,
        search: &Search,
        spent: &dyn Fn() -> u64,
    ) -> Result<Self> {
        let mut length = |position: &Position, proof| {
            let spent = spent();
            let nodes = search.nodes.map(|nodes| nodes.saturating_sub(spent));
            solver.length(position, proof, &Search { nodes, ..*search })
        };
        let whole =
            analysis.position.proof.map(|proof| length(position, proof)).transpose()?.flatten();
        analysis.position.mv = whole.map(|it| it.best).or(analysis.position.mv);
        let (mover, mut moves) = (position.turn(), Vec::new());
        for verdict in &analysis.moves {
            let (Some(mv), Some(proof @ (Proof::Win | Proof::Loss))) = (verdict.mv, verdict.proof)
            else {
                moves.push(None);
                continue;
            };
            position.play(mv)?;
            let later = match position.turn() {
                None => Some(0),
                next => length(position, if next == mover { proof } else { opposite(proof) })?
                    .map(|it| it.moves),
            };
            position.undo();
            moves.push(later.map(|later| later + 1));
        }
        Ok(Self { position: whole.map(|it| it.moves), moves })
    }
}

/// The names of the best moves in turn, from `first`, as far as there is time to prove them. With
/// `is_timed` the winner hurries and the loser delays.
pub(super) fn best_line(
    solver: &mut Solver,
    (position, notation): (&Position, &Notation),
    (first, mut proof): (Move, Proof),
    is_timed: bool,
    search: &Search,
) -> Result<Vec<String>> {
    let (mut position, mut next, mut line) = (position.clone(), Some(first), Vec::new());
    while let Some(mv) = next.filter(|_| line.len() < MAX_LINE) {
        let mover = position.turn();
        line.push(notation.move_name(&position, mv)?);
        position.play(mv)?;
        proof = if position.turn() == mover { proof } else { opposite(proof) };
        next = match position.turn() {
            None => None,
            _ if is_timed => solver.length(&position, proof, search)?.map(|length| length.best),
            _ => solver.prove(&position, search)?.best,
        };
    }
    Ok(line)
}
