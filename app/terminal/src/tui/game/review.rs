//! The game screen in a review: steps through the game, its graph, and what is said of each move.

use noughts_core::review::{Flaw, Review};
use noughts_core::{Command, Purpose};
use noughts_sdk::Proof;
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::model::Model;
use crate::review::{self, Dot, LEVELS};
use crate::tui::{Button, Canvas, draw_heading, panel, take_top};

impl Model {
    /// How many of the moves on the board are the game's.
    pub(super) fn moves_of_game(&self) -> usize {
        self.review
            .as_ref()
            .map_or(self.game.moves.len(), |review| review.moves_in_common(&self.game.moves))
    }

    pub(super) fn has_left_game(&self) -> bool {
        self.moves_of_game() < self.game.moves.len()
    }

    pub(super) fn steps_through_game(&self) -> bool {
        self.table.purpose == Purpose::Review && !self.is_trying && self.picker.is_idle()
    }

    pub(super) fn go_to(&mut self, count: usize) -> Option<Command> {
        self.is_trying = false;
        Some(Command::GoTo(count))
    }

    /// Among moves that were tried, it only goes back.
    pub(super) fn step_in_review(&mut self, by: isize) -> Option<Command> {
        if self.has_left_game() {
            return (by < 0).then_some(Command::Undo);
        }
        self.go_to(self.game.moves.len().saturating_add_signed(by))
    }

    /// To the position before the next or the previous flawed move, where another can be tried.
    pub(super) fn go_to_flaw(&mut self, direction: isize) -> Option<Command> {
        let (review, here) = (self.review.clone()?, self.moves_of_game());
        let mut flawed = (0..review.moves.len()).filter(|&ply| review.flaw(ply).is_some());
        let found = if direction > 0 {
            flawed.find(|&ply| ply > here)
        } else {
            flawed.rfind(|&ply| ply < here)
        };
        if found.is_none() {
            self.say(if direction > 0 {
                "No later mistake is known."
            } else {
                "No earlier mistake is known."
            });
        }
        self.go_to(found?)
    }

    /// Of the game's next move or else of its last, if one was flawed.
    pub(super) fn comment(&self) -> Option<(String, Style)> {
        let (review, made) =
            (self.review.as_ref().filter(|_| !self.has_left_game())?, self.game.moves.len());
        let mut plies = [Some(made).filter(|&next| next < review.moves.len()), made.checked_sub(1)]
            .into_iter()
            .flatten();
        plies.find_map(|ply| {
            let style = if review.flaw(ply)? == Flaw::Mistake {
                self.theme.warning
            } else {
                self.theme.faint
            };
            let when = if ply == made { "Next: " } else { "" };
            Some((format!("{when}{}", review::comment(&self.table, review, ply)?), style))
        })
    }

    pub(super) fn draw_review(
        &self,
        canvas: &mut Canvas,
        area: &mut Rect,
        review: &Review,
        mut notes: Vec<(String, Style)>,
    ) {
        if self.table.players.len() == 2 {
            self.draw_graph(canvas, area, review);
            let comment = self.comment();
            let line = review::best_line(&self.outlook).filter(|_| self.shows_analysis);
            let line = line.filter(|_| comment.as_ref().is_none_or(|it| !it.0.starts_with("Next")));
            notes.extend(comment.into_iter().chain(line.map(|line| (line, Style::new()))));
            notes.push((review::summary(review), self.theme.faint));
        }
        panel::draw_notes(canvas, area, &notes, "");
        let (moves, own) = (
            if self.has_left_game() { &self.game.moves } else { &review.moves },
            self.moves_of_game(),
        );
        let sign = |ply| {
            if ply < own || !self.has_left_game() {
                review::sign(review.flaw(ply))
            } else {
                " (tried)"
            }
        };
        panel::draw_moves(canvas, area, &self.marks, moves, self.game.moves.len(), &sign);
    }

    fn draw_graph(&self, canvas: &mut Canvas, area: &mut Rect, review: &Review) {
        let (theme, columns) = (canvas.theme, review::columns(review, area.width.into()));
        let (first, second) = (self.marks.badge(0).0, self.marks.badge(1).0);
        draw_heading(canvas, area, &format!("{first} above, {second} below"), theme.faint);
        let graph = take_top(area, LEVELS.len() as u16 + 1);
        let here = columns.iter().position(|&position| position >= self.moves_of_game());
        for (column, (x, &position)) in (graph.x..).zip(&columns).enumerate() {
            canvas.buttons.push((Rect { x, width: 1, ..graph }, Button::Position(position)));
            for (y, level) in (graph.y..graph.bottom()).zip(LEVELS) {
                let leader = self.marks.badge(usize::from(level < 0)).1;
                let (sign, style) = match review::dot(review, position, level) {
                    Dot::Proved if level == 0 => theme.proof(Proof::Draw),
                    Dot::Proved => (theme.glyph("█", "#"), leader),
                    Dot::Guessed => ("~", theme.faint),
                    Dot::Unknown => (theme.glyph("·", "."), theme.faint),
                    Dot::Empty => continue,
                };
                canvas.put(x, y, sign, style);
            }
            let (sign, style) = match review::flaw_at(review, &columns, column) {
                _ if here == Some(column) => ("^", theme.accent),
                Some(Flaw::Mistake) => ("?", theme.warning),
                Some(Flaw::Doubt) => ("?", theme.faint),
                None => continue,
            };
            canvas.put(x, graph.bottom().saturating_sub(1), sign, style);
        }
    }
}
