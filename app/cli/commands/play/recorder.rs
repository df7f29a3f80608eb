//! `--record`: appends each finished game to a file, on a thread of its own.

use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;

use noughts_core::record::GameRecord;
use noughts_core::{Event, Listener, Notice, Publisher, Result, Tracker, Variant};
use noughts_host::record::RecordWriter;

pub(super) struct Recorder {
    game: Tracker,
    writer: Option<(Sender<GameRecord>, JoinHandle<()>)>,
}

impl Recorder {
    pub(super) fn new(path: &Path, variant: &Arc<Variant>, bus: Publisher) -> Result<Self> {
        let (mut file, variant, (games, queue)) =
            (RecordWriter::open(path)?, Arc::clone(variant), channel());
        let write = move || {
            for mut game in queue {
                if let Err(error) = file.append(&variant.recipe, &mut game) {
                    bus.notice(Notice::Failed(format!("this game was not recorded: {error}")));
                }
            }
        };
        let thread = std::thread::Builder::new()
            .name("record".into())
            .spawn(write)
            .map_err(crate::output::failure)?;
        Ok(Self { game: Tracker::default(), writer: Some((games, thread)) })
    }
}

impl Listener for Recorder {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.game.follow(event);
        if let (Event::Ended { conclusion, .. }, Some((games, _))) = (event, &self.writer)
            && let Some(record) = self.game.record(conclusion)
        {
            let _ = games.send(record);
        }
    }

    fn drain(&mut self, _: &Publisher) {
        if let Some((games, thread)) = self.writer.take() {
            drop(games);
            let _ = thread.join();
        }
    }
}
