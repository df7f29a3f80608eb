//! A board of any shape as text.

use noughts_core::text::printable;
use noughts_core::{Notation, VariantInfo};
use noughts_sdk::{Cell, CellView, Mark, Shape, View};
use unicode_width::UnicodeWidthStr;

use super::WIDTH;

const GAP: &str = "   ";

/// The last move is in round brackets, and a winning line in square ones. Boards that do not fit
/// side by side go on below.
pub fn board<'a>(
    variant: &VariantInfo,
    view: &View,
    last: Option<Cell>,
    symbol: impl Fn(Mark) -> &'a str,
) -> String {
    let (shape, notation) = (variant.notation.shape(), &variant.notation);
    let (columns, rows) = shape.board();
    let mut levels = shape.levels();
    let (column_axis, row_axis) = levels.next().unwrap_or_default();
    let (across, down): (Vec<_>, Vec<_>) = levels.unzip();
    let board_columns = arrangement(shape, notation, across.into_iter());
    let board_rows = arrangement(shape, notation, down.into_iter().flatten());

    let column_labels: Vec<_> =
        (0..columns).map(|column| notation.label(column_axis, column)).collect();
    let row_labels: Vec<_> = (0..rows)
        .map(|row| row_axis.map(|axis| notation.label(axis, row)).unwrap_or_default())
        .collect();
    let symbols: Vec<_> = (0..variant.notation.marks().len())
        .map(|mark| printable(symbol(mark)).into_owned())
        .collect();
    let (side, row_label) =
        (widest(board_rows.iter().map(|(label, _)| label)), widest(&row_labels));
    let margin = |outer: &str, inner: &str| {
        format!(
            "{}{inner:>row_label$} ",
            if side > 0 { format!("{outer:<side$}  ") } else { String::new() }
        )
    };

    let mut painter = Painter {
        view,
        last,
        content: widest(column_labels.iter().chain(&symbols)),
        roomy: true,
        symbols,
    };
    let room = WIDTH.saturating_sub(margin("", "").len());
    painter.roomy = columns * (painter.content + 2) <= room;
    let board_width = (columns * (painter.content + 1 + usize::from(painter.roomy)))
        .max(widest(board_columns.iter().map(|(label, _)| label)));
    let side_by_side = ((room + GAP.len()) / (board_width + GAP.len())).max(1);

    let mut lines = Vec::new();
    for band in board_columns.chunks(side_by_side) {
        let mut push = |margin: String, part: &dyn Fn(&(String, Cell)) -> String| {
            let parts: Vec<_> =
                band.iter().map(|board| centred(&part(board), board_width)).collect();
            lines.push((margin + &parts.join(GAP)).trim_end().to_owned());
        };
        if !band[0].0.is_empty() {
            push(margin("", ""), &|(label, _)| label.clone());
        }
        push(margin("", ""), &|_| {
            column_labels.iter().map(|label| painter.slot(label, "  ")).collect()
        });
        for (outer_label, row_offset) in &board_rows {
            for (row, label) in row_labels.iter().enumerate() {
                let first = |board_offset: Cell| row_offset + board_offset + row * columns;
                let outer = if row == (rows - 1) / 2 { outer_label } else { "" };
                push(margin(outer, label), &|&(_, offset)| {
                    (first(offset)..first(offset) + columns)
                        .map(|cell| painter.cell(cell))
                        .collect()
                });
            }
            push(String::new(), &|_| String::new());
        }
    }
    lines.pop();
    lines.extend((!view.status.is_empty()).then(|| format!("\n{}", printable(&view.status))));
    lines.join("\n") + "\n"
}

/// The label and first cell of each place along some of the outer axes, given innermost first.
fn arrangement(
    shape: &Shape,
    notation: &Notation,
    axes: impl Iterator<Item = usize>,
) -> Vec<(String, Cell)> {
    axes.fold(vec![(String::new(), 0)], |inner, axis| {
        let name = notation.axis_name(axis);
        let place = |coord: usize, (label, offset): &(String, Cell)| {
            let label = format!(
                "{name}{}{} {label}",
                if name.len() == 1 { "=" } else { " " },
                notation.label(axis, coord)
            );
            (label.trim_end().to_owned(), offset + coord * shape.strides()[axis])
        };
        (0..shape.sizes()[axis])
            .flat_map(|coord| inner.iter().map(move |board| (coord, board)))
            .map(|(coord, board)| place(coord, board))
            .collect()
    })
}

struct Painter<'a> {
    view: &'a View,
    last: Option<Cell>,
    symbols: Vec<String>,
    content: usize,
    /// There is room for a bracket on each side of a cell, not only before it.
    roomy: bool,
}

impl Painter<'_> {
    fn cell(&self, cell: Cell) -> String {
        let view = self.view.cells[cell];
        let content = match view {
            CellView { mark: Some(mark), .. } => &self.symbols[mark],
            CellView { blocked: true, .. } => self.sign(["#", "/"]),
            CellView { closed: true, .. } => self.sign(["-", ":"]),
            _ => self.sign([".", "_"]),
        };
        self.slot(
            content,
            if view.winning {
                "[]"
            } else if self.last == Some(cell) {
                "()"
            } else {
                "  "
            },
        )
    }

    /// The usual sign for a cell with no mark, unless a player has taken it as their symbol.
    fn sign(&self, [usual, spare]: [&'static str; 2]) -> &'static str {
        if self.symbols.iter().any(|symbol| symbol == usual) { spare } else { usual }
    }

    fn slot(&self, content: &str, brackets: &str) -> String {
        let padding = " ".repeat(self.content.saturating_sub(content.width()));
        match (self.roomy, brackets) {
            (true, _) => format!("{padding}{}{content}{}", &brackets[..1], &brackets[1..]),
            (false, "[]") => format!("{padding}*{content}"),
            (false, "()") => format!("{padding}>{content}"),
            (false, _) => format!("{padding} {content}"),
        }
    }
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.width()).max().unwrap_or(0)
}

fn centred(text: &str, width: usize) -> String {
    let spare = width.saturating_sub(text.width());
    format!("{}{text}{}", " ".repeat(spare / 2), " ".repeat(spare - spare / 2))
}
