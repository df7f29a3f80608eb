//! The listener that stores games as they are played.

use std::cmp::Ordering;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use noughts_core::{
    Ahead, Command, Conclusion, Error, Event, Listener, Notice, Publisher, Reason, Recipe, Result,
    Table, Tracker,
};

use crate::games::{Change, FinishedGame, SeatResult};
use crate::{Ladder, Profile, Store, Unfinished};

/// How often a running clock is saved, which is the most that a crash can give back.
const CLOCK_INTERVAL: Duration = Duration::from_secs(2);
/// It is announced, as are those that the levels need.
const FIRST_NOTABLE_STREAK: u32 = 3;

pub struct SaveSetup {
    pub folder: PathBuf,
    pub ladder: Ladder,
    pub recipe: Recipe,
    /// By player.
    pub profiles: Vec<Option<Profile>>,
    /// By player: the rating of each bot that is on the ladder.
    pub bot_ratings: Vec<Option<f64>>,
    /// The name under which this variant's ratings are kept.
    pub rated_as: String,
    /// Stored as [`Unfinished::setup`].
    pub setup: serde_json::Value,
    /// For a hosted game, how it stands before anyone has come, so that its links outlive the program.
    pub lobby: Option<Unfinished>,
    /// The game that the first one continues, and its slot.
    pub resumed: Option<(i64, Unfinished)>,
}

/// A background listener.
pub struct SaveListener {
    setup: SaveSetup,
    store: Option<Store>,
    game: Tracker,
    /// Where the game in progress is kept.
    slot: Option<i64>,
    /// By seat.
    assisted: Vec<bool>,
    set_up: bool,
    /// Someone has moved since the game was started, or it was resumed.
    touched: bool,
    /// The store is behind. Moves can come faster than the disk takes them, so it catches up
    /// only when no event is waiting.
    behind: bool,
    /// The moves have changed, and the turn that has their clocks is yet to come.
    awaits_turn: bool,
    saved_at: Instant,
    warned: bool,
    /// The first write that failed, which the match ends with.
    failure: Option<Error>,
}

impl SaveListener {
    /// No result is shown until it is stored.
    pub const AHEAD: Ahead =
        Ahead { of: |event| matches!(event, Event::Ended { .. }), doing: "Saving the game..." };

    pub fn new(setup: SaveSetup) -> Self {
        let (store, game, slot, assisted, failure) = Default::default();
        let [set_up, touched, behind, awaits_turn, warned] = [false; 5];
        let saved_at = Instant::now();
        Self {
            setup,
            store,
            game,
            slot,
            assisted,
            set_up,
            touched,
            behind,
            awaits_turn,
            saved_at,
            warned,
            failure,
        }
    }

    fn begin(&mut self, table: &Table, bus: &Publisher) {
        let (slot, resumed) = self.setup.resumed.take().unzip();
        // A hosted game that is started again takes the place of the one that was given up.
        self.slot = slot.or(self.slot.filter(|_| table.is_hosted));
        self.touched = slot.is_some() || table.is_hosted;
        (self.assisted, self.set_up) = resumed
            .map_or((Vec::new(), !table.opening.is_empty()), |game| (game.assisted, game.set_up));
        self.assisted.resize(table.players.len(), false);
        for seat in (0..table.players.len()).filter(|_| table.variant.seats_own_marks) {
            let (name, drawn) = (&table.players[seat].name, table.symbol(seat));
            if let Some(Profile { symbol, .. }) = self.profile(table, seat)
                && symbol != drawn
            {
                let text = format!("{symbol} is taken, so {name} plays {drawn} in this game.");
                bus.notice(Notice::Info(text));
            }
        }
    }

    fn save_lobby(&mut self, bus: &Publisher) {
        let Some(game) = self.setup.lobby.take() else { return };
        match self.write(bus, |store, setup| store.save_unfinished(None, &setup.recipe, &game, &[]))
        {
            Ok(slot) => self.setup.resumed = Some((slot, game)),
            Err(error) => bus.notice(Notice::Failed(format!("this game cannot be saved: {error}"))),
        }
    }

