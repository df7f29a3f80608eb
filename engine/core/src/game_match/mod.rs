//! The match: game after game between the same players. It checks who may send each command,
//! passes it to the referee, and reports what happened as events.

mod offers;
mod presence;

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use noughts_sdk::{Move, Seat};
pub use offers::{Offer, OfferKind};

use crate::{
    Answer, Clocks, Command, Driver, Error, ErrorKind, Event, Frame, Played, Player, PlayerId,
    Purpose, Referee, Result, Sender, Table, TimeControl, Turn, TurnId, Variant, seeds,
};

const NOTHING_TO_UNDO: &str = "there is no move of yours to take back";

/// How a match is played, beyond its variant and its players.
#[derive(Default)]
pub struct MatchSetup {
    /// The seats do not rotate between games.
    pub seats_fixed: bool,
    /// Fixes the seed of every game.
    pub seed: u64,
    /// Legal moves that every game starts from.
    pub opening: Vec<Move>,
    /// Legal moves that the first game starts from instead.
    pub resumed: Option<Vec<Move>>,
    /// The seats of the first game that have been handed over already.
    pub handed_over: Vec<Seat>,
    /// The players whose failure pauses the game, because a person can fix and reload them.
    pub pauses_for: Vec<PlayerId>,
    /// The name of the bot that takes a seat which is handed over.
    pub substitute: Option<String>,
    /// If the games have clocks.
    pub clock: Option<TimeControl>,
    /// Those of the game that is resumed.
    pub resumed_clocks: Option<Clocks>,
    /// Gives the time, in place of the system's steady clock.
    pub time_source: Option<fn() -> Duration>,
    /// As [`Table::is_hosted`].
    pub is_hosted: bool,
    /// How long a player must be away before the others may claim the game.
    pub claim_after: Duration,
    /// A game or a puzzle.
    pub purpose: Purpose,
}

/// The only thing on the bus that changes the game.
pub struct Match {
    variant: Arc<Variant>,
    setup: MatchSetup,
    /// By seat, as each game begins.
    players: Vec<Player>,
    table: Arc<Table>,
    referee: Referee,
    played: Vec<Played>,
    /// What each undo since the last move took back.
    undone: Vec<Vec<Played>>,
    /// The error of the bot to move, while a person may fix it.
    paused: Option<Error>,
    stopped: bool,
    games_started: u64,
    turn: TurnId,
    /// Open from the start of a turn until its end, so that the log has its time.
    turn_span: Option<tracing::Span>,
    events: Vec<Event>,
    offer: Option<Offer>,
    created: Instant,
    /// Since when the mover has not been charged. It starts once everyone has heard of the turn.
    running_since: Option<Duration>,
    absent_since: BTreeMap<PlayerId, Duration>,
}

impl Driver for Match {
    fn init(&mut self) -> Vec<Event> {
        if self.setup.is_hosted {
            self.tell_presence();
        }
        let started = if self.is_anyone_expected() { Ok(()) } else { self.start_game() };
        self.report(started)
    }

    fn tick(&mut self, sender: Sender, command: Command) -> Vec<Event> {
        let done = self.run_clock().and_then(|()| match command {
            _ if self.stopped => Ok(()),
            Command::Abort(error) if sender == Sender::Host => Err(error),
            Command::Answer { turn, .. } if turn != self.turn || self.mover().is_none() => Ok(()),
            Command::Answer { reply, .. } if self.is_bot_to_move(sender) => self.take_reply(reply),
            command => self.obey(sender, command).or_else(|error| {
                if error.kind != ErrorKind::BadInput {
                    return Err(error);
                }
                self.events.push(Event::Rejected { sender, reason: error.message });
                Ok(())
            }),
        });
        self.report(done)
    }

    fn poll(&mut self) -> Vec<Event> {
        if !self.absent_since.is_empty() {
            self.note_long_absences();
        }
        if self.setup.clock.is_some() && self.running_since.is_none() && self.games_started > 0 {
            self.running_since = Some(self.now());
        }
        let done = self.run_clock();
        self.report(done)
    }
}

