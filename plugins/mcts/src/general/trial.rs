//! Finds out what lines mean under some rules, from a few short games. In each, one seat builds
//! lines and the others move at random.

use std::time::{Duration, Instant};

use noughts_sdk::{Game, Lines, Mark, Move, Position, Result, Rng, Seat, Seats};

use super::LineGuide;

const GAMES: usize = 16;
const MAX_BUILDING_MOVES: usize = 30;
/// Tried in turn, if the rules declare no lines that end a game.
const USUAL_LENGTHS: [usize; 4] = [3, 4, 5, 6];
/// Past this many cells in all the lines, following them would cost more than it gains.
const MAX_LINE_CELLS: usize = 1 << 20;
/// Only very slow rules reach this, which keeps a bot within its time for loading.
const MAX_TIME: Duration = Duration::from_secs(1);

enum End {
    ByLine {
        mark: Mark,
        completer: Seat,
        winners: Seats,
    },
    Otherwise,
    /// A line was completed, and the game went on.
    LineIgnored,
    Unfinished,
}

/// `None` if no lines were seen to end the game.
pub(crate) fn guide_for(game: &Game) -> Result<Option<LineGuide>> {
    let (shape, deadline) = (game.shape(), Instant::now() + MAX_TIME);
    let directions = shape.directions().into_iter().filter(|&it| shape.longest_run(it, false) > 2);
    if directions.count() * shape.cells() * 6 > MAX_LINE_CELLS {
        return Ok(None);
    }
    let declared = game.lines()?.cloned();
    let usual =
        USUAL_LENGTHS.into_iter().filter_map(|length| Lines::straight(shape, length, false));
    let start = Position::start(game)?;
    for lines in declared.into_iter().chain(usual).filter(|lines| !lines.is_empty()) {
        let mut guide = LineGuide::new(game, lines);
        if learn(&mut guide, &start, deadline)? {
            return Ok(Some(guide));
        }
    }
    Ok(None)
}

/// Says whether these lines end games.
fn learn(guide: &mut LineGuide, start: &Position, deadline: Instant) -> Result<bool> {
    let game = start.game();
    let mut seen = vec![None; game.marks().len()];
    let (mut by_line, mut otherwise, mut ignored, mut can_win) = (0, 0, 0, false);
    for number in 0..GAMES.max(2 * game.seats()) {
        let (builder, rng) = (number % game.seats(), Rng::derived(0, number as u64));
        match play(guide, start.clone(), builder, rng, deadline)? {
            End::ByLine { mark, completer, winners } => {
                let agrees = seen[mark].is_none_or(|before| before == winners);
                seen[mark] = Some(if agrees { winners } else { Seats::NOBODY });
                can_win |= winners.contains(completer);
                by_line += 1;
            }
            End::Otherwise => otherwise += 1,
            End::LineIgnored => ignored += 1,
            End::Unfinished => {}
        }
        if ignored >= 2 + by_line {
            return Ok(false);
        }
    }
    guide.winners = seen.into_iter().map(Option::unwrap_or_default).collect();
    guide.is_decisive = can_win
        && by_line >= 3 * (otherwise + ignored)
        && guide.winners.iter().all(|winners| !winners.is_empty())
        && game.seats() == 2
        && can_reach_most_cells(start)?;
    Ok(by_line >= 3.max(2 * ignored))
}

/// Where marks fall, or must touch others, a line that looks nearly complete may be far from it.
fn can_reach_most_cells(start: &Position) -> Result<bool> {
    let mut position = start.clone();
    let free = start.view()?.cells.iter().filter(|it| it.mark.is_none() && !it.blocked).count();
    // Some games restrict only their opening moves.
    for _ in 0..4 {
        let moves = position.moves()?;
        if 2 * moves.len() > free {
            return Ok(true);
        }
        moves.first().map(|&mv| position.play(mv)).transpose()?;
    }
    Ok(false)
}

fn play(
    guide: &mut LineGuide,
    mut position: Position,
    builder: Seat,
    mut rng: Rng,
    deadline: Instant,
) -> Result<End> {
    let (mut in_a_row, most_moves) = (1, MAX_BUILDING_MOVES * position.game().seats());
    guide.follow(&position)?;
    while let Some(seat) = position.turn() {
        if position.history().len() == most_moves || Instant::now() > deadline {
            return Ok(End::Unfinished);
        }
        let moves = position.moves()?;
        let mv = match seat == builder {
            true => building_move(guide, &position, &moves, &mut rng)?,
            false => moves[rng.below(moves.len())],
        };
        position.play(mv)?;
        position.commit();
        in_a_row = if position.turn() == Some(seat) { in_a_row + 1 } else { 1 };
        guide.turn_length = guide.turn_length.max(in_a_row).min(3);
        guide.follow(&position)?;
        if let Some(mark) = guide.completed() {
            let by_line = |winners| End::ByLine { mark, completer: seat, winners };
            return Ok(position.outcome().map_or(End::LineIgnored, |end| by_line(end.winners)));
        }
    }
    Ok(End::Otherwise)
}

fn building_move(
    guide: &mut LineGuide,
    position: &Position,
    moves: &[Move],
    rng: &mut Rng,
) -> Result<Move> {
    let (seat, mut best) = (position.turn().unwrap_or(0), (u16::MAX, u64::MAX, moves[0]));
    for &mv in moves {
        let placing = guide.placing(position, mv, seat)?;
        let missing = placing.map_or(u16::MAX, |placing| guide.fewest_missing(placing));
        best = best.min((missing, rng.next_u64(), mv));
    }
    Ok(best.2)
}
