//! Steps through a game that has been played.

use std::sync::OnceLock;
use std::time::{Duration, Instant};

use crossterm::event::KeyCode;
use noughts_core::{Frame, Result, Table};
use ratatui::style::Style;

use super::{
    Action, Board, Button, Canvas, Config, Input, Keys, Marks, Page, Picture, Shortcut, Terminal,
    draw_shortcuts, panel,
};
use crate::wording;

/// The time for each move while the game plays by itself.
const PACE: Duration = Duration::from_millis(700);
const FIRST: Button = Button::Item(0);
const LAST: Button = Button::Item(1);

/// A comment on a game.
pub struct Remark {
    /// The move that it is about, from 1.
    pub number: Option<usize>,
    pub text: String,
}

/// The game's moves are the table's opening, and `frame_after` gives the position after so many.
/// The remark may be set at any time.
pub fn replay(
    table: &Table,
    frame_after: &mut dyn FnMut(usize) -> Result<Frame>,
    remark: &OnceLock<Remark>,
    config: &Config,
) -> Result<()> {
    let mut terminal = Terminal::open(config).map_err(crate::lines::failure)?;
    let marks = Marks::new(table, &terminal.theme);
    let (board, keys) = (Board::new(&table.variant, &marks), &config.keys);
    let mut viewer = Viewer { table, keys, board, marks, made: 0, last_step: None, remark: None };
    let mut frame = frame_after(0)?;
    // A terminal that was closed ends the replay as quitting does.
    while terminal.draw(|canvas| viewer.draw(canvas, &frame)).is_ok() {
        let is_due = || viewer.last_step.is_some_and(|last| last.elapsed() >= PACE);
        let input = terminal.wait(|| is_due() || viewer.remark.is_some() != remark.get().is_some());
        let is_due = is_due();
        viewer.remark = remark.get();
        let shown = viewer.made;
        match input.map(|input| viewer.interpret(input, &terminal)) {
            None if is_due => viewer.play_on(),
            Some(Some(Button::Action(Action::Quit) | Button::Back)) => break,
            Some(Some(button)) => viewer.press(button),
            _ => {}
        }
        if viewer.made != shown {
            frame = frame_after(viewer.made)?;
        }
    }
    Ok(())
}

struct Viewer<'a> {
    table: &'a Table,
    keys: &'a Keys,
    board: Board,
    marks: Marks,
    made: usize,
    /// Set while the game plays by itself.
    last_step: Option<Instant>,
    remark: Option<&'a Remark>,
}

impl Viewer<'_> {
    fn interpret(&self, input: Input, terminal: &Terminal) -> Option<Button> {
        match input {
            Input::Quit => Some(Button::Back),
            Input::Click(place) => terminal.button_at(place),
            Input::Wheel(step) if step.across + step.down < 0 => Some(Button::Action(Action::Left)),
            Input::Wheel(_) => Some(Button::Action(Action::Right)),
            Input::Key(key) => match key.code {
                KeyCode::Home => Some(FIRST),
                KeyCode::End => Some(LAST),
                KeyCode::Esc => Some(Button::Back),
                _ => self.keys.action(key).map(Button::Action),
            },
            Input::Pasted(_) | Input::Hover(_) | Input::Redraw => None,
        }
    }

    fn press(&mut self, button: Button) {
        let was_playing = self.last_step.take().is_some();
        match button {
            FIRST => self.go_to(0),
            LAST => self.go_to(usize::MAX),
            Button::Action(Action::Hint) => self.go_to(self.remarked().unwrap_or(self.made)),
            Button::Action(Action::Play) if !was_playing => {
                self.made = if self.is_at_end() { 0 } else { self.made };
                self.play_on();
            }
            Button::Action(action) if let Some(step) = action.step() => {
                let by = (step.across + step.down) * if step.whole_board { 10 } else { 1 };
                self.go_to(self.made.saturating_add_signed(by));
            }
            _ => {}
        }
    }

    fn remarked(&self) -> Option<usize> {
        self.remark?.number
    }

    fn is_at_end(&self) -> bool {
        self.made >= self.table.opening.len()
    }

    fn play_on(&mut self) {
        self.go_to(self.made + 1);
        self.last_step = (!self.is_at_end()).then(Instant::now);
    }

    fn go_to(&mut self, made: usize) {
        self.made = made.min(self.table.opening.len());
    }

    /// `frame` is the position after `made` moves.
    fn draw(&mut self, canvas: &mut Canvas, frame: &Frame) {
        let Some(mut page) = Page::of(canvas) else { return };
        let (table, moves, marks, made) = (self.table, &self.table.opening, &self.marks, self.made);
        let last = moves[..made].last();
        self.board.cursor = last.and_then(|last| last.parts.to).unwrap_or(self.board.cursor);
        let mut picture = Picture::new(frame, marks, last);
        for cell in frame.legal.iter().filter_map(|legal| legal.parts.to) {
            picture.highlights[cell].playable = true;
        }
        let area = &mut self.board.draw(canvas, page.body, &picture);

        let is_remarked = self.remarked() == Some(self.made);
        let remark = self.remark.map(|remark| (remark.text.clone(), canvas.theme.accent));
        let message = match &frame.conclusion {
            _ if let Some((text, _)) = remark.clone().filter(|_| is_remarked) => text,
            Some(conclusion) => wording::ending(table, conclusion, frame),
            None if self.is_at_end() => "The game was left unfinished.".to_owned(),
            None => wording::status(table, frame),
        };
        let overflows = canvas.width(&message) > page.message.width;
        let style = Style::new().bold();
        canvas.write(&mut page.message, message.lines().next().unwrap_or_default(), style);
        let overflow = (overflows && !is_remarked).then_some((message, style));
        let notes: Vec<_> = overflow.into_iter().chain(remark).collect();
        panel::draw_players(canvas, area, table, marks, frame.turn, None, &[]);
        panel::draw_notes(canvas, area, &notes, "");
        panel::draw_moves(canvas, area, marks, moves, made, &|_| "");

        canvas.write(&mut page.prompt, &format!("Move {made} of {}", moves.len()), Style::new());
        if let Some(last) = last {
            canvas.write(&mut page.prompt, ": ", Style::new());
            canvas.write(&mut page.prompt, &wording::plays(table, last), marks.badge(last.seat).1);
        }
        let mut shortcuts =
            vec![Shortcut::new("Home", "first", FIRST), Shortcut::new("End", "last", LAST)];
        let mistake = Shortcut::named(self.keys, Action::Hint, "mistake");
        shortcuts.extend(self.remarked().map(|_| mistake));
        shortcuts.extend([
            Shortcut::named(self.keys, Action::Play, self.last_step.map_or("play", |_| "pause")),
            Shortcut::named(self.keys, Action::Left, "back"),
            Shortcut::named(self.keys, Action::Right, "forward"),
            Shortcut::of(self.keys, Action::Quit),
        ]);
        draw_shortcuts(canvas, page.keys, &shortcuts);
    }
}
