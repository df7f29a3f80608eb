//! The two rows at the bottom of the game screen: what is asked, and the keys.

use noughts_core::{OfferKind, Purpose, Turn};
use ratatui::layout::Rect;
use ratatui::style::Style;

use super::controls::{DECLINE, HAND_OVER};
use super::model::Model;
use super::picker;
use crate::tui::{
    Action, Button, Canvas, Page, Shortcut, draw_shortcuts, take_bottom, take_top, text_column,
};
use crate::wording;

impl Model {
    pub(super) fn draw_prompt(&self, canvas: &mut Canvas, mut row: Rect) {
        let (theme, keys, plain) = (canvas.theme, &self.config.keys, Style::new());
        let button = |canvas: &mut Canvas, row: &mut Rect, label: &str, button| {
            canvas.button(row, &format!("[ {label} ]"), theme.accent.reversed(), button);
            canvas.write(row, " ", plain);
        };
        if self.pager.is_none() {
            let hidden = self.board.hidden_sides(canvas);
            if !hidden.is_empty() {
                canvas.write_right(&mut row, &hidden, theme.accent);
            }
            if self.shows_cursor() && self.confirming.is_none() {
                let name = self.table.variant.notation.cell_name(self.board.cursor);
                canvas.write_right(&mut row, &name, theme.accent);
                if row.width > 50 {
                    canvas.write_right(&mut row, "cursor", theme.faint);
                }
            }
        }
        if let Some(action) = self.confirming {
            let question = match action {
                Action::Resign => "Resign? ",
                Action::Menu => "Leave this game for the menu? ",
                _ => "Leave this game for a new one? ",
            };
            canvas.write(&mut row, question, theme.warning);
            let yes = if self.offers_hand_over() { "y: end the game" } else { "y: yes" };
            button(canvas, &mut row, yes, Button::Action(action));
            if self.offers_hand_over() {
                button(canvas, &mut row, "b: a bot takes my seat", HAND_OVER);
            }
            button(canvas, &mut row, "n: no", Button::Back);
        } else if let Some(seat) = self.paused {
            let label = |action, what| format!("{}: {what}", keys.name(action));
            canvas.write(&mut row, &format!("{} failed. ", self.table.title(seat)), theme.warning);
            for (action, what) in [(Action::Play, "reload"), (Action::Resign, "let it forfeit")] {
                button(canvas, &mut row, &label(action, what), Button::Action(action));
            }
        } else if self.pager.is_some() {
            button(canvas, &mut row, "Back to the game", Button::Back);
        } else if let Some(offer) = self.game.offer.as_ref().filter(|_| {
            self.typing.text.is_empty()
                && (self.ending.is_some() || self.game.offer_to_answer().is_some())
        }) {
            let action = match offer.kind {
                OfferKind::Undo => Action::Undo,
                OfferKind::Draw => Action::Draw,
                _ => Action::NewGame,
            };
            if self.game.offer_to_answer().is_some() {
                button(
                    canvas,
                    &mut row,
                    &format!("{}: accept", keys.name(action)),
                    Button::Action(action),
                );
                button(canvas, &mut row, "Esc: decline", DECLINE);
            }
            // Until the end, the row above has it.
            if self.ending.is_some() {
                canvas.write(&mut row, &wording::offer(&self.table, offer), theme.accent);
            }
        } else if self.can_claim() && self.typing.text.is_empty() {
            button(
                canvas,
                &mut row,
                &format!("{}: claim the win", keys.name(Action::Claim)),
                Button::Action(Action::Claim),
            );
        } else if self.table.purpose == Purpose::Review
            && self.typing.text.is_empty()
            && self.picker.is_idle()
        {
            let (made, all) =
                (self.moves_of_game(), self.review.as_ref().map_or(0, |review| review.moves.len()));
            if self.has_left_game() || self.is_trying {
                canvas.write(&mut row, &format!("Trying moves after move {made}. "), plain);
                button(canvas, &mut row, "Esc: back to the game", Button::Position(made));
            } else {
                canvas.write(&mut row, &format!("Move {made} of {all}. "), plain);
                canvas.write(
                    &mut row,
                    &format!("To try a move, click, type or press {}.", keys.name(Action::Play)),
                    theme.faint,
                );
            }
        } else if let Some(turn) = &self.game.turn {
            self.draw_turn(canvas, row, turn);
        } else if !self.endless && (self.table.has_human() || !self.table.is_hosted) {
            let again =
                if self.table.purpose == Purpose::Puzzle { "Next puzzle" } else { "Play again" };
            button(canvas, &mut row, again, Button::Action(Action::NewGame));
            canvas.write(&mut row, &format!("or press {}  ", keys.name(Action::Play)), theme.faint);
            for action in [Action::Review, Action::Menu].into_iter().filter(|&it| self.offers(it)) {
                button(
                    canvas,
                    &mut row,
                    &format!("{}: {}", keys.name(action), action.label()),
                    Button::Action(action),
                );
            }
        }
    }

