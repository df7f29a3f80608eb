//! The solver's verdict on each move, for a hint and in the analysis view.

use noughts_core::text::counted;
use noughts_core::{Notice, Purpose};
use noughts_sdk::{Analysis, Proof};

use super::model::Model;
use crate::tui::{Highlight, Value};

/// More losses than this are counted, and not shown, since they would hide the moves that matter.
const FEW_LOSSES: usize = 32;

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
        self.hint != Query::NotAsked && self.table.purpose == Purpose::Game
            || self.shows_analysis && is_own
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
        let hides_losses = losses(analysis) > FEW_LOSSES;
        for (index, (legal, verdict)) in self.legal_moves().iter().zip(&analysis.moves).enumerate()
        {
            if let (Some(cell), Some(value)) = (legal.parts.to, Value::of(verdict))
                && !(hides_losses && verdict.proof == Some(Proof::Loss))
                && self.picker.held.is_none_or(|held| legal.parts.from == Some(held))
                && cells[cell].value.is_none_or(|best| best.rank() <= value.rank())
            {
                cells[cell].value = Some(value);
                cells[cell].length = self.outlook.lengths.get(index).copied().flatten();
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
        let within = self
            .outlook
            .length
            .map(|moves| format!(" The end is {} away.", counted(moves, "move")))
            .unwrap_or_default();
        let verdict = match analysis.position.proof {
            Some(Proof::Win) => format!("{badge} can force a win.{within}"),
            Some(Proof::Draw) => "A draw with best play.".to_owned(),
            Some(Proof::Loss) => format!("{badge} loses to best play.{within}"),
            None => "Not proved.".to_owned(),
        };
        let sign = |proof| {
            let is_shown = analysis.moves.iter().any(|verdict| verdict.proof == Some(proof))
                && (proof != Proof::Loss || losses(analysis) <= FEW_LOSSES);
            let words = Value::Proved(proof).in_words();
            (is_shown && !self.board.fits_words())
                .then(|| format!("  {} {words}", self.theme.proof(proof).0))
        };
        let mut key: String =
            [Proof::Win, Proof::Draw, Proof::Loss].into_iter().filter_map(sign).collect();
        if losses(analysis) > FEW_LOSSES && analysis.position.proof != Some(Proof::Loss) {
            key += &format!("  {} of {} moves lose.", losses(analysis), analysis.moves.len());
        }
        if analysis.moves.iter().any(|it| it.estimate.is_some()) {
            key += "  ~ an estimate; higher is better";
        }
        Some(verdict + &key)
    }
}

fn losses(analysis: &Analysis) -> usize {
    analysis.moves.iter().filter(|verdict| verdict.proof == Some(Proof::Loss)).count()
}
