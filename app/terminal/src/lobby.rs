//! What people see before a hosted game begins. It is plain text even before the full screen, so
//! that a link can be selected and copied, and is still there afterwards.

use std::io;
use std::sync::Arc;

use noughts_core::text::printable;
use noughts_core::{Event, Listener, Player, Presence, Publisher};
use qrcode::render::unicode::Dense1x2;
use qrcode::{EcLevel, QrCode};

use crate::lines::{self, write_or_quit};
use crate::tui;

/// The rows that follow the links, before the game begins.
const LATER_ROWS: usize = 2;
const BLACK_ON_WHITE: [&str; 2] = ["\x1b[38;5;16;48;5;231m", "\x1b[0m"];

/// The links of a hosted game.
pub struct Links {
    /// Each with its seat, from 1.
    pub seats: Vec<(usize, String)>,
    pub watch: String,
}

impl Links {
    /// A line for each.
    pub(crate) fn lines(&self) -> Vec<String> {
        let seats = self.seats.iter().map(|(seat, link)| format!("Seat {seat}:   {link}"));
        seats.chain([format!("To watch: {}", self.watch)]).collect()
    }

    /// Each seat's QR code comes above its link, if they all fit in the window.
    pub(crate) fn print(&self) -> io::Result<()> {
        let (mut lines, is_terminal) = (self.lines(), tui::is_capable());
        let codes: Vec<_> = self.seats.iter().filter_map(|(_, link)| qr_code(link)).collect();
        let (columns, rows) = noughts_platform::terminal::size().unwrap_or_default();
        let height = codes.iter().map(Vec::len).sum::<usize>() + lines.len() + LATER_ROWS;
        let is_narrow = |code: &Vec<String>| code[0].chars().count() <= columns.into();
        if is_terminal
            && codes.len() == self.seats.len()
            && height <= rows.into()
            && codes.iter().all(is_narrow)
        {
            for (line, code) in lines.iter_mut().zip(codes) {
                let [on, off] = BLACK_ON_WHITE;
                line.insert_str(
                    0,
                    &code.iter().map(|row| format!("{on}{row}{off}\n")).collect::<String>(),
                );
            }
        }
        let advice = "Send each player their link, for a browser or `noughts join`. Ctrl-C stops.";
        let mut written = Ok(());
        tui::while_restored(|| {
            written = lines::write(&format!("{}\n{advice}\n", lines.join("\n")))
        });
        written
    }
}

fn qr_code(link: &str) -> Option<Vec<String>> {
    let code = QrCode::with_error_correction_level(link, EcLevel::L).ok()?;
    Some(code.render::<Dense1x2>().build().lines().map(String::from).collect())
}

/// Tells who has come, until the first game.
#[derive(Default)]
pub(crate) struct Lobby {
    players: Arc<[Player]>,
    has_begun: bool,
}

impl Listener for Lobby {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.has_begun |= matches!(event, Event::Started(_));
        let lines = match event {
            _ if self.has_begun => return,
            Event::Joined { seat: Some(seat) } => vec![format!("You have seat {}.", seat + 1)],
            Event::Joined { seat: None } => vec!["You are watching.".to_owned()],
            Event::Offline => vec![crate::wording::OFFLINE.to_owned()],
            Event::Seated { players } => {
                let before = std::mem::replace(&mut self.players, Arc::clone(players));
                let news = (1..).zip(&**players).zip(&*before).filter_map(|((seat, now), was)| {
                    match (was.presence, now.presence) {
                        (Presence::Expected, Presence::Here) => {
                            Some(format!("{} has taken seat {seat}.", now.name))
                        }
                        (Presence::Here, Presence::Expected) => {
                            Some(format!("{} has left seat {seat}.", now.name))
                        }
                        _ => None,
                    }
                });
                let free =
                    (1..).zip(&**players).filter(|(_, it)| it.presence == Presence::Expected);
                let free: Vec<_> = free.map(|(seat, _)| format!("seat {seat}")).collect();
                let waiting =
                    format!("Waiting for {}...", noughts_core::text::listed(&free, "and"));
                news.chain((!free.is_empty()).then_some(waiting)).collect()
            }
            _ => return,
        };
        lines.iter().for_each(|line| write_or_quit(&format!("{}\n", printable(line)), bus));
    }
}
