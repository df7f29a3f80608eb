//! The column beside the board: the players, notes, the moves and what scripts print.

use noughts_core::{Played, Table};
use noughts_sdk::Seat;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::board::Marks;
use super::canvas::{Canvas, take_bottom, take_top};
use super::page::draw_heading;

/// The games of this sitting.
#[derive(Default)]
pub(super) struct Score {
    /// By player, not by seat.
    pub wins: Vec<u32>,
    pub draws: u32,
}

pub(super) struct Panel<'a> {
    pub table: &'a Table,
    pub marks: &'a Marks,
    pub turn: Option<Seat>,
    pub score: Option<&'a Score>,
    pub notes: &'a [(String, Style)],
    /// Ends notes that do not fit.
    pub more: &'a str,
    pub moves: &'a [Played],
    /// How many of `moves` are on the board.
    pub made: usize,
    pub output: &'a [&'a str],
}

impl Panel<'_> {
    pub(super) fn draw(&self, canvas: &mut Canvas, mut area: Rect) {
        if area.is_empty() {
            return;
        }
        for line in canvas.wrap(&self.table.variant.title, area.width).iter().take(2) {
            canvas.write(&mut take_top(&mut area, 1), line, canvas.theme.accent);
        }
        self.draw_players(canvas, &mut area);
        self.draw_notes(canvas, &mut area);
        if !self.output.is_empty() && area.height >= 3 {
            let height = if area.height >= 8 { area.height / 2 } else { area.height };
            self.draw_output(canvas, take_bottom(&mut area, height));
        }
        if area.height >= 3 && !self.moves.is_empty() {
            take_top(&mut area, 1);
            self.draw_moves(canvas, area);
        }
    }

    fn draw_players(&self, canvas: &mut Canvas, area: &mut Rect) {
        let (theme, players) = (canvas.theme, &self.table.players);
        let shown = players.len().min(usize::from(area.height / 3).max(2));
        let first = self.turn.unwrap_or(0).saturating_sub(shown / 2).min(players.len() - shown);
        let title = match self.score {
            _ if shown < players.len() => {
                format!("Players {}-{} of {}", first + 1, first + shown, players.len())
            }
            Some(_) => "Score".to_owned(),
            None => "Players".to_owned(),
        };
        draw_heading(canvas, area, &title, theme.faint);
        for (seat, player) in players.iter().enumerate().skip(first).take(shown) {
            let (mut row, to_move) = (take_top(area, 1), self.turn == Some(seat));
            if let Some(score) = self.score {
                let wins = score.wins.get(player.id).unwrap_or(&0).to_string();
                canvas.write_right(&mut row, &wins, Style::new().bold());
            }
            let (badge, style) = self.marks.badge(seat);
            canvas.write(&mut row, if to_move { theme.glyph("▸ ", "> ") } else { "  " }, style);
            canvas.write(&mut row, &format!("{badge} "), style);
            canvas.write(&mut row, &player.name, if to_move { style } else { Style::new() });
        }
        if let Some(score) = self.score {
            let mut row = take_top(area, 1);
            canvas.write_right(&mut row, &score.draws.to_string(), theme.faint);
            canvas.write(&mut row, "    draws", theme.faint);
        }
    }

    fn draw_notes(&self, canvas: &mut Canvas, area: &mut Rect) {
        let mut lines = Vec::new();
        for (note, style) in self.notes {
            lines.push((String::new(), *style));
            lines.extend(canvas.wrap(note, area.width).into_iter().map(|line| (line, *style)));
        }
        if lines.len() > area.height.into() {
            lines.retain(|(line, _)| !line.is_empty());
        }
        if lines.len() > area.height.into() {
            canvas.write(&mut take_bottom(area, 1), self.more, canvas.theme.faint);
        }
        for (line, style) in lines {
            canvas.write(&mut take_top(area, 1), &line, style);
        }
    }

    fn draw_moves(&self, canvas: &mut Canvas, mut area: Rect) {
        draw_heading(canvas, &mut area, "Moves", canvas.theme.faint);
        let height = usize::from(area.height);
        let end = (self.made + height / 2).max(height).min(self.moves.len());
        let digits = self.moves.len().to_string().len().max(2);
        for (index, played) in self.moves[..end].iter().enumerate().skip(end.saturating_sub(height))
        {
            let (mut row, (badge, style)) = (take_top(&mut area, 1), self.marks.badge(played.seat));
            canvas.write(&mut row, &format!("{:>digits$}. ", index + 1), canvas.theme.faint);
            canvas.write(&mut row, &format!("{badge} "), style);
            let style = match index + 1 {
                number if number == self.made => style,
                number if number > self.made => canvas.theme.faint,
                _ => Style::new(),
            };
            canvas.write(&mut row, &played.name, style);
        }
    }

    fn draw_output(&self, canvas: &mut Canvas, mut area: Rect) {
        take_top(&mut area, 1);
        draw_heading(canvas, &mut area, "Output", canvas.theme.faint);
        let height = usize::from(area.height);
        let latest = &self.output[self.output.len().saturating_sub(height)..];
        let lines: Vec<_> = latest.iter().flat_map(|text| canvas.wrap(text, area.width)).collect();
        for line in &lines[lines.len().saturating_sub(height)..] {
            canvas.write(&mut take_top(&mut area, 1), line, Style::new());
        }
    }
}
