//! A memory that is being learnt. A game's changes are kept only if every seat that shares the
//! memory finishes that game, so the file never holds a part of one.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use noughts_core::{Answer, Bot, BotFactory, BotObserver, Error, Reload, Result, Seating, Variant};
use noughts_lua::{Memory, SharedMemory};
use noughts_sdk::{Position, Seats};

use super::Snapshot;
use super::file::{Heading, MemoryFile, RulesId, Section};
use super::lock::Lock;

/// Between saves, unless the run is younger than this or a save is slow.
const SAVE_INTERVAL: Duration = Duration::from_secs(1);
/// Saving takes at most one part in this many of the time.
const WORK_PER_SAVE: u32 = 20;

/// Seats that have the same script share one.
static OPEN: Mutex<Vec<Weak<Learning>>> = Mutex::new(Vec::new());

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Saving {
    /// The bots are in workers, which get a new [`Snapshot`] for each game.
    AfterEachGame,
    /// The bots are in this process, and [`Learning::save`] is called at the end.
    AtIntervals,
}

pub struct Learning {
    pub(crate) memory: SharedMemory,
    path: PathBuf,
    saving: Saving,
    opened: Instant,
    /// The most bytes of entries that fit in the file.
    room: usize,
    state: Mutex<State>,
    lock: Lock,
}

struct State {
    file: MemoryFile,
    /// Which of its sections this is.
    index: usize,
    /// The count of games when the file was last read or written.
    saved_games: u64,
    next_save: Instant,
    snapshot: Option<Snapshot>,
    /// The bots of this game that exist, and those that have finished it.
    seated: usize,
    finished: usize,
}

impl Learning {
    pub(super) fn open(
        path: PathBuf,
        id: RulesId,
        variant: &Variant,
        saving: Saving,
    ) -> Result<Arc<Self>> {
        let mut open = OPEN.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |it: &Arc<Self>| it.lock.guards(&path) && it.state().heading().id == id;
        if let Some(same) = open.iter().filter_map(Weak::upgrade).find(is_same) {
            return Ok(same);
        }
        let (lock, opened) = (Lock::take(&path)?, Instant::now());
        let empty = || MemoryFile { path: path.clone(), sections: Vec::new() };
        let mut file = MemoryFile::read(&path)?.unwrap_or_else(empty);
        let index = file.sections.iter().position(|section| section.heading.id == id);
        let index = index.unwrap_or_else(|| {
            let heading = Heading { variant: variant.recipe.name.clone(), games: 0, id };
            file.sections.push(Section { heading, entries: String::new() });
            file.sections.len() - 1
        });
        let memory = SharedMemory::new(file.parse(&file.sections[index], variant)?);
        let entries = std::mem::take(&mut file.sections[index].entries);
        let room = file.room();
        let state = Mutex::new(State {
            saved_games: file.sections[index].heading.games,
            next_save: opened + opened.elapsed() * WORK_PER_SAVE,
            snapshot: (saving == Saving::AfterEachGame).then(|| Snapshot::new(&entries)),
            file,
            index,
            seated: 0,
            finished: 0,
        });
        let learning = Arc::new(Self { memory, path, saving, opened, room, state, lock });
        open.push(Arc::downgrade(&learning));
        Ok(learning)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// How many games the memory has learnt from, in all runs.
    pub fn games(&self) -> u64 {
        self.state().heading().games
    }

    pub fn is_empty(&self) -> bool {
        self.memory.lock().is_empty()
    }

    /// The memory as it was after the last game.
    pub(crate) fn snapshot(&self) -> Option<Snapshot> {
        self.state().snapshot.clone()
    }

    /// Call it between games. A bot that has never stored anything gets no file.
    pub fn save(&self) -> Result<()> {
        let (state, began) = (&mut *self.state(), Instant::now());
        let games = state.heading().games;
        if games == state.saved_games {
            return Ok(());
        }
        let entries = self.memory.lock().to_text();
        if let Some(snapshot) = &mut state.snapshot {
            *snapshot = Snapshot::new(&entries);
            // Its tables get the numbers that they will have in the workers.
            *self.memory.lock() = std::mem::take(&mut snapshot.open()?.lock());
        }
        if state.saved_games == 0 && entries.is_empty() {
            return Ok(());
        }
        state.file.sections[state.index].entries = entries;
        let written = state.file.write();
        state.file.sections[state.index].entries = String::new();
        let interval = self.opened.elapsed().min(SAVE_INTERVAL);
        state.next_save = Instant::now() + interval.max(began.elapsed() * WORK_PER_SAVE);
        written.map(|()| state.saved_games = games)
    }

    fn seat_has_finished(&self) -> Result<()> {
        let mut state = self.state();
        state.finished += 1;
        if state.finished < state.seated {
            return Ok(());
        } else if !self.memory.lock().commit(self.room) {
            let limit = Memory::MAX_BYTES >> 20;
            let why =
                format!("its memory would be past the limit of {limit} MiB; make it store less");
            return Err(Error::bot(why).at(self.path.display()));
        }
        let index = state.index;
        state.file.sections[index].heading.games = state.heading().games.saturating_add(1);
        let is_due = self.saving == Saving::AfterEachGame || Instant::now() >= state.next_save;
        drop(state);
        if is_due { self.save() } else { Ok(()) }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    fn heading(&self) -> &Heading {
        &self.file.sections[self.index].heading
    }
}

/// Counts a bot as seated. When the last one leaves, what was not committed is undone.
struct Seated(Arc<Learning>);

impl Seated {
    fn new(learning: &Arc<Learning>) -> Self {
        learning.state().seated += 1;
        Self(Arc::clone(learning))
    }
}

impl Drop for Seated {
    fn drop(&mut self) {
        let mut state = self.0.state();
        state.seated -= 1;
        if state.seated == 0 {
            state.finished = 0;
            self.0.memory.lock().roll_back();
        }
    }
}

/// Commits and saves the changes that the bots of `inner` make. All the bots of one game must be
/// dropped before those of the next begin.
pub(crate) struct LearningFactory {
    pub(crate) inner: Arc<dyn BotFactory>,
    pub(crate) learning: Arc<Learning>,
}

impl BotFactory for LearningFactory {
    fn begin(&self, seating: &Seating) -> Result<Box<dyn Bot>> {
        let seated = Seated::new(&self.learning);
        Ok(Box::new(LearningBot { inner: self.inner.begin(seating)?, seated }))
    }

    fn reload(&self) -> Reload {
        self.inner.reload()
    }

    fn learns(&self) -> bool {
        true
    }
}

struct LearningBot {
    inner: Box<dyn Bot>,
    seated: Seated,
}

impl Bot for LearningBot {
    fn choose(&mut self, position: &Position, observer: &dyn BotObserver) -> Result<Answer> {
        self.inner.choose(position, observer)
    }

    fn finish(&mut self, end: &Position, winners: Seats, observer: &dyn BotObserver) -> Result<()> {
        self.inner.finish(end, winners, observer)?;
        self.seated.0.seat_has_finished()
    }
}
