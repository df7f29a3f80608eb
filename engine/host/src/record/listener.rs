//! Appends each finished game of a match to a record file.

use std::path::Path;

use noughts_core::{Ahead, Command, Event, Listener, Publisher, Recipe, Result, Tracker};

use super::RecordWriter;

/// A background listener. If a game cannot be recorded, the match stops after its result.
pub struct RecordListener {
    file: RecordWriter,
    recipe: Recipe,
    game: Tracker,
}

impl RecordListener {
    /// No result is shown until it is recorded.
    pub const AHEAD: Ahead =
        Ahead { of: |event| matches!(event, Event::Ended { .. }), doing: "Saving the game..." };

    pub fn open(path: &Path, recipe: Recipe) -> Result<Self> {
        Ok(Self { file: RecordWriter::open(path)?, recipe, game: Tracker::default() })
    }
}

impl Listener for RecordListener {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        if let Event::Ended { conclusion, .. } = event
            && let Some(mut record) = self.game.record(conclusion)
            && let Err(error) = self.file.append(&self.recipe, &mut record)
        {
            let moves = format!("The moves of this game: {}", record.moves.join(" "));
            bus.command(Command::Abort(error.and(moves)));
        }
    }
}
