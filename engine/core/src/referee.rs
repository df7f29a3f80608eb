//! The match: the only thing that changes the game.

use std::sync::Arc;

use noughts_sdk::{Move, Position, Seat};

use crate::{
    Answer, Command, Conclusion, Error, ErrorKind, Event, Frame, Played, Player, PlayerId, Result,
    Table, Turn, TurnId, Variant, seeds,
};

pub struct MatchSetup {
    pub variant: Arc<Variant>,
    /// In the first game's order of seats.
    pub players: Vec<Player>,
    pub seats_fixed: bool,
    pub seed: u64,
    /// Legal moves that every game starts from.
    pub opening: Vec<Move>,
    /// Legal moves that the first game starts from instead.
    pub resumed: Option<Vec<Move>>,
    /// A person is there to mend a script, so its failure pauses the game.
    pub pauses: bool,
}

enum Phase {
    Waiting { seat: Seat },
    Paused { seat: Seat, detail: String },
    Over,
    Stopped,
}

/// A state machine: [`Match::init`] once, then [`Match::tick`] for each command. Neither blocks.
pub struct Match {
    setup: MatchSetup,
    phase: Phase,
    position: Position,
    played: Vec<Played>,
    games_started: u64,
    turn: TurnId,
    /// Open from the start of a turn until its end, so that the log has its time.
    turn_span: Option<tracing::Span>,
    events: Vec<Event>,
}

impl Match {
    pub fn new(setup: MatchSetup) -> Result<Self> {
        let position = Position::start(&setup.variant.game)?;
        Ok(Self {
            setup,
            phase: Phase::Over,
            position,
            played: Vec::new(),
            games_started: 0,
            turn: 0,
            turn_span: None,
            events: Vec::new(),
        })
    }

    pub fn init(&mut self) -> Vec<Event> {
        self.step(Self::start_game)
    }

    pub fn tick(&mut self, command: Command) -> Vec<Event> {
        self.step(|game| game.obey(command))
    }

    fn step(&mut self, change: impl FnOnce(&mut Self) -> Result<()>) -> Vec<Event> {
        if let Err(error) = change(self) {
            self.stop(Some(error));
        }
        std::mem::take(&mut self.events)
    }

    fn obey(&mut self, command: Command) -> Result<()> {
        match (command, &self.phase) {
            (_, Phase::Stopped) => {}
            (Command::Quit, _) => self.stop(None),
            (Command::Abort(error), _) => return Err(error),
            (Command::Unreadable(reason), _) => self.reject(reason),
            (Command::Restart { first }, _) => self.restart(first)?,
            (Command::Answer { turn, reply }, &Phase::Waiting { seat }) if turn == self.turn => {
                self.take_reply(seat, reply)?
            }
            (Command::Answer { .. }, _) => tracing::debug!("dropped an answer to an earlier turn"),
            (_, Phase::Over) => self.reject("the game is over"),
            (Command::Move(name), &Phase::Waiting { seat }) if self.is_human(seat) => {
                match self.setup.variant.notation.parse(&self.position, &name) {
                    Ok(mv) => self.play(mv, None)?,
                    Err(Error { kind: ErrorKind::BadInput, message }) => self.reject(message),
                    Err(error) => return Err(error),
                }
            }
            (Command::Move(_), _) => self.reject("it is not your turn"),
            (Command::Undo, _) => self.undo()?,
            (Command::Resign, &(Phase::Waiting { seat } | Phase::Paused { seat, .. })) => {
                self.resign(seat)?
            }
            (Command::Retry, Phase::Paused { .. }) => self.announce()?,
            (Command::Forfeit, Phase::Paused { seat, detail }) => {
                self.end(Conclusion::forfeit(self.seats(), *seat, detail.clone()))?
            }
            (Command::Retry | Command::Forfeit, _) => self.reject("the game is not paused"),
        }
        Ok(())
    }

    fn restart(&mut self, first: Option<PlayerId>) -> Result<()> {
        if !self.setup.seats_fixed {
            let players = &mut self.setup.players;
            let seat = first.and_then(|id| players.iter().position(|player| player.id == id));
            players.rotate_left(seat.unwrap_or(1));
        }
        self.start_game()
    }