fn refuse<T>(reason: &str) -> Result<T> {
    Err(Error::bad_input(reason))
}

impl Match {
    /// `players` are in the first game's order of seats.
    pub fn new(variant: Arc<Variant>, players: Vec<Player>, setup: MatchSetup) -> Result<Self> {
        let (seats, name) = (variant.game.seats(), &variant.recipe.name);
        if players.len() != seats {
            return refuse(&format!("{name} needs {seats} players, and has {}", players.len()));
        }
        Ok(Self {
            referee: Referee::new(&variant, &[])?,
            table: Arc::new(Table::anonymous(&variant, Vec::new())),
            variant,
            setup,
            players,
            played: Vec::new(),
            undone: Vec::new(),
            paused: None,
            stopped: false,
            games_started: 0,
            turn: 0,
            turn_span: None,
            events: Vec::new(),
            offer: None,
            created: Instant::now(),
            running_since: None,
            absent_since: BTreeMap::new(),
        })
    }

    fn now(&self) -> Duration {
        self.setup.time_source.map_or_else(|| self.created.elapsed(), |now| now())
    }

    /// Charges a human who is to move. A bot is charged when it answers, for its own time alone.
    fn run_clock(&mut self) -> Result<()> {
        let is_human = self.mover().is_some_and(|seat| self.table.players[seat].is_human);
        let Some(since) = self.running_since.filter(|_| is_human && !self.stopped) else {
            return Ok(());
        };
        let now = *self.running_since.insert(self.now());
        self.referee.charge((now - since).as_secs_f64());
        if self.referee.turn().is_none() { self.announce() } else { Ok(()) }
    }

    fn report(&mut self, done: Result<()>) -> Vec<Event> {
        if let Err(error) = done {
            self.stop(Some(error));
        }
        std::mem::take(&mut self.events)
    }

    /// Bad input is a refusal, which changes nothing.
    fn obey(&mut self, sender: Sender, command: Command) -> Result<()> {
        use Command::*;
        match (command, sender) {
            (Unreadable(reason), _) => refuse(&reason),
            (_, Sender::Spectator(_)) => refuse("you are watching this game, not playing it"),
            (Answer { .. }, _) => refuse("only the bot to move can answer a turn"),
            (Quit, Sender::Host) => {
                self.stop(None);
                Ok(())
            }
            (Arrive { player, name }, Sender::Host) => self.arrive(player, &name),
            (Leave(player), Sender::Host) => {
                self.leave(player);
                Ok(())
            }
            _ if self.games_started == 0 => refuse("the game has not begun: a seat is still free"),
            (Restart { .. }, _) if self.setup.is_hosted => self.propose(sender, OfferKind::Restart),
            (Restart { first }, Sender::Host) => self.restart(first),
            (Undo, Sender::Host) if self.setup.purpose == Purpose::Puzzle => self.start_game(),
            (Redo, Sender::Host) if !self.setup.is_hosted => self.redo(),
            (Redo, _) => refuse("a hosted game has no redo"),
            (GoTo(_), _) => refuse("only a review can do that"),
            (Decline, _) => self.decline(sender),
            (
                Move(_) | MoveAt { .. } | Resign | HandOver | Undo | Retry | Forfeit | Draw | Claim,
                _,
            ) if self.referee.turn().is_none() => refuse("the game is over"),
            (MoveAt { turn, .. }, _)
                if turn != self.turn
                    && self.mover().is_some_and(|seat| self.speaks_for(sender, seat)) =>
            {
                refuse("that move was for an earlier turn")
            }
            (Draw, _) => self.propose(sender, OfferKind::Draw),
            (Claim, _) => self.claim(sender),
            (Undo, _) if self.setup.is_hosted => self.propose(sender, OfferKind::Undo),
            (Move(name) | MoveAt { name, .. }, _) => {
                let seat = self.mover().filter(|&seat| self.speaks_for(sender, seat));
                let Some(seat) = seat else { return refuse("it is not your turn") };
                let mv = self.referee.accept_named(&name)?;
                self.moved(seat, mv, None)
            }
            (Resign, _) => {
                self.referee.resign(self.seat_of(sender)?);
                self.announce()
            }
            (HandOver, _) => self.hand_over(self.seat_of(sender)?),
            (Undo, Sender::Host) => self.undo(|_, player| player.is_human),
            (choice @ (Retry | Forfeit), Sender::Host) => {
                let Some(error) = self.paused.take() else {
                    return refuse("the game is not paused");
                };
                if let (Forfeit, Some(seat)) = (choice, self.referee.turn()) {
                    self.referee.blame(seat, error)?;
                }
                self.announce()
            }
            (_, Sender::Player(_)) | (Abort(_), _) => refuse("only the host can do that"),
        }
    }