    fn resume_command(&self) -> &'static str {
        let is_hosted = self.game.table.as_ref().is_none_or(|table| table.is_hosted);
        if is_hosted { "noughts host --resume" } else { "noughts play --resume" }
    }

    /// A bot is charged only when it answers.
    fn is_clock_running(&self) -> bool {
        let now = self.game.table.as_ref().zip(self.game.turn.as_ref());
        now.is_some_and(|(table, turn)| table.clock.is_some() && table.players[turn.seat].is_human)
    }

    fn profile(&self, table: &Table, seat: usize) -> Option<&Profile> {
        self.setup.profiles[table.players[seat].id].as_ref()
    }

    /// Also reports if the database had been removed, so that the write made a new one.
    fn write<T>(
        &mut self,
        bus: &Publisher,
        write: impl FnOnce(&mut Store, &SaveSetup) -> Result<T>,
    ) -> Result<T> {
        let store = self.store.take().map_or_else(|| Store::open(&self.setup.folder), Ok)?;
        let store = self.store.insert(store);
        let removal = store.removal();
        let written = write(store, &self.setup)?;
        if let Some(error) = removal {
            let error = error.and("This game is in a new one, but no earlier game or profile is.");
            bus.notice(Notice::Failed(error.message.clone()));
            self.failure.get_or_insert(error);
        }
        Ok(written)
    }

    fn save(&mut self, bus: &Publisher) {
        let Some(table) = self.game.table.clone() else { return };
        if !std::mem::take(&mut self.behind) || !self.touched {
            return;
        }
        let seats = 0..table.players.len();
        let has_moved = |&seat: &usize| {
            self.assisted[seat] || self.game.moves.iter().any(|played| played.seat == seat)
        };
        let started = seats.clone().filter(has_moved).filter_map(|at| self.profile(&table, at));
        let started: Vec<_> = started.map(|profile| profile.id).collect();
        let game = Unfinished {
            seed: table.seed,
            moves: self.game.move_names(),
            order: table.players.iter().map(|player| player.id).collect(),
            assisted: self.assisted.clone(),
            set_up: self.set_up,
            handed_over: seats.filter(|&seat| table.players[seat].handed_over).collect(),
            clocks: self.game.clocks().map(|mut clocks| {
                let turn = self.game.turn.as_ref().filter(|_| !self.is_clock_running());
                turn.inspect(|turn| clocks.left.clone_from(&turn.frame.clocks));
                clocks
            }),
            names: table.names(),
            is_hosted: table.is_hosted,
            setup: self.setup.setup.clone(),
        };
        let is_empty = game.moves.is_empty() && started.is_empty() && !table.is_hosted;
        let slot = self.slot;
        self.saved_at = Instant::now();
        let saved = self.write(bus, |store, setup| match is_empty {
            false => store.save_unfinished(slot, &setup.recipe, &game, &started).map(Some),
            true => slot.map_or(Ok(()), |slot| store.drop_unfinished(slot)).map(|()| None),
        });
        match saved {
            Ok(slot) => self.slot = slot,
            Err(_) if std::mem::replace(&mut self.warned, true) => {}
            Err(error) => bus.notice(Notice::Failed(format!(
                "this game cannot be saved after each move: {error}"
            ))),
        }
    }

    fn finish(&mut self, conclusion: &Conclusion, bus: &Publisher) {
        let Some(table) = self.game.table.clone() else { return };
        let Some(record) = self.game.record(conclusion) else { return };
        let uncounted = match (self.set_up, conclusion.is_forfeit()) {
            (true, _) => {
                Some("A game that starts from given moves, or whose players were changed,")
            }
            (_, true) => Some("A game that a bot forfeits"),
            _ => None,
        };
        let result = |seat: usize| {
            let left = table.players[seat].handed_over;
            let profile = self.profile(&table, seat).map(|profile| profile.id);
            SeatResult {
                profile: profile.filter(|_| uncounted.is_none() || left && !self.set_up),
                score: if left { -1 } else { conclusion.winners.score(seat) },
                assisted: self.assisted[seat],
                rating: self.setup.bot_ratings[table.players[seat].id],
            }
        };
        let results: Vec<_> = (0..table.players.len()).map(result).collect();
        let (slot, set_up, ladder) = (self.slot, self.set_up, self.setup.ladder);
        let game = FinishedGame { recipe: self.setup.recipe.clone(), record };
        let has_profile = self.setup.profiles.iter().any(Option::is_some);
        match self.write(bus, |store, setup| {
            store.finish(slot, set_up, &game, &results, (ladder, &setup.rated_as))
        }) {
            Ok(changes) => {
                let lines = changes.iter().flat_map(|change| {
                    rating(change).into_iter().chain([progress(change, ladder)])
                });
                let note = uncounted.filter(|_| has_profile);
                let note = note.map(|game| format!("{game} is saved, but does not count."));
                lines.chain(note).for_each(|line| bus.notice(Notice::Info(line)));
            }
            Err(error) => {
                // Without its last move, the game can be resumed and finished again.
                self.game.moves.pop_if(|_| {
                    conclusion.loser().is_none() && conclusion.reason != Reason::Agreed
                });
                self.behind &= !self.warned;
                self.save(bus);
                let kept =
                    self.slot.map(|_| format!(" `{}` continues this one.", self.resume_command()));
                let kept = kept.unwrap_or_default();
                let error = Error::system(error.message)
                    .at("this game was not saved")
                    .and(format_args!("No level has changed, and earlier games are kept.{kept}"));
                bus.notice(Notice::Failed(error.message.clone()));
                // Guests can play where there is no usable database at all.
                if has_profile || self.store.as_ref().is_some_and(|store| store.on_disk) {
                    self.failure.get_or_insert(error);
                }
            }
        }
        (self.slot, self.behind) = (None, false);
    }
}