    fn start_game(&mut self) -> Result<()> {
        let moves = self.setup.resumed.take().unwrap_or_else(|| self.setup.opening.clone());
        self.replay(&moves)?;
        if self.position.outcome().is_some() {
            // There would be nothing to play in the next game either.
            self.setup.opening.clear();
        }
        let MatchSetup { variant, players, seats_fixed, seed, .. } = &self.setup;
        self.events.push(Event::Started(Arc::new(Table {
            variant: Arc::clone(variant),
            players: crate::table::with_distinct_symbols(players, variant.game.marks()),
            opening: self.played.clone(),
            seed: seeds::for_game(*seed, self.games_started),
            seats_fixed: *seats_fixed,
        })));
        self.games_started += 1;
        self.announce()
    }

    fn replay(&mut self, moves: &[Move]) -> Result<()> {
        let variant = &self.setup.variant;
        self.position = Position::start(&variant.game)?;
        self.played = moves
            .iter()
            .map(|&mv| Played::make(&mut self.position, mv, &variant.notation))
            .collect::<noughts_sdk::Result<_>>()?;
        Ok(())
    }

    /// Starts the next turn, or ends the game.
    fn announce(&mut self) -> Result<()> {
        if let Some(outcome) = self.position.outcome() {
            return self.end(outcome.into());
        }
        let (seat, frame) = (self.position.turn().unwrap_or_default(), Frame::of(&self.position)?);
        self.turn += 1;
        self.phase = Phase::Waiting { seat };
        self.turn_span =
            Some(tracing::info_span!("turn", number = self.played.len() + 1, seat = seat + 1));
        self.events.push(Event::Turn(Arc::new(Turn {
            id: self.turn,
            seat,
            frame,
            history: self.position.history().to_vec(),
        })));
        Ok(())
    }

    fn play(&mut self, mv: Move, answer: Option<Answer>) -> Result<()> {
        let played = Played::make(&mut self.position, mv, &self.setup.variant.notation)?;
        self.played.push(played.clone());
        self.events.push(Event::Moved { played, answer });
        self.announce()
    }

    fn take_reply(&mut self, seat: Seat, reply: Result<Answer>) -> Result<()> {
        let name = &self.setup.players[seat].name;
        let checked = reply.and_then(|answer| {
            crate::check_legal(
                &self.position,
                answer.mv,
                &self.setup.variant.notation,
                &mut Vec::new(),
            )
            .map(|()| answer)
        });
        match checked {
            Ok(answer) => self.play(answer.mv, Some(answer)),
            Err(Error { kind: ErrorKind::Bot, message: detail })
                if self.setup.pauses && self.setup.players[seat].reloads =>
            {
                self.events.push(Event::Paused { seat, detail: detail.clone() });
                self.phase = Phase::Paused { seat, detail };
                Ok(())
            }
            Err(Error { kind: ErrorKind::Bot, message: detail, .. }) => {
                self.end(Conclusion::forfeit(self.seats(), seat, detail))
            }
            Err(failure) => Err(failure.naming_bot(name)),
        }
    }

    fn undo(&mut self) -> Result<()> {
        let Some(kept) = self.played.iter().rposition(|played| self.is_human(played.seat)) else {
            self.reject("there is no move of yours to take back");
            return Ok(());
        };
        let (count, moves) = (self.played.len() - kept, self.position.history()[..kept].to_vec());
        self.replay(&moves)?;
        self.events.push(Event::Undone { count });
        self.announce()
    }

    /// While a bot is to move, the human who moved last is the one at the keyboard.
    fn resign(&mut self, to_move: Seat) -> Result<()> {
        let mut candidates = std::iter::once(to_move)
            .chain(self.played.iter().rev().map(|played| played.seat))
            .chain(0..self.seats());
        match candidates.find(|&seat| self.is_human(seat)) {
            Some(seat) => self.end(Conclusion::resigned(self.seats(), seat))?,
            None => self.reject("only a human can resign"),
        }
        Ok(())
    }

    fn end(&mut self, conclusion: Conclusion) -> Result<()> {
        let frame = Arc::new(Frame::concluded(&self.position, conclusion.clone())?);
        (self.phase, self.turn_span) = (Phase::Over, None);
        self.events.push(Event::Ended { conclusion, frame });
        Ok(())
    }

    fn stop(&mut self, error: Option<Error>) {
        (self.phase, self.turn_span) = (Phase::Stopped, None);
        self.events.push(Event::Stopped { error });
    }

    fn reject(&mut self, reason: impl Into<String>) {
        self.events.push(Event::Rejected { reason: reason.into() });
    }

    fn is_human(&self, seat: Seat) -> bool {
        self.setup.players[seat].is_human
    }

    fn seats(&self) -> usize {
        self.setup.players.len()
    }
}
