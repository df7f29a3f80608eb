//! The listener that stores games as they are played, on a thread of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::thread::JoinHandle;

use noughts_core::{
    Conclusion, Event, Listener, Notice, Publisher, Result, Table, Tracker, Variant,
};

use crate::games::SeatResult;
use crate::{FinishedGame, Ladder, Profile, Standing, Store, Unfinished};

pub struct SaveSetup {
    pub folder: PathBuf,
    pub ladder: Ladder,
    /// By player.
    pub profiles: Vec<Option<Profile>>,
    /// Stored as [`Unfinished::setup`].
    pub setup: serde_json::Value,
    /// The slot of the game that the first one goes on with, and that game's `assisted`.
    pub resumed: Option<(i64, Vec<bool>)>,
}

enum Job {
    /// A new game, in this slot or a fresh one.
    Begin(Option<i64>),
    Keep(Arc<Variant>, Unfinished),
    Finish(Box<FinishedGame>, Vec<SeatResult>),
}

pub struct SaveListener {
    setup: SaveSetup,
    game: Tracker,
    /// By seat.
    assisted: Vec<bool>,
    /// Someone has moved since the game was started or resumed.
    touched: bool,
    writer: Option<(Sender<Job>, JoinHandle<()>)>,
}

impl SaveListener {
    pub fn new(setup: SaveSetup, bus: Publisher) -> std::io::Result<Self> {
        let (jobs, queue) = channel();
        let mut writer = Writer {
            folder: setup.folder.clone(),
            ladder: setup.ladder,
            bus,
            store: None,
            slot: None,
            warned: false,
        };
        let thread =
            std::thread::Builder::new().name("store".into()).spawn(move || writer.serve(&queue))?;
        Ok(Self {
            setup,
            game: Tracker::default(),
            assisted: Vec::new(),
            touched: false,
            writer: Some((jobs, thread)),
        })
    }

    fn send(&self, job: Job) {
        if let Some((jobs, _)) = &self.writer {
            let _ = jobs.send(job);
        }
    }

    fn begin(&mut self, table: &Table, bus: &Publisher) {
        let (slot, assisted) = self.setup.resumed.take().unzip();
        (self.assisted, self.touched) = (assisted.unwrap_or_default(), slot.is_some());
        self.assisted.resize(table.players.len(), false);
        self.send(Job::Begin(slot));
        for (seat, player) in
            table.players.iter().enumerate().filter(|_| table.variant.game.seats_own_marks())
        {
            if let Some(Profile { symbol, .. }) = self.setup.profiles[player.id]
                .as_ref()
                .filter(|profile| profile.symbol != table.symbol(seat))
            {
                bus.notice(Notice::Info(format!(
                    "{symbol} is taken, so {} plays {} in this game.",
                    player.name,
                    table.symbol(seat)
                )));
            }
        }
    }

    fn keep(&self) {
        let Some(table) = self.game.table.as_ref().filter(|_| self.touched) else { return };
        let order = table.players.iter().map(|player| player.id).collect();
        let game = Unfinished {
            seed: table.seed,
            moves: self.game.move_names(),
            order,
            assisted: self.assisted.clone(),
            setup: self.setup.setup.clone(),
        };
        self.send(Job::Keep(Arc::clone(&table.variant), game));
    }

    fn finish(&self, conclusion: &Conclusion, bus: &Publisher) {
        let (Some(table), Some(record)) = (&self.game.table, self.game.record(conclusion)) else {
            return;
        };
        let game = FinishedGame { recipe: table.variant.recipe.clone(), record };
        let result = |seat: usize| SeatResult {
            profile: self.setup.profiles[table.players[seat].id].as_ref().map(|profile| profile.id),
            score: conclusion.winners.score(seat),
            assisted: self.assisted[seat],
        };
        bus.notice(Notice::Saving);
        self.send(Job::Finish(Box::new(game), (0..table.players.len()).map(result).collect()));
    }
}

