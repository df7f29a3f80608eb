//! A position of any variant as a picture, with its moves numbered.

use noughts_core::text::printable;
use noughts_core::{Axis, Frame, Table};
use noughts_sdk::{Cell, CellView};
use svg::node::element::{Circle, Rectangle, Text, Title};
use svg::{Document, Node};
use unicode_width::UnicodeWidthStr;

const MARGIN: usize = 16;
const LINE_HEIGHT: usize = 20;
const FONT_SIZE: usize = 14;
/// Enough for most letters of that size.
const CHARACTER_WIDTH: usize = 8;
const LEAST_WIDTH: usize = 360;
/// Beside each board, for its labels.
const GUTTER: usize = 28;
/// Two seats on a board this wide have stones, and otherwise their marks.
const STONES_FROM: usize = 7;

const INK: &str = "#1d1d1f";
const FAINT: &str = "#66666b";
const WINNING: &str = "#d62828";
/// By mark. They differ in more than hue, and marks in their shapes too.
const COLOURS: [&str; 6] = ["#0b5cad", "#c2410c", "#15803d", "#7e22ce", "#a16207", "#be185d"];

/// `table.opening` has the moves that led to the frame. `captions` go under the board.
pub fn draw(table: &Table, frame: &Frame, captions: &[String]) -> String {
    let notation = &table.variant.notation;
    let (across, down) = Axis::both(notation);
    let has_stones = table.variant.seats_own_marks
        && table.players.len() == 2
        && across.per_board() >= STONES_FROM
        && across.board_labels.len() * down.board_labels.len() == 1;
    let side = if across.places().max(down.places()) <= 4 { 72 } else { 40 };
    let (numbers, gone) = number_moves(table, frame);
    let mut picture = Picture { nodes: Vec::new(), side, has_stones };

    let has_headings = across.board_labels.len() * down.board_labels.len() > 1;
    let top = MARGIN + LINE_HEIGHT * (1 + usize::from(has_headings)) + GUTTER;
    let pitch =
        [across.per_board() * side + GUTTER + MARGIN, down.per_board() * side + top - MARGIN];
    let width = LEAST_WIDTH.max(MARGIN + across.board_labels.len() * pitch[0]);
    picture.add(text(&table.variant.title, MARGIN, MARGIN + FONT_SIZE).set("font-weight", "bold"));
    for (row, row_label) in down.board_labels.iter().enumerate() {
        for (column, column_label) in across.board_labels.iter().enumerate() {
            let (x, y) = (MARGIN + GUTTER + column * pitch[0], top + row * pitch[1]);
            if has_headings {
                let heading = format!("{column_label} {row_label}");
                picture.add(centred(
                    heading.trim(),
                    x + across.per_board() * side / 2,
                    y - GUTTER - 4,
                    FONT_SIZE,
                ));
            }
            picture.labels(&across.labels, &down.labels, [x, y]);
            let first = across.board_offset(column) + down.board_offset(row);
            for place in 0..across.per_board() * down.per_board() {
                let corner =
                    [x + place % across.per_board() * side, y + place / across.per_board() * side];
                picture.cell(
                    table,
                    frame.view.cells[first + place],
                    numbers[first + place],
                    corner,
                );
            }
        }
    }

    let mut y =
        top + (down.board_labels.len() - 1) * pitch[1] + down.per_board() * side + MARGIN / 2;
    let key =
        has_stones.then(|| format!("{} is black, and {} white.", table.title(0), table.title(1)));
    let key = key.unwrap_or_else(|| players(table));
    let gone = (!gone.is_empty()).then(|| format!("Not on the board: {}.", gone.join(", ")));
    for paragraph in [&key].into_iter().chain(captions).chain(&gone).filter(|it| !it.is_empty()) {
        for line in textwrap::wrap(&printable(paragraph), (width - 2 * MARGIN) / CHARACTER_WIDTH) {
            y += LINE_HEIGHT;
            picture.add(text(&line, MARGIN, y));
        }
    }
    let height = y + MARGIN;
    let document = Document::new()
        .set("viewBox", (0, 0, width, height))
        .set("width", width)
        .set("height", height)
        .set("role", "img")
        .set("font-family", "sans-serif")
        .set("font-size", FONT_SIZE)
        .set("fill", INK)
        .add(Title::new(as_xml(&table.variant.title)))
        .add(Rectangle::new().set("width", width).set("height", height).set("fill", "white"));
    picture.nodes.into_iter().fold(document, Document::add).to_string() + "\n"
}

