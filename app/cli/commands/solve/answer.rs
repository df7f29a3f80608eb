//! What `solve` says about one position, as JSON and as text.

use indicatif::{HumanBytes, HumanCount};
use noughts_core::text::counted;
use noughts_core::{Result, Variant};
use noughts_lab::analysis::Lengths;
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
    /// Only with `--exact`.
    pub lengths: Option<Lengths>,
    /// Only with `--proof`: the file's name and size, if it was written.
    pub proof: Option<Option<(String, u64)>>,
    pub nodes: u64,
    pub seconds: f64,
}

fn value(verdict: &Verdict) -> &'static str {
    noughts_core::json::value(verdict.proof)
}

/// Null is for a draw alone.
fn length_json(verdict: &Verdict, length: Option<usize>) -> Value {
    if length.is_none() && verdict.proof != Some(Proof::Draw) {
        json!("unknown")
    } else {
        json!(length)
    }
}

impl Answer {
    /// The answer for a game that is over.
    pub fn of_finished(position: &Position, all: bool, exact: bool) -> Result<Answer> {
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
        let lengths = exact
            .then(|| Lengths { position: (proof != Proof::Draw).then_some(0), moves: Vec::new() });
        Ok(Answer {
            seat,
            over: true,
            verdict,
            best: None,
            moves,
            lengths,
            proof: None,
            nodes: 0,
            seconds: 0.0,
        })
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
        if let Some(lengths) = &self.lengths {
            object["length"] = length_json(&self.verdict, lengths.position);
            if let Some(moves) = &self.moves {
                let each = moves.iter().zip(&lengths.moves);
                let each = each
                    .map(|((name, verdict), &length)| (name.clone(), length_json(verdict, length)));
                object["lengths"] = Value::Object(each.collect());
            }
        }
        if let Some(proof) = &self.proof {
            object["proof"] = json!(proof.as_ref().map(|(name, _)| name));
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
        if let (Some(lengths), Some(Proof::Win | Proof::Loss), false) =
            (&self.lengths, self.verdict.proof, self.over)
        {
            lines.push(lengths.position.map_or_else(
                || "How long the game lasts is unknown: the search stopped first.".to_owned(),
                |moves| {
                    format!("It ends in {}, counting both seats' moves.", counted(moves, "move"))
                },
            ));
        }
        if let Some(moves) = self.moves.as_ref().filter(|moves| !moves.is_empty()) {
            let row = |(index, (name, verdict)): (usize, &(String, Verdict))| {
                let guess = verdict.estimate.map(|estimate| format!("(guess {estimate:+.2})"));
                let length = self.lengths.as_ref().and_then(|lengths| lengths.moves[index]);
                let length = length.map(|moves| format!("in {}", counted(moves, "move")));
                [name.clone(), value(verdict).to_owned(), guess.or(length).unwrap_or_default()]
            };
            lines.push(output::columns(moves.iter().enumerate().map(row)));
        }
        if !self.over {
            lines.push(format!(
                "{} in {:.3} s.",
                counted(HumanCount(self.nodes), "node"),
                self.seconds
            ));
        }
        lines.extend(self.proof.as_ref().map(|proof| match proof {
            Some((name, size)) => format!(
                "The proof is in {name} ({}). `noughts verify` checks it.",
                HumanBytes(*size)
            ),
            None => "No proof was written: the budget ran out first.".to_owned(),
        }));
        lines.join("\n")
    }
}