    fn draw_turn(&self, canvas: &mut Canvas, mut row: Rect, turn: &Turn) {
        let (theme, variant, plain) = (canvas.theme, &self.table.variant, Style::new());
        let (badge, style) = self.marks.badge(turn.seat);
        // A long name must leave room for what is asked.
        let mut name = Rect { width: row.width / 3, ..row };
        let used = canvas.write(&mut name, &self.table.players[turn.seat].name, style).width;
        (row.x, row.width) = (row.x + used, row.width - used);
        canvas.write(&mut row, &format!(" ({badge})"), style);

        let typed = &self.typing.text;
        if self.is_thinking() {
            canvas.write(&mut row, " is thinking: ", plain);
            if typed.is_empty() {
                canvas.write(&mut row, &self.progress_in_words(), theme.faint);
            }
        } else if !self.picker.options.is_empty() {
            canvas.write(&mut row, ", choose: ", plain);
            return self.draw_options(canvas, row);
        } else if let Some(held) = self.picker.held {
            let from = variant.notation.cell_name(held);
            canvas.write(&mut row, &format!(", move {from} to where?"), plain);
        } else {
            canvas.write(&mut row, ", your move: ", plain);
        }
        if !typed.is_empty() {
            let hidden = typed.chars().count().saturating_sub(row.width.saturating_sub(1).into());
            canvas.write(&mut row, &typed.chars().skip(hidden).collect::<String>(), plain.bold());
            canvas.write(&mut row, "_", theme.accent);
        } else if !self.is_thinking() && self.picker.is_idle() {
            let (notation, legal) = (&variant.notation, &turn.frame.legal);
            let (format, example) =
                (notation.move_format(legal), notation.example(legal).unwrap_or_default());
            let advice = [format!("{format}, such as {example}"), format!("such as {example}")];
            if let Some(advice) = advice.iter().find(|advice| canvas.width(advice) <= row.width) {
                canvas.write(&mut row, advice, theme.faint);
            }
        }
    }

    /// A button for each move that is a word, in as many rows as they need, which it takes from the body.
    pub(super) fn draw_words(&self, canvas: &mut Canvas, page: &mut Page) {
        let Some((table, turn)) = self
            .game
            .human_turn()
            .filter(|_| self.pager.is_none() && self.picker.options.is_empty())
        else {
            return;
        };
        let mut rows: Vec<(u16, Vec<_>)> = Vec::new();
        for (index, parts) in picker::words(&turn.frame.legal).enumerate() {
            let label = format!("[ {} ]", table.variant.notation.name(parts));
            let width = canvas.width(&label) + 1;
            match rows.last_mut().filter(|(used, _)| used + width <= page.message.width + 1) {
                Some((used, row)) => {
                    *used += width;
                    row.push((index, label));
                }
                None => rows.push((width, vec![(index, label)])),
            }
        }
        let height = (rows.len().min(usize::from(page.body.height) / 2)) as u16;
        let mut area = text_column(take_bottom(&mut page.body, height));
        for (_, labels) in rows {
            let mut row = take_top(&mut area, 1);
            for (index, label) in labels {
                canvas.button(&mut row, &label, canvas.theme.accent, Button::Item(index));
                canvas.write(&mut row, " ", Style::new());
            }
        }
    }

    /// A list too long for the row scrolls with its selection.
    fn draw_options(&self, canvas: &mut Canvas, mut row: Rect) {
        let (options, selected) = (&self.picker.options, self.picker.selected);
        let label = |index: usize| {
            let label = picker::option_label(&options[index], &self.table.variant);
            if index == selected { format!("[ {label} ]") } else { format!("  {label}  ") }
        };
        let mut width = 0;
        let fitting = (0..=selected).rev().take_while(|&index| {
            width += usize::from(canvas.width(&label(index)));
            width <= row.width.into()
        });
        let first = fitting.last().unwrap_or(selected);
        for (index, option) in options.iter().enumerate().skip(first) {
            let style = option.mark.map_or(canvas.theme.accent, |at| self.marks.get(at).1);
            let style = if index == selected { style.reversed() } else { style };
            canvas.button(&mut row, &label(index), style, Button::Item(index));
        }
    }

    pub(super) fn draw_keys(&self, canvas: &mut Canvas, row: Rect) {
        use Action::*;
        let keys = &self.config.keys;
        let shortcuts = |actions: &[Action]| -> Vec<_> {
            actions
                .iter()
                .filter(|&&it| self.offers(it))
                .map(|&it| Shortcut::of(keys, it))
                .collect()
        };
        let shortcuts = if self.pager.is_some() {
            let scroll = format!("{} {}", keys.name(Up), keys.name(Down));
            let back = |key, label| Shortcut::new(key, label, Button::Back);
            vec![back(&scroll, "scroll"), back("Esc", "back"), Shortcut::of(keys, Quit)]
        } else if self.table.is_hosted && !self.table.has_human() {
            shortcuts(&[Messages, Help, Quit])
        } else if self.table.purpose == Purpose::Review {
            let mut all = shortcuts(&[Analysis, NewGame]);
            if self.steps_through_game() {
                let steps = [(Down, "mistake"), (Left, "back"), (Right, "forward")];
                all.extend(steps.map(|(action, label)| Shortcut::named(keys, action, label)));
            } else {
                all.push(Shortcut::of(keys, Undo));
            }
            all.extend(shortcuts(&[PlayOn, Menu, Help, Quit]));
            all
        } else if self.table.purpose == Purpose::Puzzle {
            let mut all = vec![
                Shortcut::named(keys, Undo, "try again"),
                Shortcut::named(keys, NewGame, "next puzzle"),
            ];
            all.extend(shortcuts(&[Hint, Menu, Help, Quit]));
            all
        } else if self.ending.is_some() {
            shortcuts(&[Messages, NewGame, Help, Quit])
        } else if !self.table.has_human() {
            shortcuts(&[Messages, Analysis, Threats, NewGame, Help, Quit])
        } else {
            let mut all =
                if self.table.is_hosted { vec![Messages] } else { vec![Menu, Draw, Analysis] };
            all.extend(self.lines_cross_boards().then_some(Lines));
            all.extend(if self.table.is_hosted {
                &[Undo, Draw][..]
            } else {
                &[Threats, Undo, Hint]
            });
            all.extend(self.has_undone.then_some(Redo));
            all.extend([Resign, NewGame, Help, Quit]);
            shortcuts(&all)
        };
        draw_shortcuts(canvas, row, &shortcuts);
    }
}
