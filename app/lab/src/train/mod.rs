//! Lets a bot learn, game after game.

mod curve;

pub use curve::{Curve, Stretch};
use noughts_core::{
    Bot, BotFactory, BotObserver, Conclusion, Error, ErrorKind, Reason, Referee, Result, Seating,
    Variant, seeds,
};
use noughts_sdk::{Position, Seat};

#[derive(Clone, Copy)]
pub struct Contestant<'a> {
    pub name: &'a str,
    pub factory: &'a dyn BotFactory,
}

pub struct Training<'a> {
    pub variant: &'a Variant,
    pub learner: Contestant<'a>,
    /// They take turns, each in all the other seats. With none, the learner has every seat.
    pub opponents: &'a [Contestant<'a>],
    pub seed: u64,
    /// How many games it has learnt from before. A game's number decides its seats and its seed,
    /// so a run that is stopped and continued plays the same games as one that is not.
    pub earlier_games: u64,
    /// Gets what the learner prints, and can stop the run.
    pub observer: &'a dyn BotObserver,
}

/// Hides what an opponent prints.
struct Quiet<'a>(&'a dyn BotObserver);

impl BotObserver for Quiet<'_> {
    fn cancelled(&self) -> bool {
        self.0.cancelled()
    }
}

impl Training<'_> {
    /// Plays until the curve is complete. A game that is stopped, or in which the learner fails,
    /// is not counted, and ends the run.
    pub fn run(&self, curve: &mut Curve, mut after_game: impl FnMut(&Curve)) -> Result<()> {
        let mut referee = Referee::new(self.variant, &[])?;
        let start = referee.position().clone();
        while !curve.is_complete() && !self.observer.cancelled() {
            let number = self.earlier_games.wrapping_add(curve.games());
            referee.restart(&start);
            match self.play(&mut referee, number) {
                Ok(Some((seat, conclusion))) => curve.add(seat, conclusion),
                Err(error) if !self.observer.cancelled() => return Err(error),
                _ => break,
            }
            after_game(curve);
        }
        Ok(())
    }

    /// Gives the learner's seat and the result, unless the game was stopped.
    fn play(&self, referee: &mut Referee, number: u64) -> Result<Option<(Seat, Conclusion)>> {
        let (seats, quiet) = (self.variant.game.seats(), Quiet(self.observer));
        let (round, own_seat) = (number / seats as u64, (number % seats as u64) as Seat);
        let opponent = self.opponents.get((round % self.opponents.len().max(1) as u64) as usize);
        let opponent_at = |seat: Seat| opponent.filter(|_| seat != own_seat);
        let player = |seat| opponent_at(seat).unwrap_or(&self.learner);
        let observer = |seat| opponent_at(seat).map_or(self.observer, |_| &quiet);
        let learners = || (0..seats).filter(|&seat| opponent_at(seat).is_none());
        let explain = |error: Error, seat: Seat, position: &Position| {
            self.explain(error, player(seat).name, number, seat, position)
        };

        let names: Vec<_> = (0..seats).map(|seat| player(seat).name.to_owned()).collect();
        let (names, seed) = (&names, seeds::for_game(self.seed, number));
        let begin = |seat| {
            let seating = Seating { seat, names, seed, observer: observer(seat) };
            let bot = player(seat).factory.begin(&seating);
            bot.map_err(|error| error.before_play(player(seat).name))
        };
        let mut bots = (0..seats).map(begin).collect::<Result<Vec<Box<dyn Bot>>>>()?;
        let ended = referee.run(|seat, position| {
            let answer = bots[seat].choose(position, observer(seat));
            // A bot that was told to stop moved in haste.
            let answer = answer.map(|answer| (!self.observer.cancelled()).then_some(answer));
            answer.map_err(|error| match error.kind {
                ErrorKind::Bot => error,
                _ => error.naming_bot(player(seat).name),
            })
        })?;
        let (Some(conclusion), end) = (ended, referee.position()) else { return Ok(None) };
        if let Reason::Forfeit { seat, ref detail } = conclusion.reason
            && opponent_at(seat).is_none()
        {
            return Err(explain(Error::bot(detail), seat, end));
        }
        bots.iter_mut().for_each(|bot| bot.end(end, &conclusion));
        for seat in learners() {
            let finished = bots[seat].finish(end, conclusion.winners, &Patient(self.observer));
            finished.map_err(|error| explain(error, seat, end))?;
        }
        Ok(Some((own_seat, conclusion)))
    }

    fn explain(&self, error: Error, name: &str, number: u64, seat: Seat, at: &Position) -> Error {
        if error.kind != ErrorKind::Bot {
            return error;
        }
        let names =
            at.history().iter().map_while(|&mv| self.variant.notation.move_name(at, mv).ok());
        let moves = match names.collect::<Vec<_>>().join(" ") {
            moves if moves.is_empty() => "before any move".to_owned(),
            moves => format!("after the moves \"{moves}\""),
        };
        let (game, seat) = (number.wrapping_sub(self.earlier_games) + 1, seat + 1);
        let place = format!("That was in game {game} of this run, in seat {seat}, {moves}.");
        error.at(format_args!("{name} failed")).and(place)
    }
}

/// Lets `finish` run to its end, since what it has stored will be kept.
struct Patient<'a>(&'a dyn BotObserver);

impl BotObserver for Patient<'_> {
    fn print(&self, text: &str) {
        self.0.print(text);
    }
}
