//! The solver's word on each move, for a hint and in the analysis view.

use std::collections::HashMap;

use noughts_core::{Notice, Publisher};
use noughts_sdk::{Analysis, Cell, Proof};

use super::model::{Hint, Model};
use crate::tui::board::Worth;
use crate::tui::theme::Theme;

/// With more moves than this, estimates would bury a hint.
const FEW_MOVES: usize = 32;

/// What the screen may ask another listener about the current turn.
pub(super) enum Findings<T> {
    NotAsked,
    Awaited,
    Found(T),
    Impossible(noughts_core::Error),
}

impl Model {
    /// While a person's opponent thinks, the machine is left to it.
    fn wants_analysis(&self) -> bool {
        let is_own = self.game.human_turn().is_some() || !self.table.has_human();
        self.hint != Hint::None || self.shows_analysis && is_own
    }

    fn shows_estimates(&self, analysis: &Analysis) -> bool {
        self.shows_analysis || analysis.moves.len() <= FEW_MOVES
    }

    pub(super) fn ask_for_analysis(&mut self, bus: &Publisher) {
        if let Some(turn) = &self.game.turn
            && self.wants_analysis()
            && matches!(self.findings, Findings::NotAsked)
        {
            self.findings = Findings::Awaited;
            bus.notice(Notice::AnalysisWanted(turn.id));
        }
    }

    pub(super) fn ask_for_threats(&mut self, bus: &Publisher) {
        if let (Some(turn), true, Findings::NotAsked) =
            (&self.game.turn, self.shows_threats, &self.threats)
        {
            self.threats = Findings::Awaited;
            bus.notice(Notice::ThreatsWanted(turn.id));
        }
    }

    /// The best move to each cell: of the mark that has been picked up, if one has.
    pub(super) fn worths(&self) -> HashMap<Cell, Worth> {
        let mut best = HashMap::<Cell, Worth>::new();
        let (Findings::Found(analysis), Some(turn), true) =
            (&self.findings, &self.game.turn, self.wants_analysis())
        else {
            return best;
        };
        for (legal, verdict) in turn.frame.legal.iter().zip(&analysis.moves) {
            if let (Some(cell), Some(worth)) = (legal.parts.to, Worth::of(verdict))
                && (verdict.proof.is_some() || self.shows_estimates(analysis))
                && self.picker.held.is_none_or(|held| legal.parts.from == Some(held))
            {
                let kept = best.entry(cell).or_insert(worth);
                *kept = std::cmp::max_by_key(*kept, worth, |worth| worth.rank());
            }
        }
        best
    }

    /// What is proved of the position, and how to read the cells.
    pub(super) fn analysis_in_words(&self, theme: &Theme) -> Option<String> {
        let turn = self.game.turn.as_ref().filter(|_| self.wants_analysis())?;
        let analysis = match &self.findings {
            Findings::Found(analysis) => analysis,
            _ if !self.shows_analysis => return None,
            Findings::Impossible(why) => return Some(format!("No analysis: {why}")),
            Findings::NotAsked | Findings::Awaited => return Some("Analysing...".to_owned()),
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
            let words = Worth::Proved(proof).in_words();
            (is_shown && !self.board.spells_out())
                .then(|| format!("  {} {words}", theme.proof(proof).0))
        };
        let mut key: String =
            [Proof::Win, Proof::Draw, Proof::Loss].into_iter().filter_map(sign).collect();
        if self.shows_estimates(analysis) && analysis.moves.iter().any(|it| it.proof.is_none()) {
            key += "  ~ an estimate; higher is better";
        }
        Some(verdict + &key)
    }
}
