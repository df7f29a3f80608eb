//! Marks drawn large.

use font8x8::legacy::BASIC_LEGACY;
use ratatui::layout::Rect;
use ratatui::style::Style;

use crate::tui::Canvas;

/// Draws a symbol in the middle of an area, as large as it can be made.
pub(in crate::tui) fn draw(canvas: &mut Canvas, area: Rect, symbol: &str, style: Style) {
    let height = area.height.min(area.width.saturating_sub(1) / 2);
    let Some(lines) = enlarged(symbol, height.into(), canvas.theme.ascii) else {
        return canvas.centre(area, symbol, style);
    };
    let top = area.y + (area.height - lines.len() as u16) / 2;
    for (y, line) in (top..).zip(&lines) {
        canvas.centre(Rect { y, height: 1, ..area }, line, style);
    }
}

/// At most `height` lines, all of one width.
fn enlarged(symbol: &str, height: usize, ascii: bool) -> Option<Vec<String>> {
    let fixed = |lines: &[&str]| Some(lines.iter().map(|&line| line.to_owned()).collect());
    match (symbol, height, ascii) {
        (_, 0 | 1, _) => None,
        ("X", 2, false) => fixed(&["▀▄▄▀", "▄▀▀▄"]),
        ("O", 2, false) => fixed(&["▄▀▀▄", "▀▄▄▀"]),
        ("X", 3, false) => fixed(&["▀▄ ▄▀", " ▄▀▄ ", "▀   ▀"]),
        ("O", 3, false) => fixed(&["▄▀▀▀▄", "█   █", " ▀▀▀ "]),
        ("●", 2, false) => fixed(&["▄██▄", "▀██▀"]),
        ("○", 2, false) => fixed(&["▄▀▀▄", "▀▄▄▀"]),
        ("●", 3, false) => fixed(&["▄███▄", "█████", " ▀▀▀ "]),
        ("○", 3, false) => fixed(&["▄▀▀▀▄", "█   █", " ▀▀▀ "]),
        ("●", _, false) => Some(in_blocks(2 * height, |x, y| disc(2 * height, x, y))),
        ("○", _, false) => Some(in_blocks(2 * height, |x, y| ring(2 * height, x, y))),
        ("X" | "O", _, true) => {
            Some(in_strokes(symbol, if height > 3 { height - 1 } else { height }))
        }
        ("X", ..) => Some(in_blocks(2 * height, |x, y| cross(2 * height, x, y))),
        ("O", ..) => Some(in_blocks(2 * height, |x, y| ring(2 * height, x, y))),
        (_, 4.., false) => {
            let (glyph, zoom) = (glyph(symbol)?, height / 4);
            Some(in_blocks(8 * zoom, |x, y| glyph[y / zoom] >> (x / zoom) & 1 == 1))
        }
        (_, 8.., true) => {
            let row =
                |bits: &u8| (0..8).map(|x| ["  ", "##"][usize::from(bits >> x & 1)]).collect();
            Some(glyph(symbol)?.iter().map(row).collect())
        }
        _ => None,
    }
}

fn glyph(symbol: &str) -> Option<[u8; 8]> {
    BASIC_LEGACY.get(symbol.parse::<char>().ok()? as usize).copied()
}

/// A square picture, two of its dots to a character.
fn in_blocks(side: usize, is_set: impl Fn(usize, usize) -> bool) -> Vec<String> {
    let block = |x, y| match (is_set(x, y), is_set(x, y + 1)) {
        (true, true) => '█',
        (true, false) => '▀',
        (false, true) => '▄',
        (false, false) => ' ',
    };
    (0..side).step_by(2).map(|y| (0..side).map(|x| block(x, y)).collect()).collect()
}

/// A dot's distances from the middle, the mark's radius, and the width of its stroke.
fn measure(side: usize, x: usize, y: usize) -> (f32, f32, f32, f32) {
    let half = side as f32 / 2.0;
    let from_middle = |at: usize| (at as f32 + 0.5 - half).abs();
    let radius = half - (side / 8).max(1) as f32;
    (from_middle(x), from_middle(y), radius, (radius * 0.36).max(1.2))
}

fn cross(side: usize, x: usize, y: usize) -> bool {
    let (x, y, radius, stroke) = measure(side, x, y);
    x.max(y) < radius && (x - y).abs() < stroke * 0.75
}

fn disc(side: usize, x: usize, y: usize) -> bool {
    let (x, y, radius, _) = measure(side, x, y);
    x.hypot(y) < radius + 0.1
}

fn ring(side: usize, x: usize, y: usize) -> bool {
    let (x, y, radius, stroke) = measure(side, x, y);
    (radius - stroke..radius + 0.1).contains(&x.hypot(y))
}

fn in_strokes(symbol: &str, height: usize) -> Vec<String> {
    let (last, inside) = (height - 1, 2 * height - 3 + usize::from(height == 2));
    let stroke = |x, y| match (x == y, x + y == last) {
        (true, true) => 'X',
        (true, false) => '\\',
        (false, true) => '/',
        (false, false) => ' ',
    };
    let line = |y| match symbol {
        "X" => (0..height).map(|x| stroke(x, y)).collect(),
        _ if y == 0 => format!(".{}.", "-".repeat(inside)),
        _ if y == last => format!("'{}'", "-".repeat(inside)),
        _ => format!("|{}|", " ".repeat(inside)),
    };
    (0..height).map(line).collect()
}
