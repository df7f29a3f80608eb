//! The solver's verdict on each move, for a hint and in the analysis view.

use noughts_core::Notice;
use noughts_sdk::{Analysis, Proof};

use super::model::Model;
use crate::tui::{Highlight, Value};

/// With more moves than this, estimates would hide a hint.
const FEW_MOVES: usize = 32;

/// A question about the current turn, which another listener answers.
#[derive(PartialEq)]
pub(super) enum Query<T> {
    NotAsked,
    Asked,
    Found(T),
    Impossible(noughts_core::Error),
}

impl Model {
    /// While a person's opponent thinks, it gets all the cores.
    fn wants_analysis(&self) -> bool {
        let is_own = self.game.human_turn().is_some() || !self.table.has_human();
        self.hint != Query::NotAsked || self.shows_analysis && is_own
    }

    fn shows_estimates(&self, analysis: &Analysis) -> bool {
        self.shows_analysis || analysis.moves.len() <= FEW_MOVES
    }

    /// Asks for the analysis and the threats, if they are to be shown.
    pub(super) fn send_queries(&mut self) {
        let Some(turn) = &self.game.turn else { return };
        if self.wants_analysis() && matches!(self.analysis, Query::NotAsked) {
            self.analysis = Query::Asked;
            self.bus.notice(Notice::AnalysisWanted(turn.id));
        }
        if self.shows_threats && matches!(self.threats, Query::NotAsked) {
            self.threats = Query::Asked;
            self.bus.notice(Notice::ThreatsWanted(turn.id));
        }
    }

    /// Gives each cell the value of its best move: of the mark that has been picked up, if one has.
    pub(super) fn add_values(&self, cells: &mut [Highlight]) {
        let (Query::Found(analysis), true) = (&self.analysis, self.wants_analysis()) else {
            return;
        };
        for (legal, verdict) in self.legal_moves().iter().zip(&analysis.moves) {
            if let (Some(cell), Some(value)) = (legal.parts.to, Value::of(verdict))
                && (verdict.proof.is_some() || self.shows_estimates(analysis))
                && self.picker.held.is_none_or(|held| legal.parts.from == Some(held))
                && cells[cell].value.is_none_or(|best| best.rank() <= value.rank())
            {
                cells[cell].value = Some(value);
            }
        }
    }

    /// What is proved of the position, and how to read the cells.
    pub(super) fn analysis_in_words(&self) -> Option<String> {
        let turn = self.game.turn.as_ref().filter(|_| self.wants_analysis())?;
        let analysis = match &self.analysis {
            Query::Found(analysis) => analysis,
            _ if !self.shows_analysis => return None,
            Query::Impossible(why) => return Some(format!("No analysis: {why}")),
            Query::NotAsked | Query::Asked => return Some("Analysing...".to_owned()),
        };
        let badge = match self.table.variant.seats_own_marks {
            true => self.marks.badge(turn.seat).0.to_owned(),
            false => format!("Seat {}", turn.seat + 1),
        };
        let verdict = match analysis.position.proof {
            Some(Proof::Win) => format!("{badge} can force a win."),
            Some(Proof::Draw) => "A draw with best play.".to_owned(),
            Some(Proof::Loss) => format!("{badge} loses to best play."),
            None => "Not proved.".to_owned(),
        };
        let sign = |proof| {
            let is_shown = analysis.moves.iter().any(|verdict| verdict.proof == Some(proof));
            let words = Value::Proved(proof).in_words();
            (is_shown && !self.board.fits_words())
                .then(|| format!("  {} {words}", self.theme.proof(proof).0))
        };
        let mut key: String =
            [Proof::Win, Proof::Draw, Proof::Loss].into_iter().filter_map(sign).collect();
        if self.shows_estimates(analysis) && analysis.moves.iter().any(|it| it.proof.is_none()) {
            key += "  ~ an estimate; higher is better";
        }
        Some(verdict + &key)
    }
}
