//! The rules in plain words.

use crate::geometry::Geometry;

pub(crate) fn describe(geometry: &Geometry, seats: usize) -> String {
    let Geometry { shape, rule, open_cells, .. } = *geometry;
    let (length, axes, blocked) = (rule.length, shape.sizes().len(), shape.cells() - open_cells);
    let turn = if rule.gravity {
        "dropping a mark down a column, where it falls to the lowest free cell"
    } else {
        "marking a free cell"
    };
    let line = format!(
        "{}{length} mark{} in a straight line",
        if rule.exact { "exactly " } else { "" },
        if length == 1 { "" } else { "s" }
    );
    let goal = match (rule.misere, seats) {
        (false, _) => format!("The first to get {line} wins."),
        (true, 2) => format!("The first to get {line} loses."),
        (true, _) => format!("The first to get {line} loses, and everyone else wins."),
    };
    let sentences = [
        Some(format!("Take turns {turn}. {goal}")),
        (axes == 2).then(|| "A line runs across, down or diagonally.".to_owned()),
        (axes > 2).then(|| format!("A line may cross the boards: along each of the {axes} axes it stays the same, or goes up or down by one at each step.")),
        rule.exact.then(|| "A longer run does not count.".to_owned()),
        rule.wrap.then(|| "Lines run off one edge and on at the opposite one.".to_owned()),
        (blocked > 0).then(|| format!("Nobody may use the blocked {}.", if blocked == 1 { "cell" } else { "cells" })),
        Some("A full board with no line is a draw.".to_owned()),
    ];
    sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
}
