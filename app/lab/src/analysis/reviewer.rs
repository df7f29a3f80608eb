//! Judges every position of a game: by the solver where it can, and else by a guess.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use noughts_core::review::{Flaw, Judgement, Review};
use noughts_core::{Error, Listener, Notice, Played, Publisher, SEARCH_STACK, Variant};
use noughts_sdk::{Plugin, Position, Proof, Result};
use noughts_solver::Solver;

use super::lengths::best_line;
use super::{Analyst, Deadline};

/// From the end of a game, so that a very long one costs no more time or memory.
const MOVES_JUDGED: usize = 512;
/// The shares of the time for a first look at every position, for guesses, and for lengths and lines.
const FIRST_LOOK_SHARE: f64 = 0.1;
const GUESS_SHARE: f64 = 0.3;
const LINE_SHARE: f64 = 0.1;
/// The most that one position gets of each.
const FIRST_LOOK: Duration = Duration::from_millis(20);
const GUESS: Duration = Duration::from_millis(60);
const LINE: Duration = Duration::from_millis(400);
/// A round gives up after so many positions in a row that it cannot prove. Earlier ones are harder still.
const FAILURES: usize = 2;

/// What a review needs.
pub struct Reviewer {
    pub variant: Arc<Variant>,
    pub moves: Vec<Played>,
    /// A strategy that offers `analyse/1`.
    pub guesser: Plugin,
    pub time: Duration,
    pub threads: usize,
}

struct Work<'a> {
    reviewer: &'a Reviewer,
    review: Review,
    /// The first move that is judged, and the position before each from there on.
    first: usize,
    positions: Vec<Position>,
    solver: Solver,
    tell: &'a dyn Fn(&Review),
}

impl Reviewer {
    /// `tell` gets what is known whenever that grows. With more than two seats, nothing is.
    pub fn run(
        &self,
        tell: &dyn Fn(&Review),
        cancelled: &(dyn Fn() -> bool + Sync),
    ) -> Result<Review> {
        let whole = Deadline::after(self.time, cancelled);
        let unjudged = |played: &Played| Judgement { seat: played.seat, ..Judgement::default() };
        let positions = self.moves.iter().map(unjudged).chain([Judgement::default()]).collect();
        let review = Review { moves: self.moves.clone(), positions, is_done: false };
        tell(&review);
        let Ok(solver) = Solver::new(&self.variant.game) else {
            return Ok(Review { is_done: true, ..review });
        };
        let first = self.moves.len().saturating_sub(MOVES_JUDGED);
        let mut work = Work { reviewer: self, review, first, positions: Vec::new(), solver, tell };
        work.set_up()?;
        let each = |share: f64, most: Duration| {
            most.min(self.time.mul_f64(share / (self.moves.len() - first + 1) as f64))
        };
        work.prove(&whole, each(FIRST_LOOK_SHARE, FIRST_LOOK), usize::MAX)?;
        work.guess(&whole, each(GUESS_SHARE, GUESS))?;
        let proofs = Deadline { at: whole.at - self.time.mul_f64(LINE_SHARE), cancelled };
        let mut time = FIRST_LOOK;
        while !proofs.has_passed() && work.open().next().is_some() {
            work.find_lines(&proofs)?;
            time *= 6;
            work.prove(&proofs, time, FAILURES)?;
        }
        work.find_lines(&whole)?;
        Ok(Review { is_done: true, ..work.review })
    }
}

