//! The list of saved games. It reads only as many as have come into view.

use std::io;

use crossterm::event::KeyCode;
use ratatui::style::Style;

use super::{
    Action, Button, Canvas, Config, Input, Key, Keys, Page, Shortcut, Terminal, draw_heading,
    draw_shortcuts, take_top, text_column,
};
use crate::saved::{Pick, Row, SavedGames};

const BATCH: u32 = 200;
const MAX_FILTER_BYTES: usize = 100;
const FILTER: Button = Button::Item(usize::MAX);
const KIND: Button = Button::Item(usize::MAX - 1);
const EXPORT: Button = Button::Item(usize::MAX - 2);
const DELETE: Button = Button::Item(usize::MAX - 3);

/// As after the [`menu`](super::menu()), the screen stays as it is unless the person quits.
pub fn games(store: &mut dyn SavedGames, config: &Config) -> io::Result<Pick> {
    let mut terminal = Terminal::open(config)?;
    let (rows, is_whole, selected, top, filter, finished, mode, message) = Default::default();
    let mut list = List {
        store,
        keys: &config.keys,
        rows,
        is_whole,
        selected,
        top,
        filter,
        finished,
        mode,
        message,
    };
    list.select(0);
    while terminal.draw(|canvas| list.draw(canvas)).is_ok() {
        let button = terminal.wait(|| false).and_then(|input| list.interpret(input, &terminal));
        match button.and_then(|button| list.press(button)) {
            None => {}
            Some(Pick::Quit) => break,
            Some(pick) => {
                terminal.keep_open();
                return Ok(pick);
            }
        }
    }
    Ok(Pick::Quit)
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Mode {
    #[default]
    Choosing,
    Filtering,
    ConfirmingDeletion,
}

struct List<'a> {
    store: &'a mut dyn SavedGames,
    keys: &'a Keys,
    rows: Vec<Row>,
    /// There are no more rows to read.
    is_whole: bool,
    selected: usize,
    top: usize,
    filter: String,
    finished: Option<bool>,
    mode: Mode,
    /// What the last thing that was done led to.
    message: Option<noughts_core::Result<String>>,
}