impl Listener for SaveListener {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        match event {
            Event::Started(table) => self.begin(table, bus),
            Event::Moved { .. } => self.touched = true,
            // At one keyboard, nobody can tell whom an undo helped.
            Event::Undone { .. } => self.assisted.fill(true),
            Event::Turn(_) => self.keep(),
            // A game that was over before anyone moved counts for nobody.
            Event::Ended { conclusion, .. } if self.touched || conclusion.loser().is_some() => {
                self.finish(conclusion, bus)
            }
            _ => {}
        }
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        if let Notice::Hint { turn: hinted, .. } | Notice::Analysis { turn: hinted, found: Ok(_) } =
            notice
            && let Some(turn) = &self.game.turn
            && *hinted == turn.id
            && !self.assisted[turn.seat]
        {
            self.assisted[turn.seat] = true;
            self.keep();
        }
    }

    fn drain(&mut self, _: &Publisher) {
        if let Some((jobs, thread)) = self.writer.take() {
            drop(jobs);
            let _ = thread.join();
        }
    }
}

struct Writer {
    folder: PathBuf,
    ladder: Ladder,
    bus: Publisher,
    store: Option<Store>,
    /// Where the game in progress is kept.
    slot: Option<i64>,
    warned: bool,
}

impl Writer {
    fn serve(&mut self, queue: &Receiver<Job>) {
        while let Ok(first) = queue.recv() {
            let mut jobs = std::iter::once(first).chain(queue.try_iter()).peekable();
            while let Some(job) = jobs.next() {
                match job {
                    Job::Begin(slot) => self.slot = slot,
                    // Moves can come faster than the disk takes them, and only the latest matters.
                    Job::Keep(..)
                        if matches!(jobs.peek(), Some(Job::Keep(..) | Job::Finish(..))) => {}
                    Job::Keep(variant, game) => self.keep(&variant, &game),
                    Job::Finish(game, results) => self.finish(&game, &results),
                }
            }
        }
        if self.slot.is_some() {
            self.bus.notice(Notice::Info(
                "The game is kept: `noughts play --resume` goes on with it.".to_owned(),
            ));
        }
    }

    fn store(&mut self) -> Result<&mut Store> {
        let store = self.store.take().map_or_else(|| Store::open(&self.folder), Ok)?;
        Ok(self.store.insert(store))
    }

    fn keep(&mut self, variant: &Variant, game: &Unfinished) {
        let slot = self.slot;
        let kept = self.store().and_then(|store| match (slot, game.moves.is_empty()) {
            (_, false) => store.keep_unfinished(slot, &variant.recipe, game).map(Some),
            (Some(slot), true) => store.drop_unfinished(slot).map(|()| None),
            (None, true) => Ok(None),
        });
        match kept {
            Ok(slot) => self.slot = slot,
            Err(_) if std::mem::replace(&mut self.warned, true) => {}
            Err(error) => self
                .bus
                .notice(Notice::Failed(format!("this game cannot be saved as it goes: {error}"))),
        }
    }

    fn finish(&mut self, game: &FinishedGame, results: &[SeatResult]) {
        let (slot, ladder) = (self.slot.take(), self.ladder);
        let changes = self
            .store()
            .and_then(|store| store.finish(slot, game, results, ladder))
            .unwrap_or_else(|error| {
                self.bus.notice(Notice::Failed(format!(
                    "this game was not saved, so no level has changed: {error}"
                )));
                Vec::new()
            });
        self.bus.notice(Notice::Saved {
            lines: changes.iter().map(|(profile, now)| progress(profile, *now, ladder)).collect(),
        });
    }
}

fn progress(before: &Profile, now: Standing, ladder: Ladder) -> String {
    let verb = match now.level.cmp(&before.standing.level) {
        std::cmp::Ordering::Greater => "rises to",
        std::cmp::Ordering::Equal => "is at",
        std::cmp::Ordering::Less => "falls to",
    };
    let assisted = now.points > before.standing.points && now.streak == before.standing.streak;
    let note = if assisted { " After an undo or a hint, a win gives only its point." } else { "" };
    format!("{} {verb} {}{note}", before.nickname, now.describe(ladder))
}
