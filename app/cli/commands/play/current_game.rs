//! Remembers the game in progress, so that rules which fail or hang do not lose it.

use noughts_core::{Error, ErrorKind, Event, Tracker};
use parking_lot::Mutex;

use crate::reproduce::command_line;

/// Global, because the watchdog of hung rules reads it while the bus's thread is stuck.
static GAME: Mutex<Option<Tracker>> = Mutex::new(None);

pub(super) fn follow(event: &Event) {
    GAME.lock().get_or_insert_default().follow(event);
}

/// Adds to an error the flag that continues the game.
pub fn with_game_so_far(error: Error) -> Error {
    let game = GAME.lock();
    let in_progress = game.as_ref().filter(|game| game.turn.is_some() && !game.moves.is_empty());
    let Some(moves) = in_progress.map(Tracker::move_names) else { return error };
    let flag = command_line(&["--moves".to_owned(), moves.join(" ")]);
    let how = match error.kind {
        ErrorKind::Rules => "A saved game keeps the rules as they were, so correct them and",
        _ => "To continue from where it stopped,",
    };
    error.and(format_args!("This game has no result. {how} play with: {flag}"))
}
