//! The parts of a report that are drawn as bars.

use noughts_lab::arena::{Standing, Totals};
use noughts_lab::stats::Rating;

use super::text::percent;
use crate::output::table;

/// Odd, so that 0 has the middle.
const ELO_WIDTH: usize = 37;
const BAR_WIDTH: u64 = 40;
const MAX_LENGTH_ROWS: usize = 20;

pub fn ratings(ranked: &[&Standing]) -> String {
    let ends =
        ranked.iter().flat_map(|player| [player.rating.low, player.rating.elo, player.rating.high]);
    let extent = 1.1 * ends.flatten().fold(10.0, |most: f64, elo| most.max(elo.abs()));
    let row = |player: &&Standing| {
        let (Rating { elo, low, high, .. }, results) = (player.rating, player.performance.results);
        let error = player.rating.error().map(|error| format!("± {error:.0}")).unwrap_or_default();
        let every_game = |count| count > 0 && count == results.games();
        let picture = match elo {
            Some(elo) if low.or(high).is_some() => &interval(low, elo, high, extent),
            None if every_game(player.performance.forfeits) => "forfeited every game",
            None if every_game(results.wins) => "won every game: not enough games to rate",
            None if every_game(results.losses) => "lost every game: not enough games to rate",
            _ => "not enough games that differ for an interval",
        };
        let elo = elo.map(|elo| format!("{:+}", elo.round() as i64)).unwrap_or_default();
        vec![player.name.clone(), elo, error, picture.to_owned()]
    };
    format!(
        "Elo against the opponents that each met, with its 95% interval\n{}",
        table(ranked.iter().map(row), 1..3)
    )
}

/// An end that is not finite is an arrow at the edge.
fn interval(low: Option<f64>, elo: f64, high: Option<f64>, extent: f64) -> String {
    let column = |elo: f64| ((elo / extent + 1.0) / 2.0 * (ELO_WIDTH - 1) as f64).round() as usize;
    let (left, right) = (low.map_or(0, column), high.map_or(ELO_WIDTH - 1, column));
    let mut cells = [' '; ELO_WIDTH];
    cells[left..=right].fill('─');
    cells[ELO_WIDTH / 2] = if cells[ELO_WIDTH / 2] == ' ' { '┊' } else { '┼' };
    cells[left] = if low.is_some() { '├' } else { '<' };
    cells[right] = if high.is_some() { '┤' } else { '>' };
    cells[column(elo)] = '●';
    cells.iter().collect()
}

pub fn fairness(totals: &Totals) -> String {
    let seats =
        (1..).zip(&totals.wins_by_seat).map(|(seat, &wins)| (format!("seat {seat} wins"), wins));
    let outcomes = seats.chain([("draws".to_owned(), totals.draws)]).collect();
    format!("Results by seat\n{}\n\n{}", histogram(outcomes, totals.games), lengths(totals))
}

fn lengths(Totals { lengths, games, .. }: &Totals) -> String {
    let (shortest, longest) =
        (*lengths.keys().next().unwrap_or(&0), *lengths.keys().next_back().unwrap_or(&0));
    let step = (longest - shortest + 1).div_ceil(MAX_LENGTH_ROWS);
    let row = |from: usize| {
        let to = longest.min(from + step - 1);
        let label = if from == to { from.to_string() } else { format!("{from} to {to}") };
        (label, lengths.range(from..=to).map(|(_, count)| count).sum())
    };
    let mean = lengths.iter().map(|(&length, &count)| length as f64 * count as f64).sum::<f64>()
        / *games as f64;
    let rows = (shortest..=longest).step_by(step).map(row).collect();
    format!("Lengths of games, in moves (mean {mean:.1})\n{}", histogram(rows, *games))
}

fn histogram(rows: Vec<(String, u64)>, total: u64) -> String {
    let most = rows.iter().map(|&(_, count)| count).max().unwrap_or(0).max(1);
    let row = |(label, count): (String, u64)| {
        let bar = "█".repeat((count * BAR_WIDTH).div_ceil(most) as usize);
        vec![label, count.to_string(), percent(count as f64 / total as f64), bar]
    };
    table(rows.into_iter().map(row), 1..3)
}
