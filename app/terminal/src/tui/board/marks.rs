//! The symbol and colour of each mark and each player.

use noughts_core::Table;
use noughts_core::text::printable;
use noughts_sdk::{Mark, Seat};
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use crate::tui::Theme;

/// Longer symbols are cut short on the board.
const WIDEST: usize = 8;
const SMALLEST_WITH_STONES: usize = 9;

pub(in crate::tui) struct Marks {
    marks: Vec<(String, Style)>,
    seats: Vec<(String, Style)>,
    pub pieces: Option<Pieces>,
}

/// What stands for X and O on the board.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::tui) enum Pieces {
    Discs,
    /// They lie where lines cross.
    Stones,
}

impl Pieces {
    /// As on the page, it follows from the variant's shape.
    fn of(table: &Table) -> Option<Self> {
        let notation = &table.variant.notation;
        let is_usual = table.variant.seats_own_marks
            && table.players.len() == 2
            && (0..2).all(|mark| ["X", "O"].contains(&table.symbol(mark)));
        match notation.shape().sizes() {
            _ if !is_usual => None,
            _ if notation.marks_fall() => Some(Self::Discs),
            &[columns, rows] if columns.min(rows) >= SMALLEST_WITH_STONES => Some(Self::Stones),
            _ => None,
        }
    }
}

impl Marks {
    pub(in crate::tui) fn new(table: &Table, theme: &Theme) -> Self {
        let (own_marks, seats_own_marks) =
            (table.variant.notation.marks(), table.variant.seats_own_marks);
        let wanted: Vec<_> = (0..own_marks.len()).map(|mark| table.symbol(mark)).collect();
        let mut spare = ('!'..='~').cycle().skip(32).take(94).map(String::from).filter(|symbol| {
            !wanted.contains(&symbol.as_str()) && symbol.chars().all(char::is_alphanumeric)
        });
        // A player keeps a colour when the seats rotate.
        let of_seat = |seat: Seat| theme.player(table.players[seat].id);
        let owned = |mark| seats_own_marks && mark < table.players.len();
        let drawn = |(mark, symbol): (Mark, &&str)| {
            let symbol = printable(symbol).into_owned();
            let shows = symbol.trim().width() > 0 && (symbol.is_ascii() || !theme.ascii);
            let own = Some(&own_marks[mark])
                .filter(|own| own.is_ascii() && !wanted.contains(&own.as_str()));
            let symbol = if shows { Some(symbol) } else { own.cloned().or_else(|| spare.next()) };
            let style = if owned(mark) { of_seat(mark) } else { theme.player(mark) };
            (symbol.unwrap_or_else(|| "?".to_owned()), style)
        };
        let marks: Vec<_> = wanted.iter().enumerate().map(drawn).collect();
        let badge = |seat: Seat| match marks.get(seat) {
            Some(mark) if seats_own_marks => mark.clone(),
            _ => (format!("#{}", seat + 1), of_seat(seat)),
        };
        Self {
            seats: (0..table.players.len()).map(badge).collect(),
            marks,
            pieces: Pieces::of(table).filter(|_| theme.pieces && !theme.ascii),
        }
    }

    pub(in crate::tui) fn get(&self, mark: Mark) -> (&str, Style) {
        let (symbol, style) = &self.marks[mark];
        (symbol, *style)
    }

    /// The first seat's piece is filled, and the second's a ring.
    pub(in crate::tui) fn on_board(&self, mark: Mark) -> (&str, Style) {
        let (symbol, style) = self.get(mark);
        (self.pieces.and(["●", "○"].get(mark).copied()).unwrap_or(symbol), style)
    }

    /// A player's mark or, where marks do not belong to seats, the seat's number.
    pub(in crate::tui) fn badge(&self, seat: Seat) -> (&str, Style) {
        let (symbol, style) = &self.seats[seat];
        (symbol, *style)
    }

    pub(super) fn width(&self) -> u16 {
        self.marks.iter().map(|(symbol, _)| symbol.width()).max().unwrap_or(1).clamp(1, WIDEST)
            as u16
    }
}
