//! A board of any shape as text.

use itertools::Itertools;
use noughts_core::text::printable;
use noughts_core::{Axis, Frame, Played, Table};
use noughts_sdk::{Cell, CellView};
use unicode_width::UnicodeWidthStr;

use super::WIDTH;
use crate::wording;

const GAP: &str = "   ";
// The brackets around a cell, and the one character for a board that is too wide for both.
const PLAIN: [char; 3] = [' '; 3];
const LAST: [char; 3] = ['(', ')', '>'];
const VANISHING: [char; 3] = ['~'; 3];
const WINNING: [char; 3] = ['[', ']', '*'];

/// The last move is in round brackets, and a winning line in square ones. Boards that do not fit
/// side by side continue below.
pub fn picture(table: &Table, frame: &Frame, last: Option<&Played>) -> String {
    let (variant, view, last) = (&table.variant, &frame.view, last.and_then(|it| it.parts.to));
    let (across, down) = Axis::both(&variant.notation);
    let (columns, rows) = (across.per_board(), down.per_board());
    let marks = 0..variant.notation.marks().len();
    let symbols = marks.map(|mark| printable(table.symbol(mark)).into_owned()).collect_vec();
    let (side, row_label) = (widest(&down.board_labels), widest(&down.labels));
    let side = if side > 0 { side + 2 } else { 0 };
    let room = WIDTH.saturating_sub(side + row_label + 1);
    let content = widest(&across.labels).max(widest(&symbols));
    // Whether there is room for a bracket on each side of a cell, not only before it.
    let is_wide = columns * (content + 2) <= room;
    let slot = |text: &str, [left, right, alone]: [char; 3]| {
        let padding = " ".repeat(content.saturating_sub(text.width()));
        if is_wide {
            format!("{padding}{left}{text}{right}")
        } else {
            format!("{padding}{alone}{text}")
        }
    };
    let cell = |cell: Cell| {
        let brackets = match view.cells[cell] {
            CellView { winning: true, .. } => WINNING,
            _ if frame.vanishing.contains(&cell) => VANISHING,
            _ if last == Some(cell) => LAST,
            _ => PLAIN,
        };
        slot(sign(view.cells[cell], frame.forbidden.contains(&cell), &symbols), brackets)
    };
    let board_width = (columns * slot("", PLAIN).len()).max(widest(&across.board_labels));
    let side_by_side = ((room + GAP.len()) / (board_width + GAP.len())).max(1);

    let mut lines = Vec::new();
    for band in (0..across.board_labels.len()).collect_vec().chunks(side_by_side) {
        let line = |outer: &str, inner: &str, part: &dyn Fn(usize) -> String| {
            let parts = band.iter().map(|&board| centred(&part(board), board_width)).join(GAP);
            format!("{outer:side$}{inner:>row_label$} {parts}").trim_end().to_owned()
        };
        if !across.board_labels[0].is_empty() {
            lines.push(line("", "", &|board| across.board_labels[board].clone()));
        }
        lines.push(line("", "", &|_| across.labels.iter().map(|it| slot(it, PLAIN)).join("")));
        for (place, (outer, inner)) in
            down.board_labels.iter().cartesian_product(&down.labels).enumerate()
        {
            let outer = if place % rows == (rows - 1) / 2 { outer } else { "" };
            lines.push(line(outer, inner, &|board| {
                let first = down.offset(place) + across.board_offset(board);
                (first..first + columns).map(cell).collect()
            }));
            lines.extend((place % rows == rows - 1).then(String::new));
        }
    }
    lines.pop();
    let winner = |row: usize, column: usize| {
        let first = down.board_offset(row) + across.board_offset(column);
        let mark = view.cells[first..first + columns * rows]
            .iter()
            .map(|cell| cell.claim)
            .all_equal_value()
            .ok()??;
        let board = [&across.board_labels[column], &down.board_labels[row]]
            .into_iter()
            .filter(|it| !it.is_empty())
            .join(" ");
        Some((mark, board))
    };
    let boards = (0..down.board_labels.len()).cartesian_product(0..across.board_labels.len());
    for (mark, won) in
        boards.filter_map(|(row, column)| winner(row, column)).into_group_map().into_iter().sorted()
    {
        lines.push(wording::wrapped(
            &format!("{} has won {}.", symbols[mark], won.join(", ")),
            WIDTH,
        ));
    }
    let status = wording::status(table, frame);
    lines.extend((!status.is_empty()).then(|| format!("\n{}", printable(&status))));
    lines.join("\n") + "\n"
}

/// A cell with no mark has the usual sign, unless a player has taken that as their symbol.
fn sign(cell: CellView, is_forbidden: bool, symbols: &[String]) -> &str {
    let (usual, spare) = match cell {
        CellView { mark: Some(mark), .. } => return &symbols[mark],
        CellView { blocked: true, .. } => ("#", "/"),
        CellView { closed: true, .. } => ("-", ":"),
        _ if is_forbidden => ("^", "!"),
        _ => (".", "_"),
    };
    if symbols.iter().any(|symbol| symbol == usual) { spare } else { usual }
}

fn widest(texts: &[String]) -> usize {
    texts.iter().map(|text| text.width()).max().unwrap_or(0)
}

fn centred(text: &str, width: usize) -> String {
    let spare = width.saturating_sub(text.width());
    format!("{}{text}{}", " ".repeat(spare / 2), " ".repeat(spare - spare / 2))
}