impl List<'_> {
    fn select(&mut self, by: isize) {
        if !self.is_whole && self.selected + BATCH as usize / 2 >= self.rows.len() {
            let more = self.store.list(
                &self.filter,
                self.finished,
                self.rows.last().map(|row| row.number),
                BATCH,
            );
            let more = more.map_err(|why| self.message = Some(Err(why))).unwrap_or_default();
            self.is_whole = more.len() < BATCH as usize;
            self.rows.extend(more);
        }
        self.selected =
            self.selected.saturating_add_signed(by).min(self.rows.len().saturating_sub(1));
    }

    fn read_again(&mut self) {
        (self.rows, self.is_whole, self.selected) = (Vec::new(), false, 0);
        self.select(0);
    }

    fn interpret(&mut self, input: Input, terminal: &Terminal) -> Option<Button> {
        match input {
            Input::Quit => return Some(Button::Action(Action::Quit)),
            Input::Click(place) => return terminal.button_at(place),
            Input::Wheel(step) if self.mode == Mode::Choosing => self.select(step.down),
            Input::Pasted(c) if self.mode == Mode::Filtering => return self.read(Key::typing(c)),
            Input::Key(key) => return self.read(key),
            _ => {}
        }
        None
    }

    fn read(&mut self, key: Key) -> Option<Button> {
        self.message = None;
        match (self.mode, key.code, key.character()) {
            (Mode::ConfirmingDeletion, _, Some('y' | 'Y')) => return Some(DELETE),
            (Mode::Filtering, _, Some(c)) if self.filter.len() < MAX_FILTER_BYTES => {
                self.filter.push(c);
                self.read_again();
            }
            (Mode::Filtering, KeyCode::Backspace, _) => {
                self.filter.pop();
                self.read_again();
            }
            (Mode::Filtering | Mode::ConfirmingDeletion, ..) => self.mode = Mode::Choosing,
            (_, KeyCode::Esc, _) => return Some(Button::Back),
            (_, KeyCode::Tab, _) => return Some(KIND),
            (_, KeyCode::Delete, _) => return Some(DELETE),
            (.., Some('/')) => return Some(FILTER),
            (.., Some('x')) => return Some(EXPORT),
            _ if let Some(rows) = self.keys.scroll(key, 10) => self.select(rows),
            _ => return self.keys.action(key).map(Button::Action),
        }
        None
    }

    fn press(&mut self, button: Button) -> Option<Pick> {
        let (mode, number) =
            (std::mem::take(&mut self.mode), self.rows.get(self.selected).map(|row| row.number));
        match button {
            Button::Action(Action::Quit) => return Some(Pick::Quit),
            Button::Back if mode != Mode::Choosing => {}
            Button::Back | Button::Action(Action::Menu) => return Some(Pick::Menu),
            Button::Action(Action::Play) => return self.rows.get(self.selected).map(Row::opened),
            Button::Action(Action::Review) => return number.map(Pick::Review),
            FILTER => self.mode = Mode::Filtering,
            KIND => {
                self.finished =
                    self.finished.map_or(Some(false), |finished| (!finished).then_some(true));
                self.read_again();
            }
            EXPORT => {
                self.message = Some(self.store.export(number?).map(|file| format!("Wrote {file}.")))
            }
            DELETE if mode == Mode::ConfirmingDeletion => {
                let deleted =
                    self.store.delete(number?).inspect(|()| drop(self.rows.remove(self.selected)));
                self.message = Some(deleted.and(Ok(format!("Deleted game {}.", number?))));
                self.select(0);
            }
            DELETE if number.is_some() => self.mode = Mode::ConfirmingDeletion,
            Button::Item(index) if index == self.selected => {
                return self.press(Button::Action(Action::Play));
            }
            Button::Item(index) if index < self.rows.len() => self.selected = index,
            _ => {}
        }
        None
    }

    fn draw(&mut self, canvas: &mut Canvas) {
        let Some(mut page) = Page::of(canvas) else { return };
        let (theme, mut area, plain) = (canvas.theme, text_column(page.body), Style::new());
        let title = self
            .finished
            .map_or("Saved games", |it| if it { "Finished games" } else { "Unfinished games" });
        draw_heading(canvas, &mut area, title, theme.accent);
        let height = usize::from(area.height).max(1);
        self.top = self.top.clamp((self.selected + 1).saturating_sub(height), self.selected);
        let digits = self.rows.first().map_or(0, |row| row.number.to_string().len());
        for (index, Row { number, label, .. }) in
            self.rows.iter().enumerate().skip(self.top).take(height)
        {
            let (mut row, is_selected) = (take_top(&mut area, 1), index == self.selected);
            let style = if is_selected { theme.accent.reversed() } else { plain };
            canvas.buffer.set_style(row, style);
            canvas.buttons.push((row, Button::Item(index)));
            let pointer = if is_selected { theme.glyph("▸", ">") } else { " " };
            canvas.write(&mut row, &format!("{pointer} {number:>digits$}  {label}"), style);
        }
        let selected = self.rows.get(self.selected);
        canvas.lines(&mut area, selected.is_none().then_some("There are none."), plain);
        match &self.message {
            Some(Ok(text)) => page.write_whole(canvas, text, plain),
            Some(Err(why)) => page.write_whole(canvas, &why.message, theme.warning),
            None => {}
        }
        if let (Mode::ConfirmingDeletion, Some(row)) = (self.mode, selected) {
            canvas.write(
                &mut page.prompt,
                &format!("Delete game {} for good? ", row.number),
                theme.warning,
            );
            canvas.button(&mut page.prompt, "[ y: yes ] ", theme.accent, DELETE);
            canvas.button(&mut page.prompt, "[ n: no ]", theme.accent, Button::Back);
        } else if self.mode == Mode::Filtering || !self.filter.is_empty() {
            let cursor = if self.mode == Mode::Filtering { "_" } else { "" };
            canvas.write(
                &mut page.prompt,
                &format!("Variant or player: {}{cursor}", self.filter),
                plain,
            );
        }
        let open = if selected.is_some_and(|row| !row.is_finished) { "resume" } else { "review" };
        let shortcuts = [
            Shortcut::new("Tab", "kind", KIND),
            Shortcut::new("/", "filter", FILTER),
            Shortcut::new("x", "export", EXPORT),
            Shortcut::new("Del", "delete", DELETE),
            Shortcut::named(self.keys, Action::Play, open),
            Shortcut::new("Esc", "back", Button::Back),
            Shortcut::of(self.keys, Action::Quit),
        ];
        draw_shortcuts(canvas, page.keys, &shortcuts);
    }
}
