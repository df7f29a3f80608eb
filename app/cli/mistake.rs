//! How `audit` and `replay` describe the move that lost a game, or missed a win.

use std::sync::{Arc, OnceLock};

use noughts_core::{Conclusion, Played, Result, SEARCH_STACK, Table, Variant};
use noughts_lab::analysis::{Analyst, Mistake};
use noughts_sdk::{Move, Plugin, Position, Proof};
use noughts_ui::tui::Remark;
use serde_json::{Value, json};

/// `position` is any of the game, since a move's name does not depend on it.
pub fn json(
    mistake: &Mistake,
    played: &[Played],
    variant: &Variant,
    position: &Position,
) -> Result<Value> {
    let Mistake::Move { ply, better } = *mistake else { return Ok(Value::Null) };
    let better = better.map(|(mv, _)| variant.notation.move_name(position, mv)).transpose()?;
    Ok(json!({"number": ply + 1, "move": played[ply].name, "better": better}))
}

/// The end of a sentence that has named the move.
pub fn instead(
    better: Option<(Move, Proof)>,
    variant: &Variant,
    position: &Position,
) -> Result<String> {
    let Some((mv, proof)) = better else {
        return Ok(", and had no defence after that; whether it had one before is unknown".into());
    };
    let gain = if proof == Proof::Win { "wins" } else { "holds the draw" };
    Ok(format!("; {} {gain}", variant.notation.move_name(position, mv)?))
}

/// A recorded game, and the search for its mistake.
pub struct Review {
    pub solver: Option<Plugin>,
    pub variant: Arc<Variant>,
    /// Its opening is the whole game.
    pub table: Table,
    pub conclusion: Conclusion,
}

impl Review {
    pub fn mistake(&self) -> Result<Mistake> {
        let game = &self.variant.game;
        let analyst = self.solver.as_ref().and_then(|solver| Analyst::new(solver, game).ok());
        let Some(mut analyst) = analyst else { return Ok(Mistake::Unknown) };
        let moves: Vec<_> = self.table.opening.iter().map(|played| played.mv).collect();
        Ok(analyst.mistake(&self.variant, &moves, 0, &self.conclusion)?)
    }

    pub fn remark(&self) -> Result<Option<Remark>> {
        let (ply, better) = match self.mistake()? {
            Mistake::Move { ply, better } => (ply, better),
            Mistake::Unknown => return Ok(None),
            Mistake::Nobody => {
                let text = "No move is to blame: perfect play has the same result.".to_owned();
                return Ok(Some(Remark { number: None, text }));
            }
        };
        let (variant, opening, number) = (&self.variant, &self.table.opening, ply + 1);
        let (who, name) = (self.table.title(opening[ply].seat), &opening[ply].name);
        let text = if better.is_some() {
            let what =
                if self.conclusion.winners.is_empty() { "missed a win" } else { "lost the game" };
            let instead = instead(better, variant, &Position::start(&variant.game)?)?;
            format!("{who} {what} at move {number}, with {name}{instead}.")
        } else {
            format!(
                "{who} had no defence after move {number} ({name}); before it, nothing is proved."
            )
        };
        Ok(Some(Remark { number: Some(number), text }))
    }

    /// The screen opens at once, and shows the remark when it comes.
    pub fn in_background(self: Arc<Self>) -> Arc<OnceLock<Remark>> {
        let remark = Arc::<OnceLock<_>>::default();
        let slot = Arc::clone(&remark);
        let work = move || {
            let failed = |error| Some(Remark { number: None, text: format!("No review: {error}") });
            self.remark().unwrap_or_else(failed).map(|remark| slot.set(remark).is_ok())
        };
        // Without the thread, the game is shown with no remark.
        let _ = std::thread::Builder::new().stack_size(SEARCH_STACK).spawn(work);
        remark
    }
}
