//! The one referee. Whatever plays a game asks it about turns, legality, time and forfeits.

use std::time::Instant;

use noughts_sdk::{Move, Position, Seat, Seats};

use crate::{
    Answer, Budget, Clocks, Conclusion, Error, ErrorKind, Notation, Reason, Result, TimeLeft,
    Variant,
};

/// One game, from any position to its end.
pub struct Referee {
    notation: Notation,
    position: Position,
    /// Set if a player gave up or forfeited. Any other end is in the position.
    ended_early: Option<Conclusion>,
    clocks: Option<Clocks>,
    /// Kept, so that judging a move does not allocate.
    legal: Vec<Move>,
}

impl Referee {
    /// After moves that are known to be legal.
    pub fn new(variant: &Variant, opening: &[Move]) -> Result<Self> {
        let (notation, position) = (variant.notation.clone(), variant.committed(opening)?);
        Ok(Self { notation, position, ended_early: None, clocks: None, legal: Vec::new() })
    }

    /// Starts another game from this position, in the memory of the last.
    pub fn restart(&mut self, position: &Position) {
        self.position.clone_from(position);
        (self.ended_early, self.clocks) = (None, None);
    }

    /// From now on, moves cost time.
    pub fn set_clocks(&mut self, clocks: Option<Clocks>) {
        self.clocks = clocks;
    }

    /// If the game has them.
    pub fn clocks(&self) -> Option<&Clocks> {
        self.clocks.as_ref()
    }

    /// What the bot to move is told of the clocks.
    #[inline]
    pub fn time_left(&self) -> Option<TimeLeft> {
        let clocks = self.clocks.as_ref()?;
        Some(TimeLeft::new(clocks.left.clone(), clocks.control.increment, &self.position))
    }

    /// Takes time from the seat to move, which loses if it has no more.
    pub fn charge(&mut self, seconds: f64) {
        if let (Some(seat), Some(clocks)) = (self.turn(), &mut self.clocks)
            && !clocks.charge(seat, seconds)
        {
            self.defeat(seat, Reason::Time { seat });
        }
    }

    /// For a bot that failed after this long. If its clock ran out first, that is why it loses.
    pub fn has_timed_out(&mut self, error: &Error, seconds: f64) -> bool {
        if error.kind == ErrorKind::Bot
            && self.time_left().is_some_and(|time| seconds >= time.limit)
        {
            self.charge(seconds);
        }
        self.turn().is_none()
    }

    /// Its moves cannot be undone.
    pub fn position(&self) -> &Position {
        &self.position
    }

    /// The seat to move, or `None` at the end.
    #[inline]
    pub fn turn(&self) -> Option<Seat> {
        self.position.turn().filter(|_| self.ended_early.is_none())
    }

    /// `None` until the end.
    pub fn conclusion(&self) -> Option<Conclusion> {
        self.ended_early.clone().or_else(|| self.position.outcome().map(Conclusion::from))
    }

    /// Asks `choose` for each move, until the game ends or it gives none. A bot's error is its
    /// forfeit. Any other is passed on, and the game has no result.
    pub fn run(
        &mut self,
        mut choose: impl FnMut(Seat, &Position) -> Result<Option<Answer>>,
    ) -> Result<Option<Conclusion>> {
        self.run_timed(|seat, position, _| choose(seat, position))
    }

    /// As [`Referee::run`], and `choose` is also told of the clocks.
    #[inline]
    pub fn run_timed(
        &mut self,
        mut choose: impl FnMut(Seat, &Position, Option<TimeLeft>) -> Result<Option<Answer>>,
    ) -> Result<Option<Conclusion>> {
        while let Some(seat) = self.turn() {
            let began = self.clocks.as_ref().map(|_| Instant::now());
            let Some(reply) = choose(seat, &self.position, self.time_left()).transpose() else {
                break;
            };
            if let Err(error) = reply.and_then(|answer| self.accept(&answer))
                && !began
                    .is_some_and(|began| self.has_timed_out(&error, began.elapsed().as_secs_f64()))
            {
                self.blame(seat, error)?;
            }
        }
        Ok(self.conclusion())
    }

    /// Makes the move of the bot whose turn it is, unless [`judge`] finds fault with it. If its
    /// clock has run out, the game ends instead.
    #[inline]
    pub fn accept(&mut self, answer: &Answer) -> Result<()> {
        if let Some(time) = self.time_left() {
            self.charge(time.cost(answer.time.as_secs_f64()));
            if self.turn().is_none() {
                return Ok(());
            }
        }
        judge(answer, &self.position, &self.notation, &mut self.legal)?;
        self.play(answer.mv)
    }

    /// Makes a person's move. One that is not legal is bad input, and no forfeit.
    pub fn accept_named(&mut self, name: &str) -> Result<Move> {
        let mv = self.notation.parse(&self.position, name)?;
        self.play(mv).map(|()| mv)
    }

    /// If the error is a bot's fault, that seat forfeits. If not, the error is given back.
    pub fn blame(&mut self, seat: Seat, error: Error) -> Result<()> {
        if error.kind != ErrorKind::Bot {
            return Err(error);
        }
        self.defeat(seat, Reason::Forfeit { seat, detail: error.message });
        Ok(())
    }

    /// Ends the game. All other seats win.
    pub fn resign(&mut self, seat: Seat) {
        self.defeat(seat, Reason::Resigned { seat });
    }

    /// Ends the game, for a player who has left. All other seats win.
    pub fn abandon(&mut self, seat: Seat) {
        self.defeat(seat, Reason::Abandoned { seat });
    }

    /// Ends the game.
    pub fn agree_to_draw(&mut self) {
        self.ended_early = Some(Conclusion::new(Seats::NOBODY, Reason::Agreed));
    }

    fn defeat(&mut self, seat: Seat, reason: Reason) {
        let winners = Seats::all(self.position.game().seats()).without(seat);
        self.ended_early = Some(Conclusion { winners, reason });
    }

    #[inline]
    fn play(&mut self, mv: Move) -> Result<()> {
        let seat = self.position.turn().unwrap_or_default();
        self.position.play(mv)?;
        self.position.commit();
        self.clocks.iter_mut().for_each(|clocks| clocks.finish_move(seat));
        Ok(())
    }
}

/// The referee's verdict on one answer: a late or illegal move is the bot's fault. `scratch`
/// saves a caller that judges many an allocation.
#[inline]
pub fn judge(
    answer: &Answer,
    position: &Position,
    notation: &Notation,
    scratch: &mut Vec<Move>,
) -> Result<()> {
    if let Some(limit) = answer.limit.filter(|&limit| answer.time > limit + Budget::GRACE) {
        return Err(Budget::exceeded(limit.as_secs_f64()));
    }
    scratch.clear();
    position.append_moves(scratch)?;
    if scratch.contains(&answer.mv) { Ok(()) } else { refuse(answer, position, notation) }
}

#[cold]
fn refuse(answer: &Answer, position: &Position, notation: &Notation) -> Result<()> {
    Err(Error::bot(match position.describe(answer.mv) {
        Ok(parts) => {
            let why = notation.why_illegal(position, &parts)?;
            format!("it played the illegal move {}: {why}", notation.name(&parts))
        }
        Err(_) => format!("it played move number {}, which is no move of this game", answer.mv),
    }))
}
