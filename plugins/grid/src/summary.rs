//! The rules in plain words.

use crate::definition::{Definition, Goal};
use crate::geometry::Geometry;

const RENJU: &str = "The first player wins only by exactly five. Any other move of theirs that \
makes six or more, two fours or two open threes is forbidden, and loses at once.";
const SWAP: &str = "As their first move the second player may play swap: the marks on the board \
become theirs, and the first player moves again.";

pub(crate) fn describe(game: &Definition) -> String {
    let Geometry { shape, rule, caro, open_cells, .. } = game.geometry;
    let (length, axes, blocked) = (rule.length, shape.sizes().len(), shape.cells() - open_cells);
    let turn = if rule.gravity {
        "dropping a mark down a column, where it falls to the lowest free cell"
    } else {
        "marking a free cell"
    };
    let (goal, full_board) = goal(game);
    let sentences = [
        Some(format!("Take turns {turn}.")),
        (!game.turns.places_one()).then(|| per_turn(game.turns.per_turn())),
        Some(goal),
        game.renju.as_ref().map(|_| RENJU.to_owned()),
        game.keep.map(|keep| format!("A player keeps at most {}: placing one more removes their oldest, before lines are judged.", marks(keep))),
        game.turns.has_swap.then(|| SWAP.to_owned()),
        (axes == 2).then(|| "A line runs across, down or diagonally.".to_owned()),
        (axes > 2).then(|| format!("A line may cross the boards: along each of the {axes} axes it stays the same, or goes up or down by one at each step.")),
        rule.exact.then(|| "A longer run does not count.".to_owned()),
        caro.then(|| format!("A run of {length} with an opponent's mark at each end does not count; an edge is no mark.")),
        rule.wrap.then(|| "Lines run off one edge and on at the opposite one.".to_owned()),
        (blocked > 0).then(|| format!("Nobody may use the blocked {}.", if blocked == 1 { "cell" } else { "cells" })),
        Some(full_board.to_owned()),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}

fn marks(count: usize) -> String {
    format!("{count} mark{}", if count == 1 { "" } else { "s" })
}

fn per_turn(sizes: &[u8]) -> String {
    let (first, later) = sizes.split_at(sizes.len() - 1);
    let (opening, later) = (marks(sizes[0].into()), usize::from(later[0]));
    let between: String = first.iter().skip(1).map(|size| format!(", the next {size}")).collect();
    match first {
        [] => format!("Each turn places {}.", marks(later)),
        _ => format!("The first turn places {opening}{between}, and each later one {later}."),
    }
}

/// How the game is won, and how else it can end.
fn goal(game: &Definition) -> (String, &'static str) {
    let (rule, is_for_two) = (game.geometry.rule, game.turns.seats == 2);
    let exactly = if rule.exact { "exactly " } else { "" };
    let line = format!("{exactly}{} in a straight line", marks(rule.length));
    match game.goal {
        Goal::FirstLine => {
            let result = match (rule.misere, is_for_two) {
                (false, _) => "wins",
                (true, true) => "loses",
                (true, false) => "loses, and everyone else wins",
            };
            let draw = match game.keep {
                Some(_) => "A position that comes up for the third time is a draw.",
                None => "A full board with no line is a draw.",
            };
            (format!("The first to get {line} {result}."), draw)
        }
        Goal::MakerBreaker => (
            format!("The first player wins by getting {line}; the other's lines do not count."),
            "A full board with no such line wins for the second player.",
        ),
        Goal::MostLines(_) => {
            let best = if rule.misere { "fewest" } else { "most" };
            let longer =
                if rule.exact { "" } else { ", and each further mark in the run scores one more" };
            let tie = match is_for_two {
                true => "Equal counts are a draw.",
                false => {
                    "Those that tie for the most all win, unless everyone ties, which is a draw."
                }
            };
            (
                format!(
                    "Play until the board is full, and the {best} lines win: {line} score one{longer}."
                ),
                tie,
            )
        }
    }
}
