//! Sentences that every front end shares. They may hold users' text, not yet made printable.

use itertools::Itertools;
use noughts_core::text::listed;
use noughts_core::{Conclusion, Event, Frame, Offer, OfferKind, Played, Presence, Reason, Table};
use noughts_sdk::Cell;

pub(crate) const OFFLINE: &str = "You are offline. Trying to connect again...";

/// The variant and its players.
pub fn heading(table: &Table) -> String {
    let seats = listed((0..table.players.len()).map(|seat| table.title(seat)), "and");
    format!("{}: {seats}.", table.variant.title)
}

pub fn plays(table: &Table, played: &Played) -> String {
    format!("{} plays {}", table.title(played.seat), played.name)
}

/// The rules' own line about a position, and the cells that they point out. It may be empty.
pub fn status(table: &Table, frame: &Frame) -> String {
    let sentence = |label: &str, cells: &[Cell]| {
        let names = cells.iter().map(|&cell| table.variant.notation.cell_name(cell)).join(" ");
        (!cells.is_empty()).then(|| format!("{label}: {names}."))
    };
    let own = Some(frame.view.status.clone()).filter(|status| !status.is_empty());
    let forbidden = sentence("Forbidden (^)", &frame.forbidden);
    let vanishing = sentence("Vanishes with this move (~)", &frame.vanishing);
    [own, forbidden, vanishing].into_iter().flatten().join(" ")
}

/// Who won and how. A forfeit's detail may add further lines.
pub fn conclusion(table: &Table, conclusion: &Conclusion, frame: &Frame) -> String {
    let winners: Vec<_> = conclusion.winners.iter().map(|seat| table.title(seat)).collect();
    let verdict = match winners.len() {
        0 => "It's a draw".to_owned(),
        1 => format!("{} wins", winners[0]),
        2..=4 => format!("{} win", listed(&winners, "and")),
        count if count + 1 == table.players.len() => "Everyone else wins".to_owned(),
        count => format!("{count} players win"),
    };
    match &conclusion.reason {
        Reason::Repetition => format!("{verdict}: the position came up for the third time."),
        Reason::MoveLimit => {
            format!("{verdict}: the game reached its limit of {} moves.", table.variant.move_limit)
        }
        Reason::Resigned { seat } => format!("{} resigns. {verdict}.", table.title(*seat)),
        Reason::Forfeit { seat, detail } => {
            format!("{verdict}. {} forfeits: {detail}", table.title(*seat))
        }
        Reason::Recorded => {
            format!("{verdict}, as the file has it; the moves do not end the game.")
        }
        Reason::Time { seat } => format!("{} ran out of time. {verdict}.", table.title(*seat)),
        Reason::Abandoned { seat } => {
            format!("{} has left the game. {verdict}.", table.title(*seat))
        }
        Reason::Agreed => format!("{verdict}, by agreement."),
        Reason::Unknown => "The game stops here, and its result is unknown.".to_owned(),
        _ => by_the_rules(table, conclusion, frame, &verdict),
    }
}

fn by_the_rules(table: &Table, conclusion: &Conclusion, frame: &Frame, verdict: &str) -> String {
    let line = frame.winning_cells().map(|cell| table.variant.notation.cell_name(cell)).join(" ");
    let cells = frame.winning_cells().map(|cell| frame.view.cells[cell]);
    match cells.filter_map(|cell| cell.claim.or(cell.mark)).all_equal_value() {
        _ if line.is_empty() && conclusion.winners.is_empty() => {
            format!("{verdict}: a tie, with no winner.")
        }
        _ if line.is_empty() => format!("{verdict}."),
        Ok(mark) if !table.variant.seats_own_marks => {
            format!("{verdict}, on the line of {} at {line}.", table.symbol(mark))
        }
        Ok(seat) if seat < table.players.len() && !conclusion.winners.contains(seat) => {
            format!("{} completed the line {line}. {verdict}.", table.title(seat))
        }
        _ => format!("{verdict} with the line {line}."),
    }
}

/// The [`conclusion`] and the [`status`], for a screen that has one line for both.
pub fn ending(table: &Table, ended: &Conclusion, frame: &Frame) -> String {
    let result = conclusion(table, ended, frame);
    match ended.reason {
        Reason::Rules => format!("{result} {}", status(table, frame)).trim_end().to_owned(),
        _ => result,
    }
}

/// As `4:05`, or `9.3` when it is nearly out. It never reads more than is left.
pub(crate) fn clock(seconds: f64) -> String {
    match seconds as u64 {
        ..10 => format!("{:.1}", (seconds * 10.0).floor() / 10.0),
        whole @ ..3600 => format!("{}:{:02}", whole / 60, whole % 60),
        whole => format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60),
    }
}

pub(crate) fn offer(table: &Table, offer: &Offer) -> String {
    let what = match offer.kind {
        OfferKind::Undo => "asks to take back a move",
        OfferKind::Draw => "offers a draw",
        _ => "offers a new game",
    };
    format!("{} {what}.", table.title(offer.seat))
}

/// What an event says of the people in a game. `table` is as it was before that.
pub(crate) fn news(table: &Table, event: &Event) -> Option<String> {
    let Event::Seated { players } = event else {
        return match event {
            Event::Declined { seat } => {
                Some(format!("{} has declined the offer.", table.title(*seat)))
            }
            _ => None,
        };
    };
    let change = |(seat, (was, now)): (_, (&noughts_core::Player, &noughts_core::Player))| {
        let what = match now.presence {
            _ if was.presence == now.presence => return None,
            Presence::Away => "has lost the connection",
            Presence::Gone => "has been away so long that the game can be claimed",
            Presence::Expected => "is not back yet, and the game waits",
            _ => "is back",
        };
        Some(format!("{} {what}.", table.title(seat)))
    };
    let changes = table.players.iter().zip(&**players).enumerate().filter_map(change).join(" ");
    (!changes.is_empty()).then_some(changes)
}

/// A reason as the match gives it, turned into a sentence.
pub fn sentence(reason: &str) -> String {
    // A move's name keeps its case, and an example at the end stays free to copy.
    let starts_with_word =
        reason.split(' ').next().is_some_and(|word| word.chars().all(|c| c.is_ascii_lowercase()));
    let (first, rest) = reason.split_at(usize::from(starts_with_word && !reason.is_empty()));
    let stop =
        if reason.ends_with(['.', '?']) || reason.contains("For example: ") { "" } else { "." };
    format!("{}{rest}{stop}", first.to_uppercase())
}

/// Breaks a paragraph at spaces.
pub fn wrapped(text: &str, width: usize) -> String {
    let options = textwrap::Options::new(width)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .break_words(false);
    textwrap::fill(&text.split_whitespace().join(" "), options)
}
