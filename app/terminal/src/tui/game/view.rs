//! Draws the game screen.

use noughts_core::{Frame, Threat, Turn};
use noughts_sdk::{Cell, Report};
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::analysis::Findings;
use super::journal::Journal;
use super::model::{Hint, Model};
use crate::tui::board::Picture;
use crate::tui::canvas::Canvas;
use crate::tui::keys::Action;
use crate::tui::page::Page;
use crate::tui::panel::Panel;
use crate::tui::theme::Theme;

impl Model {
    pub(super) fn draw(&mut self, canvas: &mut Canvas, journal: &mut Journal) {
        let Some(page) = Page::of(canvas) else { return self.board.hide() };
        let (turn, ending) = (self.game.turn.clone(), self.ending.clone());
        let frame = ending.as_ref().map(|(frame, _)| &**frame);
        let Some(frame) = frame.or(turn.as_ref().map(|turn| &turn.frame)) else { return };
        let mut message = self.message(canvas.theme, frame);
        if let Some(reader) = &mut self.reader {
            reader.draw(canvas, page.body);
            self.board.hide();
            // While a script is being fixed, its reload is the news.
            let news = journal.news().next_back().filter(|_| self.paused.is_some());
            let news = news.map(|news| (news.text.clone(), Style::new()));
            message = message.filter(|_| self.reply.is_some()).or(news);
        } else {
            let panel = self.draw_board(canvas, page.body, frame);
            let overflow =
                message.clone().filter(|(text, _)| canvas.width(text) > page.message.width);
            if panel.is_empty() {
                let latest =
                    journal.news().next_back().map(|news| (news.text.clone(), Style::new()));
                message = message.or(latest);
            } else {
                self.draw_panel(canvas, panel, overflow, journal);
                journal.mark_seen();
            }
        }
        if let Some((text, style)) = message.or_else(|| self.last_move_in_words(canvas.theme)) {
            canvas.write(&mut { page.message }, text.lines().next().unwrap_or_default(), style);
        }
        self.draw_prompt(canvas, page.prompt);
        self.draw_keys(canvas, page.keys);
    }

    pub(super) fn shows_cursor(&self) -> bool {
        self.ending.is_none() && (self.table.has_human() || self.traced.is_some())
    }

    /// Gives the panel's area.
    fn draw_board(&mut self, canvas: &mut Canvas, area: Rect, frame: &Frame) -> Rect {
        let mut picture = Picture::new(&frame.view, &self.marks, self.game.moves.last());
        picture.mover = self.game.human_turn().map(|(_, turn)| self.marks.badge(turn.seat).1);
        let cells = &mut picture.highlights;
        self.picker.targets(&frame.legal).for_each(|cell| cells[cell].playable = true);
        self.picker.held.iter().for_each(|&cell| cells[cell].held = true);
        if self.shows_cursor() {
            cells[self.board.cursor].cursor = true;
            self.lit_cells().for_each(|cell| cells[cell].lit = true);
        }
        if let Hint::Given(mv) = self.hint
            && let Some(legal) = self.legal(mv)
        {
            legal.parts.from.iter().chain(&legal.parts.to).for_each(|&at| cells[at].hinted = true);
        }
        if let (Findings::Found(threats), true) = (&self.threats, self.shows_threats) {
            // The first for a cell is the most urgent.
            threats.iter().rev().for_each(|&(cell, threat)| cells[cell].threat = Some(threat));
        }
        self.worths().into_iter().for_each(|(cell, worth)| cells[cell].worth = Some(worth));
        self.board.draw(canvas, area, &picture)
    }

