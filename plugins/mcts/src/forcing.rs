//! Looks for a win that needs no tree, before one is grown.

use noughts_kernels::{Board, Found, Limits, Portion, ThreatSearch};
use noughts_sdk::{Move, Report, Rng, Search};

/// The share of the budget that the search for a forcing sequence may use.
const SHARE: f64 = 0.2;
const MAX_JUMPS: u16 = 6;
/// Short sequences are looked for first, so that a win is not made longer than it needs to be.
const LENGTHS: [u16; 7] = [1, 2, 3, 5, 8, 14, 40];

/// The report of a certain win in this many moves of all seats.
pub(crate) fn won(mv: Move, moves: usize) -> Report {
    Report { best: Some(mv), nodes: 0, depth: Some(moves as u32), score: Some(1.0) }
}

/// Names a move only if it wins for certain.
pub(crate) fn find_win(
    board: &mut Board,
    threats: Option<&mut ThreatSearch>,
    search: &Search,
) -> Report {
    let wins = board.wins(board.turn());
    if let Some(cell) = wins.max_by_key(|&cell| Rng::derived(search.seed, cell as u64).next_u64()) {
        return won(cell as Move, 1);
    }
    let Some(threats) = threats else { return Report::default() };
    let part = Portion::of(search, SHARE);
    let mut meter = part.search().meter();
    threats.forget();
    let (seat, mut take_node) = (board.turn(), || meter.take_node());
    let found = (0..=MAX_JUMPS)
        .flat_map(|jumps| LENGTHS.map(|threats| Limits { threats, jumps }))
        .map_while(|limits| threats.find(board, seat, limits, u64::MAX, &mut take_node))
        .find(|&found| found != Found::NotYet);
    let report = match found {
        Some(Found::Win) => won(threats.moves[0] as Move, threats.moves.len()),
        _ => Report::default(),
    };
    Report { nodes: meter.nodes(), ..report }
}
