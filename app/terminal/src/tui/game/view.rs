//! Draws the game screen.

use itertools::Itertools;
use noughts_core::{Frame, Purpose, Threat};
use noughts_sdk::{Cell, Report};
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::analysis::Query;
use super::model::Model;
use crate::tui::{Action, Canvas, Page, Picture, panel};
use crate::wording;

impl Model {
    pub(super) fn draw(&mut self, canvas: &mut Canvas) {
        let Some(mut page) = Page::of(canvas) else { return self.board.hide() };
        self.draw_words(canvas, &mut page);
        let (turn, ending) = (self.game.turn.clone(), self.ending.clone());
        let frame = ending.as_ref().map(|(frame, _)| &**frame);
        let Some(frame) = frame.or(turn.as_ref().map(|turn| &turn.frame)) else { return };
        let mut message = self.message(frame);
        let news = self.messages.news.last().map(|news| (news.text.clone(), Style::new()));
        if let Some(pager) = &mut self.pager {
            pager.draw(canvas, page.body);
            self.board.hide();
            // While a script is being fixed, the latest news is about its reload.
            let news = news.filter(|_| self.paused.is_some());
            message = message.filter(|_| self.reply.is_some()).or(news);
        } else {
            let panel = &mut self.draw_board(canvas, page.body, frame);
            if panel.is_empty() {
                message = self.comment().filter(|_| self.reply.is_none()).or(message).or(news);
            } else {
                let overflow = message.clone().filter(|it| {
                    self.reply.is_none()
                        && self.messages.news.last().is_none_or(|news| news.text != it.0)
                        && canvas.width(&it.0) > page.message.width
                });
                self.draw_panel(canvas, panel, overflow);
            }
            message = message.or_else(|| self.last_move_in_words());
        }
        if let (Some((text, style)), Some(_)) = (&message, &self.reply) {
            page.write_whole(canvas, text, *style);
        } else if let Some((text, style)) = message {
            canvas.write(&mut { page.message }, text.lines().next().unwrap_or_default(), style);
        }
        self.draw_prompt(canvas, page.prompt);
        self.draw_keys(canvas, page.keys);
    }

    pub(super) fn shows_cursor(&self) -> bool {
        self.ending.is_none()
            && (self.table.has_human() && !self.steps_through_game() || self.traced.is_some())
    }

    /// Gives the panel's area.
    fn draw_board(&mut self, canvas: &mut Canvas, area: Rect, frame: &Frame) -> Rect {
        let mut picture = Picture::new(frame, &self.marks, self.game.moves.last());
        picture.mover = self.game.human_turn().map(|(_, turn)| self.marks.badge(turn.seat).1);
        let cells = &mut picture.highlights;
        self.picker.targets(&frame.legal).for_each(|cell| cells[cell].playable = true);
        self.picker.held.iter().for_each(|&cell| cells[cell].held = true);
        if self.shows_cursor() {
            cells[self.board.cursor].cursor = true;
            self.lit_cells().for_each(|cell| cells[cell].lit = true);
        }
        if let Query::Found(mv) = self.hint
            && let Some(legal) = self.legal(mv)
        {
            legal.parts.from.iter().chain(&legal.parts.to).for_each(|&at| cells[at].hinted = true);
        }
        if let (Query::Found(threats), true) = (&self.threats, self.shows_threats) {
            // The first for a cell is the most urgent.
            threats.iter().rev().for_each(|&(cell, threat)| cells[cell].threat = Some(threat));
        }
        self.add_values(cells);
        self.board.draw(canvas, area, &picture)
    }

    /// On one board lines are easy to see, so they are highlighted only where they cross boards.
    fn lit_cells(&self) -> impl Iterator<Item = Cell> {
        let lines = self.lines_through_cursor();
        let lit = match self.traced {
            Some(line) => lines.get(line).copied().into_iter().collect(),
            None if self.config.screen.light_lines && self.lines_cross_boards() => lines,
            None => Vec::new(),
        };
        lit.into_iter().flatten().map(|&cell| cell as Cell)
    }

    pub(super) fn lines_cross_boards(&self) -> bool {
        let (board, here) = (&self.board, self.board.board_of(self.board.cursor));
        let lines = self.lines_through_cursor();
        lines.into_iter().flatten().any(|&cell| board.board_of(cell as Cell) != here)
    }

    /// `overflow` is a message too long for its row.
    fn draw_panel(
        &mut self,
        canvas: &mut Canvas,
        area: &mut Rect,
        overflow: Option<(String, Style)>,
    ) {
        let style = |is_failure| if is_failure { canvas.theme.warning } else { Style::new() };
        let (news, is_opening) = (&self.messages.news, self.instructions().is_some());
        let mut notes: Vec<_> = overflow.into_iter().collect();
        notes.extend(news.iter().map(|news| (news.text.clone(), style(news.is_failure))));
        if is_opening {
            let help = [self.how_to_move(), self.table.variant.summary.clone()];
            notes.extend(help.map(|text| (text, Style::new())));
        }
        let pager = if news.is_empty() && is_opening { Action::Help } else { Action::Messages };
        let more = format!("({} shows more)", self.config.keys.name(pager));
        let turn = self.game.turn.as_ref().map(|turn| turn.seat);
        let clocks = self.game.clocks().map(|clocks| clocks.left).unwrap_or_default();
        panel::draw_players(
            canvas,
            area,
            &self.table,
            &self.marks,
            turn,
            Some(&self.score).filter(|_| self.table.purpose == Purpose::Game),
            &clocks,
        );
        if let Some(review) = &self.review {
            self.draw_review(canvas, area, review, notes);
        } else {
            panel::draw_notes(canvas, area, &notes, &more);
            panel::draw_output(canvas, area, &self.messages.output);
            panel::draw_moves(
                canvas,
                area,
                &self.marks,
                &self.game.moves,
                self.game.moves.len(),
                &|_| "",
            );
        }
        self.messages.news.iter_mut().for_each(|news| news.seen = true);
    }