    /// On one board the eye follows lines unaided, so they light up only where they cross boards.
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
        &self,
        canvas: &mut Canvas,
        area: Rect,
        overflow: Option<(String, Style)>,
        journal: &Journal,
    ) {
        let tone = |is_failure| if is_failure { canvas.theme.warning } else { Style::new() };
        let mut notes: Vec<_> = overflow.into_iter().collect();
        notes.extend(journal.news().map(|news| (news.text.clone(), tone(news.is_failure))));
        if let Some((_, how)) = self.instructions() {
            notes
                .extend([how, self.table.variant.summary.clone()].map(|text| (text, Style::new())));
        }
        let is_all_help = journal.news().next().is_none() && self.instructions().is_some();
        let reader = if is_all_help { Action::Help } else { Action::Messages };
        let panel = Panel {
            table: &self.table,
            marks: &self.marks,
            turn: self.game.turn.as_ref().map(|turn| turn.seat),
            score: Some(&self.score),
            notes: &notes,
            more: &format!("({} shows more)", self.config.keys.name(reader)),
            moves: &self.game.moves,
            made: self.game.moves.len(),
            output: &journal.output(),
        };
        panel.draw(canvas, area);
    }

    /// The most pressing thing that there is to say.
    fn message(&self, theme: &Theme, frame: &Frame) -> Option<(String, Style)> {
        let (plain, notation) = (Style::new(), &self.table.variant.notation);
        let traced = self.traced.and_then(|index| {
            let lines = self.lines_through_cursor();
            let names = lines.get(index)?.iter().map(|&cell| notation.cell_name(cell as Cell));
            let names = names.collect::<Vec<_>>().join("  ");
            Some(format!("Line {} of {}: {names}", index + 1, lines.len()))
        });
        Some(match (&self.reply, &self.ending, self.hint) {
            (Some((text, true)), ..) => (text.clone(), theme.warning),
            (Some((text, false)), ..) => (text.clone(), plain),
            (_, Some((_, result)), _) => (result.clone(), self.result_style(frame)),
            _ if let Some(action) = self.typed_action() => {
                (format!("Press Enter for \"{}\", or go on typing a move.", action.label()), plain)
            }
            _ if let Some(line) = traced => (line, plain),
            (.., Hint::Wanted) => ("Looking for a hint...".to_owned(), plain),
            (.., Hint::Given(mv)) => {
                let hint = format!("Hint: try {}.", notation.name(&self.legal(mv)?.parts));
                let words = [hint].into_iter().chain(self.analysis_in_words(theme));
                (words.collect::<Vec<_>>().join(" "), theme.accent)
            }
            _ if let Some(words) = self.analysis_in_words(theme) => (words, plain),
            _ if self.shows_threats => (self.threats_in_words(), plain),
            _ if let Some((line, _)) =
                self.instructions().filter(|_| self.computer().is_some()) =>
            {
                (line, theme.accent)
            }
            _ if frame.view.status.is_empty() => return None,
            _ => (frame.view.status.clone(), plain),
        })
    }

    /// It may be out of view.
    fn last_move_in_words(&self, theme: &Theme) -> Option<(String, Style)> {
        let last = self.game.moves.last().filter(|_| self.reader.is_none())?;
        Some((format!("{} played {}.", self.table.title(last.seat), last.name), theme.faint))
    }

    fn result_style(&self, frame: &Frame) -> Style {
        let winner = frame.conclusion.as_ref().and_then(|ended| ended.winners.iter().next());
        winner.map_or(Style::new().bold(), |seat| self.marks.badge(seat).1)
    }

    fn threats_in_words(&self) -> String {
        const MOST_NAMED: usize = 12;
        let threats = match &self.threats {
            Findings::NotAsked | Findings::Awaited => return "Looking for threats...".to_owned(),
            Findings::Impossible(why) => return format!("Threats cannot be shown: {why}"),
            Findings::Found(threats) if threats.is_empty() => {
                return "Nobody is about to win.".to_owned();
            }
            Findings::Found(threats) => threats,
        };
        let sentence = |alike: &[(Cell, Threat)]| {
            let name = |&(cell, _): &(Cell, Threat)| self.table.variant.notation.cell_name(cell);
            let mut cells: Vec<_> = alike.iter().take(MOST_NAMED).map(name).collect();
            cells.extend((alike.len() > MOST_NAMED).then(|| "and more".to_owned()));
            match alike[0].1 {
                Threat::Wins(seat) => {
                    format!("{} can win at {}.", self.table.title(seat), cells.join(" "))
                }
                _ => format!("A move can lose at {}.", cells.join(" ")),
            }
        };
        threats.chunk_by(|a, b| a.1 == b.1).map(sentence).collect::<Vec<_>>().join(" ")
    }

    pub(super) fn progress_in_words(&self, turn: &Turn) -> String {
        let mut facts = vec![format!("{:.1} s", self.turn_began.elapsed().as_secs_f64())];
        if let Some(Report { best, nodes, depth, .. }) = self.progress {
            facts.extend(depth.map(|depth| format!("depth {depth}")));
            facts.push(match nodes {
                ..10_000 => format!("{nodes} nodes"),
                10_000..10_000_000 => format!("{}k nodes", nodes / 1000),
                _ => format!("{}M nodes", nodes / 1_000_000),
            });
            let best = turn.frame.legal.iter().find(|legal| Some(legal.mv) == best);
            let notation = &self.table.variant.notation;
            facts.extend(best.map(|legal| format!("likes {}", notation.name(&legal.parts))));
        }
        facts.join(", ")
    }
}