impl Work<'_> {
    fn set_up(&mut self) -> Result<()> {
        let moves: Vec<_> = self.review.moves.iter().map(|played| played.mv).collect();
        let mut position = self.reviewer.variant.committed(&moves[..self.first])?;
        for &mv in &moves[self.first..] {
            self.positions.push(position.clone());
            position.play(mv)?;
            position.commit();
        }
        let proof = position.outcome().map(|outcome| {
            match (outcome.winners.contains(0), outcome.winners.contains(1)) {
                (true, false) => Proof::Win,
                (false, true) => Proof::Loss,
                _ => Proof::Draw,
            }
        });
        self.review.positions[moves.len()] =
            Judgement { seat: position.turn().unwrap_or(0), proof, ..Judgement::default() };
        self.positions.push(position);
        Ok(())
    }

    /// The positions with no proof, from the last, where proofs are cheap.
    fn open(&self) -> impl Iterator<Item = usize> {
        (self.first..self.review.positions.len())
            .rev()
            .filter(|&ply| self.review.positions[ply].proof.is_none())
    }

    fn prove(&mut self, whole: &Deadline, time: Duration, most_failures: usize) -> Result<()> {
        let mut failures = 0;
        for ply in self.open().collect::<Vec<_>>() {
            let (position, seat) =
                (&self.positions[ply - self.first], self.review.positions[ply].seat);
            let after = self.review.positions.get(ply + 1).and_then(|next| next.proof_for(seat));
            let found = match after {
                Some(Proof::Win) => Some((Proof::Win, self.review.moves[ply].mv)),
                _ if failures >= most_failures || whole.has_passed() => continue,
                _ => {
                    let found = self
                        .solver
                        .prove(position, &whole.within(time).search(self.reviewer.threads))?;
                    found.proof.zip(found.best)
                }
            };
            failures = if found.is_some() { 0 } else { failures + 1 };
            let Some((proof, best)) = found else { continue };
            let judgement = &mut self.review.positions[ply];
            judgement.proof = Some(proof);
            judgement.outlook.line =
                vec![self.reviewer.variant.notation.move_name(position, best)?];
            (self.tell)(&self.review);
        }
        Ok(())
    }

    fn guess(&mut self, whole: &Deadline, time: Duration) -> Result<()> {
        let Reviewer { variant, guesser, .. } = self.reviewer;
        let mut guesser = Analyst::new(guesser, &variant.game)?;
        for ply in self.open().take_while(|_| !whole.has_passed()).collect::<Vec<_>>() {
            let position = &self.positions[ply - self.first];
            let guess = guesser.analyse(position, &[], time, &|| whole.has_passed())?.position;
            let name = guess.mv.map(|mv| variant.notation.move_name(position, mv)).transpose()?;
            self.review.positions[ply].guess =
                guess.estimate.map(|it| it.clamp(-0.99, 0.99)).zip(name);
            (self.tell)(&self.review);
        }
        Ok(())
    }

    /// For each mistake that has none yet: how the game could have gone, and in how many moves.
    fn find_lines(&mut self, whole: &Deadline) -> Result<()> {
        let notation = &self.reviewer.variant.notation;
        for ply in (self.first..self.review.moves.len()).rev() {
            let (position, Judgement { proof, outlook, .. }) =
                (&self.positions[ply - self.first], &self.review.positions[ply]);
            let (Some(Flaw::Mistake), Some(proof), [first], None) =
                (self.review.flaw(ply), *proof, &outlook.line[..], outlook.length)
            else {
                continue;
            };
            let Ok(first) = notation.parse(position, first) else { continue };
            let length = self.solver.length(
                position,
                proof,
                &whole.within(LINE / 2).search(self.reviewer.threads),
            )?;
            let (first, deadline) = (length.map_or(first, |it| it.best), whole.within(LINE / 2));
            let line = best_line(
                &mut self.solver,
                (position, notation),
                (first, proof),
                length.is_some(),
                &deadline.search(1),
            )?;
            let outlook = &mut self.review.positions[ply].outlook;
            (outlook.line, outlook.length) = (line, length.map(|it| it.moves));
            (self.tell)(&self.review);
        }
        Ok(())
    }
}

/// Sends [`Notice::Review`] from a thread of its own, until the bus that it is on stops.
pub struct ReviewAdapter(Arc<AtomicBool>);

impl ReviewAdapter {
    pub fn start(reviewer: Reviewer, bus: Publisher) -> noughts_core::Result<Self> {
        let stop = Arc::new(AtomicBool::new(false));
        let is_stopped = Arc::clone(&stop);
        let work = move || {
            let tell = |review: &Review| bus.notice(Notice::Review(Arc::new(review.clone())));
            match reviewer.run(&tell, &|| is_stopped.load(Relaxed)) {
                Ok(review) => tell(&review),
                Err(fault) => bus.notice(Notice::Failed(format!(
                    "The review has stopped: {}",
                    Error::from(fault)
                ))),
            }
        };
        let thread = std::thread::Builder::new().name("review".into()).stack_size(SEARCH_STACK);
        thread.spawn(work).map_err(|error| Error::no_thread(&error))?;
        Ok(Self(stop))
    }
}

impl Listener for ReviewAdapter {}

impl Drop for ReviewAdapter {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