fn players(table: &Table) -> String {
    let titles = (0..table.players.len()).map(|seat| table.title(seat));
    format!("{}.", noughts_core::text::listed(titles, "and"))
}

/// By cell, the move that put its mark there. Then the other moves, in words.
fn number_moves(table: &Table, frame: &Frame) -> (Vec<Option<usize>>, Vec<String>) {
    let (mut numbers, mut gone) = (vec![None; frame.view.cells.len()], Vec::new());
    for (index, played) in table.opening.iter().enumerate().rev() {
        let is_shown =
            |&cell: &Cell| frame.view.cells[cell].mark.is_some() && numbers[cell].is_none();
        match played.parts.to.filter(is_shown) {
            Some(cell) => numbers[cell] = Some(index + 1),
            None => gone.push(format!("{}\u{a0}({})", index + 1, played.name)),
        }
    }
    gone.reverse();
    (numbers, gone)
}

/// The library escapes markup, but XML has no way at all to write some characters.
fn as_xml(text: &str) -> String {
    printable(text).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn text(content: &str, x: usize, y: usize) -> Text {
    Text::new(as_xml(content)).set("x", x).set("y", y)
}

/// Not every program knows `dominant-baseline`, so the baseline is moved by hand.
fn centred(content: &str, x: usize, y: usize, size: usize) -> Text {
    text(content, x, y + size * 35 / 100).set("text-anchor", "middle").set("font-size", size)
}

struct Picture {
    nodes: Vec<Box<dyn Node>>,
    /// Of a cell.
    side: usize,
    has_stones: bool,
}

impl Picture {
    fn add(&mut self, node: impl Node) {
        self.nodes.push(Box::new(node));
    }

    fn labels(&mut self, columns: &[String], rows: &[String], [x, y]: [usize; 2]) {
        let side = self.side;
        let middle = |place: usize| place * side + side / 2;
        let above =
            columns.iter().enumerate().map(|(place, label)| (label, x + middle(place), y - 12));
        let beside =
            rows.iter().enumerate().map(|(place, label)| (label, x - 14, y + middle(place)));
        for (label, x, y) in above.chain(beside).filter(|(label, ..)| !label.is_empty()) {
            self.add(centred(label, x, y, 12).set("fill", FAINT));
        }
    }

    fn cell(&mut self, table: &Table, view: CellView, number: Option<usize>, [x, y]: [usize; 2]) {
        let (side, colour) = (self.side, |mark: usize| COLOURS[mark % COLOURS.len()]);
        let square =
            || Rectangle::new().set("x", x).set("y", y).set("width", side).set("height", side);
        let ground = match view {
            CellView { blocked: true, .. } => FAINT,
            _ if self.has_stones => "#e9c98b",
            CellView { winning: true, .. } => "#fde68a",
            CellView { closed: true, .. } => "#e8e8ea",
            _ => "white",
        };
        self.add(
            square()
                .set("fill", ground)
                .set("stroke", if self.has_stones { "#b08d4c" } else { "#9a9aa0" }),
        );
        if let Some(mark) = view.claim {
            self.add(square().set("fill", colour(mark)).set("fill-opacity", 0.15));
        }
        let (Some(mark), middle_x, middle_y) = (view.mark, x + side / 2, y + side / 2) else {
            return;
        };
        let number = number.map(|number| number.to_string());
        if self.has_stones {
            let (fill, ink) = if mark == 0 { (INK, "white") } else { ("white", INK) };
            let (edge, thickness) = if view.winning { (WINNING, 4) } else { (INK, 1) };
            let stone =
                Circle::new().set("cx", middle_x).set("cy", middle_y).set("r", side / 2 - 3);
            self.add(stone.set("fill", fill).set("stroke", edge).set("stroke-width", thickness));
            if let Some(number) = number {
                self.add(
                    centred(&number, middle_x, middle_y, 16.min(48 / number.len()))
                        .set("fill", ink),
                );
            }
            return;
        }
        let symbol = table.symbol(mark);
        let size = (side * 55 / 100).min(side * 13 / 10 / symbol.width().max(1));
        self.add(
            centred(symbol, middle_x - 2, middle_y - 3, size)
                .set("fill", colour(mark))
                .set("font-weight", "bold"),
        );
        if let Some(number) = number {
            let corner = text(&number, x + side - 3, y + side - 3).set("text-anchor", "end");
            self.add(corner.set("font-size", 7 + side / 10));
        }
    }
}
