//! A review in words and as a graph. What is only a guess always has a `~`, and a lighter sign.

use itertools::Itertools;
use noughts_core::Table;
use noughts_core::review::{Flaw, Outlook, Review};
use noughts_core::text::{counted, printable};
use noughts_sdk::Proof;

use crate::plain::{WIDTH, paragraph};

pub(crate) fn sign(flaw: Option<Flaw>) -> &'static str {
    match flaw {
        Some(Flaw::Mistake) => "??",
        Some(Flaw::Doubt) => "~?",
        None => "",
    }
}

fn noun(proof: Proof) -> &'static str {
    ["a loss", "a draw", "a win"][proof as usize]
}

/// A score from -1 to 1 as a share of the points.
pub(crate) fn percent(score: f64) -> u8 {
    ((score * 50.0 + 50.0).round() as u8).clamp(1, 99)
}

/// Nothing if it has only one move.
pub(crate) fn best_line(outlook: &Outlook) -> Option<String> {
    let rest = if outlook.length > Some(outlook.line.len()) { " ..." } else { "" };
    (outlook.line.len() > 1).then(|| format!("Best line: {}{rest}", outlook.line.join(" ")))
}

/// What was wrong with a move, from 0, if anything was.
pub(crate) fn comment(table: &Table, review: &Review, ply: usize) -> Option<String> {
    let (flaw, played, better) = (review.flaw(ply)?, &review.moves[ply], review.preferred(ply)?);
    let (proofs, scores, outlook) =
        (review.proofs(ply), review.scores(ply), &review.positions[ply].outlook);
    let value = |at: usize| match proofs[at] {
        Some(proof) => noun(proof).to_owned(),
        None => format!("~{}%", percent(scores[at].unwrap_or_default())),
    };
    let instead = match (proofs[0], outlook.length) {
        (Some(Proof::Win), Some(moves)) => format!("{better} wins in {}.", counted(moves, "move")),
        (Some(Proof::Win), None) => format!("{better} wins."),
        (Some(_), _) => format!("{better} holds the draw."),
        (None, _) => format!("{better} looks better."),
    };
    let (number, who, name, sign) =
        (ply + 1, table.title(played.seat), &played.name, sign(Some(flaw)));
    let what = match flaw {
        Flaw::Mistake => format!("turns {} into {}", value(0), value(1)),
        Flaw::Doubt if proofs[1] == Some(Proof::Loss) => {
            format!("loses by force, from a guess of {}", value(0))
        }
        Flaw::Doubt => format!("seems to fall from {} to {}, which is a guess", value(0), value(1)),
    };
    let line = best_line(outlook).map(|line| format!(" {line}")).unwrap_or_default();
    Some(format!("{number}. {name}{sign} by {who} {what}. {instead}{line}"))
}

/// How many moves are flawed, and how many are judged.
pub(crate) fn summary(review: &Review) -> String {
    let plies = 0..review.moves.len();
    let count = |wanted| plies.clone().filter(|&ply| review.flaw(ply) == Some(wanted)).count();
    let proved =
        plies.clone().filter(|&ply| review.proofs(ply).iter().all(Option::is_some)).count();
    let (mistakes, doubts) = (counted(count(Flaw::Mistake), "mistake"), count(Flaw::Doubt));
    let doubts = if doubts > 0 { format!(", {doubts} doubtful (~?)") } else { String::new() };
    let state = if review.is_done { "" } else { " so far" };
    format!("{mistakes} (??){doubts}. {proved} of {} proved{state}.", counted(plies.len(), "move"))
}

/// What one place of the graph has.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Dot {
    Empty,
    /// Nothing is known of the position.
    Unknown,
    Proved,
    Guessed,
}

/// The rows of the graph, from the top. The first seat leads above the middle one.
pub(crate) const LEVELS: [i32; 5] = [2, 1, 0, -1, -2];

/// The position that each column shows. It is the last of those that it stands for.
pub(crate) fn columns(review: &Review, room: usize) -> Vec<usize> {
    let count = review.positions.len();
    let width = if count <= room { count * (room / count).min(3) } else { room };
    (1..=width).map(|column| (column * count).div_ceil(width) - 1).collect()
}

pub(crate) fn dot(review: &Review, position: usize, level: i32) -> Dot {
    let judgement = &review.positions[position];
    let height = judgement.score_for(0).map(|score| (score * 2.4).round() as i32);
    match height {
        None if level == 0 => Dot::Unknown,
        Some(height) if level == height || level * height > 0 && level.abs() < height.abs() => {
            if judgement.proof.is_some() {
                Dot::Proved
            } else {
                Dot::Guessed
            }
        }
        _ => Dot::Empty,
    }
}

/// The worst flaw among the moves that lead to a column from the one before.
pub(crate) fn flaw_at(review: &Review, columns: &[usize], column: usize) -> Option<Flaw> {
    let plies = column.checked_sub(1).map_or(0, |before| columns[before])..columns[column];
    plies.filter_map(|ply| review.flaw(ply)).min_by_key(|&flaw| flaw != Flaw::Mistake)
}

/// All of it, for a terminal or a file.
pub fn report(table: &Table, review: &Review) -> String {
    let mut text = paragraph(&printable(&crate::wording::heading(table)));
    if table.players.len() != 2 {
        return text + "Only a game of two seats can be judged.";
    }
    let columns = columns(review, WIDTH - 12);
    let row = |level| {
        let label = match level {
            2 => "seat 1 wins",
            -2 => "seat 2 wins",
            0 => "even",
            _ => "",
        };
        let sign = |&position: &usize| match dot(review, position, level) {
            Dot::Proved if level == 0 => '=',
            Dot::Proved => '#',
            Dot::Guessed => '~',
            Dot::Unknown => '.',
            Dot::Empty => ' ',
        };
        format!("{label:>11} {}", columns.iter().map(sign).join("")).trim_end().to_owned()
    };
    let flaws = (0..columns.len())
        .map(|column| if flaw_at(review, &columns, column).is_some() { '?' } else { ' ' });
    let flaws = format!("{:12}{}", "", flaws.collect::<String>());
    text += &format!("\n{}\n{}\n", LEVELS.map(row).join("\n"), flaws.trim_end());
    text += "# and = are proved, and ~ is a guess.\n\n";
    for comment in (0..review.moves.len()).filter_map(|ply| comment(table, review, ply)) {
        text += &paragraph(&printable(&comment));
    }
    text + &summary(review)
}
