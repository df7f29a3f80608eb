//! Answers [`Notice::AnalysisWanted`], with more proved each time.

use std::sync::Arc;
use std::time::Duration;

use noughts_core::review::Outlook;
use noughts_core::{Event, Listener, Notice, Publisher, Tracker, TurnId, Variant};
use noughts_sdk::{Analysis, Plugin, Position, Proof, Result, Verdict};
use noughts_solver::Solver;

use super::lengths::best_line;
use super::{Analyst, Deadline, Lengths};

/// The first round shows something at once, and after the last the machine is left idle.
const ROUNDS_IN_MILLISECONDS: [u64; 5] = [100, 400, 1500, 4000, 9000];
/// Among more moves than this, the solver's estimates differ mostly by chance.
const FEW_MOVES: usize = 32;

/// A background listener.
pub struct AnalysisAdapter {
    solver: Plugin,
    /// Its few guesses take the place of the solver's many.
    guesser: Plugin,
    variant: Arc<Variant>,
    game: Tracker,
}

impl AnalysisAdapter {
    pub fn new(solver: Plugin, guesser: Plugin, variant: Arc<Variant>) -> Self {
        Self { solver, guesser, variant, game: Tracker::default() }
    }

    fn analyse(&self, turn: TurnId, bus: &Publisher) -> Result<()> {
        let (game, is_outdated) = (&self.variant.game, &|| bus.is_outdated());
        let (mut analyst, mut timer) = (Analyst::new(&self.solver, game)?, Solver::new(game)?);
        let mut position = self.variant.committed(&self.game.history())?;
        let moves = position.moves()?;
        let mut guesser =
            (moves.len() > FEW_MOVES).then(|| Analyst::new(&self.guesser, game)).transpose()?;
        for time in ROUNDS_IN_MILLISECONDS.map(Duration::from_millis) {
            let time = if guesser.is_some() { time / 2 } else { time };
            let mut analysis = analyst.analyse(&position, &moves, time, is_outdated)?;
            let is_whole = analysis.moves.iter().all(|verdict| verdict.proof.is_some());
            if let Some(guesser) = guesser.as_mut().filter(|_| !is_whole) {
                let guesses = guesser.analyse(&position, &moves, time, is_outdated)?;
                let all = analysis.moves.iter_mut().chain([&mut analysis.position]);
                let pairs = all.zip(guesses.moves.iter().chain([&guesses.position]));
                pairs.filter(|(own, _)| own.proof.is_none()).for_each(|(own, guess)| *own = *guess);
            }
            if is_outdated() {
                break;
            }
            bus.notice(Notice::Analysis { turn, found: Ok(analysis.clone()) });
            let deadline = Deadline::after(time / 2, is_outdated);
            let outlook = self.outlook(&mut timer, &mut position, analysis, &deadline)?;
            bus.notice(Notice::Outlook { turn, outlook });
            if is_whole && !deadline.has_passed() {
                break;
            }
        }
        Ok(())
    }

    fn outlook(
        &self,
        solver: &mut Solver,
        position: &mut Position,
        mut analysis: Analysis,
        deadline: &Deadline,
    ) -> Result<Outlook> {
        let search = deadline.search(1);
        let whole = analysis
            .position
            .proof
            .map(|proof| solver.length(position, proof, &search))
            .transpose()?
            .flatten();
        let mut outlook = Outlook { length: whole.map(|it| it.moves), ..Outlook::default() };
        if let Verdict { mv: Some(mv), proof: Some(proof), .. } = analysis.position {
            let first = (whole.map_or(mv, |it| it.best), proof);
            outlook.line = best_line(
                solver,
                (position, &self.variant.notation),
                first,
                whole.is_some(),
                &search,
            )?;
        }
        // Many losses are not shown, so they need no lengths.
        if analysis.moves.len() > FEW_MOVES {
            analysis
                .moves
                .iter_mut()
                .for_each(|it| it.proof = it.proof.filter(|&proof| proof == Proof::Win));
        }
        outlook.lengths = Lengths::of(solver, position, &mut analysis, &search, &|| 0)?.moves;
        Ok(outlook)
    }
}

impl Listener for AnalysisAdapter {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.game.follow(event);
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        if let Notice::AnalysisWanted(turn) = *notice
            && self.game.is_now(turn)
            && !bus.is_outdated()
            && let Err(fault) = self.analyse(turn, bus)
        {
            bus.notice(Notice::Analysis { turn, found: Err(fault.into()) });
        }
    }
}