    /// The seat whose move is awaited.
    fn mover(&self) -> Option<Seat> {
        self.referee.turn().filter(|_| self.paused.is_none())
    }

    fn is_bot_to_move(&self, sender: Sender) -> bool {
        let player = self.mover().map(|seat| &self.table.players[seat]);
        player.is_some_and(|player| !player.is_human && sender == Sender::Player(player.id))
    }

    /// Whether a human sits there, whom the sender is or acts for.
    fn speaks_for(&self, sender: Sender, seat: Seat) -> bool {
        let player = &self.table.players[seat];
        player.is_human && sender == Sender::Player(player.id)
            || player.is_local_human() && sender == Sender::Host
    }

    /// For the host while a bot is to move, it is the human who moved last.
    fn seat_of(&self, sender: Sender) -> Result<Seat> {
        let earlier = self.played.iter().rev().map(|played| played.seat);
        let mut seats = self.referee.turn().into_iter().chain(earlier).chain(0..self.players.len());
        let seat = seats.find(|&seat| self.speaks_for(sender, seat));
        seat.map_or_else(|| refuse("only a human can resign"), Ok)
    }

    fn restart(&mut self, first: Option<PlayerId>) -> Result<()> {
        if !self.setup.seats_fixed {
            let seat = first.and_then(|id| self.players.iter().position(|player| player.id == id));
            self.players.rotate_left(seat.unwrap_or(1));
        }
        self.start_game()
    }

    fn start_game(&mut self) -> Result<()> {
        let moves = self.setup.resumed.take().unwrap_or_else(|| self.setup.opening.clone());
        self.played = self.variant.played(&moves)?;
        self.referee = Referee::new(&self.variant, &moves)?;
        let clocks = self.setup.resumed_clocks.take().filter(|clocks| {
            (clocks.left.len(), clocks.after_moves.len()) == (self.players.len(), moves.len())
        });
        let times = clocks.iter().flat_map(|clocks| &clocks.after_moves);
        self.played.iter_mut().zip(times).for_each(|(played, &time)| played.clock = time);
        self.referee.set_clocks(clocks.or_else(|| self.clocks_after_last_move()));
        (self.offer, self.undone) = (None, Vec::new());
        if self.referee.turn().is_none() {
            // There would be nothing to play in the next game either.
            self.setup.opening.clear();
        }
        let mut table = Table {
            players: crate::table::with_distinct_symbols(&self.players, self.variant.game.marks()),
            seed: seeds::for_game(self.setup.seed, self.games_started),
            seats_fixed: self.setup.seats_fixed,
            substitute: self.setup.substitute.clone(),
            clock: self.setup.clock,
            is_hosted: self.setup.is_hosted,
            purpose: self.setup.purpose,
            ..Table::anonymous(&self.variant, self.played.clone())
        };
        self.setup.handed_over.drain(..).for_each(|seat| table.hand_over(seat));
        self.table = Arc::new(table);
        self.events.push(Event::Started(Arc::clone(&self.table)));
        self.games_started += 1;
        self.announce()
    }

    fn clocks_after_last_move(&self) -> Option<Clocks> {
        let moves = self.played.iter().map(|played| (played.seat, played.clock));
        Some(Clocks::after(self.setup.clock?, self.players.len(), moves))
    }

