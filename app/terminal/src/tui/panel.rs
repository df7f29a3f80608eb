//! The parts of the column beside the board. Each takes the rows that it uses out of `area`.

use noughts_core::{Played, Presence, Table};
use noughts_sdk::Seat;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::{Canvas, Marks, draw_heading, take_bottom, take_top};
use crate::wording;

/// The results since the program started.
pub(super) struct Score {
    /// By player, not by seat.
    pub wins: Vec<u32>,
    pub draws: u32,
}

/// The variant's title and the players.
pub(super) fn draw_players(
    canvas: &mut Canvas,
    area: &mut Rect,
    table: &Table,
    marks: &Marks,
    turn: Option<Seat>,
    score: Option<&Score>,
    clocks: &[f64],
) {
    let (theme, players) = (canvas.theme, &table.players);
    canvas.lines(area, canvas.wrap(&table.variant.title, area.width).iter().take(2), theme.accent);
    let shown = players.len().min(usize::from(area.height / 3).max(2));
    let first = turn.unwrap_or(0).saturating_sub(shown / 2).min(players.len() - shown);
    let part = format!("Players {}-{} of {}", first + 1, first + shown, players.len());
    let title = if shown < players.len() { &part } else { score.map_or("Players", |_| "Score") };
    draw_heading(canvas, area, title, theme.faint);
    for (seat, player) in players.iter().enumerate().skip(first).take(shown) {
        let (mut row, to_move) = (take_top(area, 1), turn == Some(seat));
        if let Some(score) = score {
            canvas.write_right(&mut row, &score.wins[player.id].to_string(), Style::new().bold());
        }
        if let Some(&left) = clocks.get(seat) {
            let style = if left < 10.0 { theme.warning } else { Style::new() };
            canvas.write_right(
                &mut row,
                &wording::clock(left),
                if to_move { style.reversed() } else { style },
            );
        }
        if matches!(player.presence, Presence::Away | Presence::Gone) {
            canvas.write_right(&mut row, "away", theme.warning);
        }
        let (badge, style) = marks.badge(seat);
        let pointer = if to_move { theme.glyph("▸", ">") } else { " " };
        canvas.write(&mut row, &format!("{pointer} {badge} "), style);
        canvas.write(&mut row, &player.name, if to_move { style } else { Style::new() });
        if marks.pieces.is_some() {
            canvas.write(&mut row, &format!(" {}", marks.on_board(seat).0), style);
        }
    }
    if let Some(score) = score {
        let mut row = take_top(area, 1);
        canvas.write_right(&mut row, &score.draws.to_string(), theme.faint);
        canvas.write(&mut row, "    draws", theme.faint);
    }
}

/// `more` ends notes that do not fit.
pub(super) fn draw_notes(
    canvas: &mut Canvas,
    area: &mut Rect,
    notes: &[(String, Style)],
    more: &str,
) {
    let mut lines = Vec::new();
    for (note, style) in notes {
        let wrapped = canvas.wrap(&format!("\n{note}"), area.width);
        lines.extend(wrapped.into_iter().map(|line| (line, *style)));
    }
    if lines.len() > area.height.into() {
        lines.retain(|(line, _)| !line.is_empty());
    }
    if lines.len() > area.height.into() {
        canvas.write(&mut take_bottom(area, 1), more, canvas.theme.faint);
    }
    lines.into_iter().for_each(|(line, style)| canvas.lines(area, [line], style));
}

/// What scripts have printed, at the bottom.
pub(super) fn draw_output(canvas: &mut Canvas, area: &mut Rect, output: &[String]) {
    if output.is_empty() || area.height < 3 {
        return;
    }
    let area = &mut take_bottom(area, if area.height >= 8 { area.height / 2 } else { area.height });
    take_top(area, 1);
    draw_heading(canvas, area, "Output", canvas.theme.faint);
    let height = usize::from(area.height);
    let lines = canvas.wrap(&output[output.len().saturating_sub(height)..].join("\n"), area.width);
    canvas.lines(area, &lines[lines.len().saturating_sub(height)..], Style::new());
}

/// The first `made` of `moves` are on the board. `sign` follows each, by its place from 0.
pub(super) fn draw_moves(
    canvas: &mut Canvas,
    area: &mut Rect,
    marks: &Marks,
    moves: &[Played],
    made: usize,
    sign: &dyn Fn(usize) -> &'static str,
) {
    if moves.is_empty() || area.height < 3 {
        return;
    }
    take_top(area, 1);
    draw_heading(canvas, area, "Moves", canvas.theme.faint);
    let height = usize::from(area.height);
    let end = (made + height / 2).max(height).min(moves.len());
    let digits = moves.len().to_string().len().max(2);
    for (number, played) in (1..=end).zip(moves).skip(end.saturating_sub(height)) {
        let (mut row, (badge, style)) = (take_top(area, 1), marks.badge(played.seat));
        canvas.write(&mut row, &format!("{number:>digits$}. "), canvas.theme.faint);
        canvas.write(&mut row, &format!("{badge} "), style);
        let other = if number > made { canvas.theme.faint } else { Style::new() };
        canvas.write(&mut row, &played.name, if number == made { style } else { other });
        canvas.write(&mut row, sign(number - 1), canvas.theme.warning);
    }
}
