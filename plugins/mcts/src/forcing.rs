//! Looks for a win that needs no tree, before one is grown.

use noughts_kernels::{Board, Limits, Portion, ThreatSearch};
use noughts_sdk::{Move, Report, Rng, Search};

/// The share of the budget that the search for a forcing sequence may use.
const SHARE: f64 = 0.2;
const MAX_DIGRESSIONS: usize = 6;
/// Short sequences are looked for first, so that a win is not made longer than it needs to be.
const LENGTHS: [usize; 7] = [1, 2, 3, 5, 8, 14, 40];

/// Names a move only if it wins for certain.
pub(crate) fn find_win(
    board: &mut Board,
    threats: Option<&mut ThreatSearch>,
    search: &Search,
) -> Report {
    let won = |mv: usize, moves: usize| Report {
        best: Some(mv as Move),
        nodes: 0,
        depth: Some(moves as u32),
        score: Some(1.0),
    };
    let wins = board.wins(board.turn());
    if let Some(cell) = wins.max_by_key(|&cell| Rng::derived(search.seed, cell as u64).next_u64()) {
        return won(cell, 1);
    }
    let Some(threats) = threats else { return Report::default() };
    let part = Portion::of(search, SHARE);
    let mut meter = part.search().meter();
    let mut attempts = (0..=MAX_DIGRESSIONS)
        .flat_map(|digressions| LENGTHS.map(|threats| Limits { threats, digressions }));
    let win = attempts.find_map(|limits| threats.find(board, limits, &mut || meter.take_node()));
    Report {
        nodes: meter.nodes(),
        ..win.map_or_else(Report::default, |win| won(win.first, win.moves))
    }
}