    /// Starts the next turn, or ends the game.
    fn announce(&mut self) -> Result<()> {
        (self.paused, self.turn_span, self.running_since) = (None, None, None);
        let clocks = self.referee.clocks().map(Clocks::readings).unwrap_or_default();
        let position = self.referee.position();
        self.events.push(match self.referee.conclusion() {
            Some(conclusion) => {
                self.offer = None;
                let frame =
                    Arc::new(Frame { clocks, ..Frame::concluded(position, conclusion.clone())? });
                Event::Ended { conclusion, frame }
            }
            None => {
                let (seat, number) = (position.turn().unwrap_or_default(), self.played.len() + 1);
                self.turn += 1;
                self.turn_span = Some(tracing::info_span!("turn", number, seat = seat + 1));
                Event::Turn(Arc::new(Turn {
                    id: self.turn,
                    seat,
                    frame: Frame { clocks, ..Frame::of(position)? },
                }))
            }
        });
        Ok(())
    }

    fn moved(&mut self, seat: Seat, mv: Move, answer: Option<Answer>) -> Result<()> {
        let mut played = Played::new(seat, mv, self.referee.position(), &self.variant.notation)?;
        played.clock = self.referee.clocks().and_then(|clocks| *clocks.after_moves.last()?);
        self.decline_by_moving(seat);
        self.undone.clear();
        self.played.push(played.clone());
        self.events.push(Event::Moved { played, answer });
        self.announce()
    }

    fn take_reply(&mut self, reply: Result<Answer>) -> Result<()> {
        let seat = self.referee.turn().unwrap_or_default();
        let player = &self.table.players[seat];
        let taken = self.running_since.map_or(0.0, |since| (self.now() - since).as_secs_f64());
        match reply.and_then(|answer| self.referee.accept(&answer).map(|()| answer)) {
            Ok(_) if self.referee.position().history().len() == self.played.len() => {
                self.announce()
            }
            Ok(answer) => self.moved(seat, answer.mv, Some(answer)),
            Err(error) if self.referee.has_timed_out(&error, taken) => self.announce(),
            Err(error)
                if error.kind == ErrorKind::Bot && self.setup.pauses_for.contains(&player.id) =>
            {
                self.events.push(Event::Paused { seat, detail: error.message.clone() });
                self.paused = Some(error);
                Ok(())
            }
            Err(error) => {
                self.referee.blame(seat, error).map_err(|error| error.naming_bot(&player.name))?;
                self.announce()
            }
        }
    }

    /// Goes back to before the last move of a player who `asked`.
    fn undo(&mut self, asked: impl Fn(Seat, &Player) -> bool) -> Result<()> {
        let is_theirs = |played: &Played| asked(played.seat, &self.table.players[played.seat]);
        let Some(kept) = self.played.iter().rposition(is_theirs) else {
            return refuse(NOTHING_TO_UNDO);
        };
        self.referee = Referee::new(&self.variant, &self.referee.position().history()[..kept])?;
        self.events.push(Event::Undone { count: self.played.len() - kept });
        self.undone.push(self.played.split_off(kept));
        self.referee.set_clocks(self.clocks_after_last_move());
        self.offer = None;
        self.announce()
    }

    fn redo(&mut self) -> Result<()> {
        let Some(moves) = self.undone.pop().filter(|_| self.referee.turn().is_some()) else {
            return refuse("no move has been taken back since the last one");
        };
        for played in moves {
            self.referee.accept_named(&played.name)?;
            self.decline_by_moving(played.seat);
            self.played.push(played.clone());
            self.referee.set_clocks(self.clocks_after_last_move());
            self.events.push(Event::Moved { played, answer: None });
            self.announce()?;
        }
        Ok(())
    }

    fn hand_over(&mut self, seat: Seat) -> Result<()> {
        if !self.table.can_hand_over() {
            return refuse("a bot can take a seat only if three or more play and a human stays");
        }
        Arc::make_mut(&mut self.table).hand_over(seat);
        self.events.push(Event::HandedOver(Arc::clone(&self.table)));
        self.announce()
    }

    fn stop(&mut self, error: Option<Error>) {
        (self.stopped, self.turn_span) = (true, None);
        self.events.push(Event::Stopped { error });
    }
}