impl Listener for SaveListener {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        if let Event::Started(_) = event {
            self.save(bus);
        }
        self.game.follow(event);
        self.awaits_turn = matches!(event, Event::Moved { .. } | Event::Undone { .. });
        match event {
            Event::Started(table) => self.begin(table, bus),
            Event::Moved { .. } | Event::HandedOver(_) => self.touched = true,
            // At one keyboard, nobody can tell whom an undo helped.
            Event::Undone { .. } => self.assisted.fill(true),
            Event::Turn(_) => self.behind = true,
            Event::Seated { .. } => self.save_lobby(bus),
            // A game that was over before anyone moved counts for nobody.
            Event::Ended { conclusion, .. } if self.touched || conclusion.loser().is_some() => {
                self.finish(conclusion, bus)
            }
            _ => {}
        }
    }

    fn notice(&mut self, notice: &Notice, _: &Publisher) {
        if let Notice::Hint { turn: id, .. } | Notice::Analysis { turn: id, found: Ok(_) } = notice
            && let Some(turn) = self.game.turn.as_ref().filter(|turn| turn.id == *id)
        {
            self.behind |= !std::mem::replace(&mut self.assisted[turn.seat], true);
        }
    }

    fn settle(&mut self, bus: &Publisher) {
        if !self.awaits_turn {
            self.save(bus);
        }
    }

    fn tick(&mut self, now: Instant, _: &Publisher) {
        self.behind |= self.is_clock_running() && now - self.saved_at > CLOCK_INTERVAL;
    }

    fn drain(&mut self, bus: &Publisher) {
        self.behind |= self.is_clock_running();
        self.save(bus);
        if self.slot.is_some() {
            let text = format!("The game is saved: `{}` continues it.", self.resume_command());
            bus.notice(Notice::Info(text));
        }
        self.failure.take().into_iter().for_each(|error| bus.command(Command::Abort(error)));
    }
}

fn progress(Change { profile: before, now, .. }: &Change, ladder: Ladder) -> String {
    let verb = match now.level.cmp(&before.standing.level) {
        Ordering::Greater => "rises to",
        Ordering::Equal => "is at",
        Ordering::Less => "falls to",
    };
    let assisted = now.points > before.standing.points && now.streak == before.standing.streak;
    let note = if assisted { " After an undo or a hint, a win gives only its point." } else { "" };
    let is_notable = now.streak > before.standing.streak
        && (now.streak == FIRST_NOTABLE_STREAK || ladder.has_step_at(now.streak));
    let cheer = if is_notable { format!("{} wins in a row! ", now.streak) } else { String::new() };
    format!("{cheer}{} {verb} {}{note}", before.nickname, now.describe(ladder))
}

fn rating(Change { profile, rating, .. }: &Change) -> Option<String> {
    let [was, now] = rating.as_ref()?.map(|it| it.rating.round() as i64);
    Some(format!("{}'s rating is {now} ({:+}).", profile.nickname, now - was))
}
