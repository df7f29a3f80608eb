//! What `solve` says about one position, as JSON and as text.

use indicatif::HumanCount;
use noughts_core::text::counted;
use noughts_core::{Result, Variant};
use noughts_sdk::{Position, Proof, Verdict};
use serde_json::{Value, json};

use crate::output;

pub struct Answer {
    /// In a finished game, the seat that did not make the last move.
    pub seat: usize,
    pub over: bool,
    pub verdict: Verdict,
    pub best: Option<String>,
    /// Each move's name, and its value for the seat that plays it.
    pub moves: Option<Vec<(String, Verdict)>>,
    pub nodes: u64,
    pub seconds: f64,
}

fn value(verdict: &Verdict) -> &'static str {
    match verdict.proof {
        Some(Proof::Win) => "win",
        Some(Proof::Draw) => "draw",
        Some(Proof::Loss) => "loss",
        None => "unknown",
    }
}

impl Answer {
    /// The answer for a game that is over.
    pub fn of_finished(position: &Position, all: bool) -> Result<Answer> {
        let mut replayed = Position::start(position.game())?;
        let mut seat = 0;
        for &mv in position.history() {
            seat = replayed.turn().map_or(0, |mover| 1 - mover);
            replayed.play(mv)?;
            replayed.commit();
        }
        let winners = position.outcome().map(|outcome| outcome.winners).unwrap_or_default();
        let proof = match (winners.contains(seat), winners.contains(1 - seat)) {
            (true, false) => Proof::Win,
            (false, true) => Proof::Loss,
            _ => Proof::Draw,
        };
        let verdict = Verdict { proof: Some(proof), ..Verdict::default() };
        let moves = all.then(Vec::new);
        Ok(Answer { seat, over: true, verdict, best: None, moves, nodes: 0, seconds: 0.0 })
    }

    pub fn json(&self) -> Value {
        let proved = self.verdict.proof.is_some();
        let mut object = json!({
            "value": value(&self.verdict),
            "move": self.best.as_ref().filter(|_| proved),
            "nodes": self.nodes,
            "seconds": self.seconds,
            "seat": self.seat + 1,
        });
        if !proved {
            object["guess"] = json!(self.best);
            object["estimate"] = json!(self.verdict.estimate);
        }
        if let Some(moves) = &self.moves {
            object["moves"] = moves.iter().map(|(name, verdict)| (name, value(verdict))).collect();
            for (name, verdict) in moves.iter().filter(|(_, verdict)| verdict.estimate.is_some()) {
                object["estimates"][name] = json!(verdict.estimate);
            }
        }
        object
    }

    pub fn text(&self, variant: &Variant) -> String {
        let game = &variant.game;
        let who = |seat: usize| match game.seats_own_marks() {
            true => format!("Seat {} ({})", seat + 1, game.marks()[seat]),
            false => format!("Seat {}", seat + 1),
        };
        let (mover, other) = (who(self.seat), who(1 - self.seat));
        let (best, result) = (self.best.as_deref().unwrap_or("none"), value(&self.verdict));
        let mut lines = vec![match self.verdict.proof {
            Some(Proof::Win) if self.over => format!("The game is over. {mover} has won."),
            Some(Proof::Loss) if self.over => format!("The game is over. {other} has won."),
            _ if self.over => "The game is over. It is a draw.".to_owned(),
            None => format!("{mover} to move: unknown. The search stopped before it had a proof."),
            _ => format!("{mover} to move: a {result} with perfect play. Best move: {best}"),
        }];
        if let Some(estimate) = self.verdict.estimate {
            lines.push(format!(
                "A guess, not a proof: {best}, at {estimate:+.2} on a scale of -1 to 1."
            ));
        }
        if let Some(moves) = self.moves.as_ref().filter(|moves| !moves.is_empty()) {
            let row = |(name, verdict): &(String, Verdict)| {
                let guess = verdict.estimate.map(|estimate| format!("(guess {estimate:+.2})"));
                [name.clone(), value(verdict).to_owned(), guess.unwrap_or_default()]
            };
            lines.push(output::columns(moves.iter().map(row)));
        }
        if !self.over {
            lines.push(format!(
                "{} in {:.3} s.",
                counted(HumanCount(self.nodes), "node"),
                self.seconds
            ));
        }
        lines.join("\n")
    }
}