    /// The most important thing to show under the board.
    fn message(&self, frame: &Frame) -> Option<(String, Style)> {
        let (theme, plain, notation) = (&self.theme, Style::new(), &self.table.variant.notation);
        let traced = self.traced.and_then(|index| {
            let lines = self.lines_through_cursor();
            let mut names = lines.get(index)?.iter().map(|&cell| notation.cell_name(cell as Cell));
            Some(format!("Line {} of {}: {}", index + 1, lines.len(), names.join("  ")))
        });
        Some(match (&self.reply, &self.ending, &self.hint) {
            _ if self.is_offline => (wording::OFFLINE.to_owned(), theme.warning),
            (Some((text, true)), ..) => (text.clone(), theme.warning),
            (Some((text, false)), ..) => (text.clone(), plain),
            (_, Some((_, result)), _) => (result.clone(), self.result_style(frame)),
            _ if let Some(action) = self.typed_action() => (
                format!("Press Enter for \"{}\", or continue typing a move.", action.label()),
                plain,
            ),
            _ if let Some(offer) = &self.game.offer => {
                (wording::offer(&self.table, offer), theme.accent)
            }
            _ if let Some(line) = traced => (line, plain),
            (.., Query::Asked) => ("Looking for a hint...".to_owned(), plain),
            (.., Query::Found(mv)) => {
                let hint = format!("Hint: try {}.", notation.name(&self.legal(*mv)?.parts));
                ([hint].into_iter().chain(self.analysis_in_words()).join(" "), theme.accent)
            }
            _ if let Some(words) = self.analysis_in_words() => (words, plain),
            _ if let Some(news) = self
                .messages
                .news
                .last()
                .filter(|_| self.table.purpose == Purpose::Puzzle && !self.shows_threats) =>
            {
                (news.text.clone(), theme.accent)
            }
            _ if self.shows_threats => (self.threats_in_words(), plain),
            _ if self.computer().is_some()
                && !self.table.is_hosted
                && let Some(line) = self.instructions() =>
            {
                (line, theme.accent)
            }
            _ => (Some(wording::status(&self.table, frame)).filter(|it| !it.is_empty())?, plain),
        })
    }

    /// It may be out of view.
    fn last_move_in_words(&self) -> Option<(String, Style)> {
        let last = self.game.moves.last()?;
        Some((format!("{} played {}.", self.table.title(last.seat), last.name), self.theme.faint))
    }

    fn result_style(&self, frame: &Frame) -> Style {
        let winner = frame.conclusion.as_ref().and_then(|ended| ended.winners.iter().next());
        winner.map_or(Style::new().bold(), |seat| self.marks.badge(seat).1)
    }

    fn threats_in_words(&self) -> String {
        const MOST_NAMED: usize = 12;
        let threats = match &self.threats {
            Query::NotAsked | Query::Asked => return "Looking for threats...".to_owned(),
            Query::Impossible(why) => return format!("Threats cannot be shown: {why}"),
            Query::Found(threats) if threats.is_empty() => {
                return "Nobody is about to win.".to_owned();
            }
            Query::Found(threats) => threats,
        };
        let sentence = |alike: &[(Cell, Threat)]| {
            let name = |&(cell, _): &(Cell, Threat)| self.table.variant.notation.cell_name(cell);
            let more = (alike.len() > MOST_NAMED).then(|| "and more".to_owned());
            let cells = alike.iter().take(MOST_NAMED).map(name).chain(more).join(" ");
            match alike[0].1 {
                Threat::Wins(seat) => format!("{} can win at {cells}.", self.table.title(seat)),
                Threat::WinsInTwo(seat) => {
                    format!("{} can win in two from {cells}.", self.table.title(seat))
                }
                _ => format!("A move can lose at {cells}."),
            }
        };
        threats.chunk_by(|a, b| a.1 == b.1).map(sentence).join(" ")
    }

    pub(super) fn progress_in_words(&self) -> String {
        let mut facts = vec![format!("{:.1} s", self.turn_began.elapsed().as_secs_f64())];
        if let Some(Report { best, nodes, depth, .. }) = self.progress {
            facts.extend(depth.map(|depth| format!("depth {depth}")));
            facts.push(match nodes {
                ..10_000 => format!("{nodes} nodes"),
                10_000..10_000_000 => format!("{}k nodes", nodes / 1000),
                _ => format!("{}M nodes", nodes / 1_000_000),
            });
            let best = best.and_then(|mv| self.legal(mv));
            let notation = &self.table.variant.notation;
            facts.extend(best.map(|legal| format!("best {}", notation.name(&legal.parts))));
        }
        facts.join(", ")
    }
}
