//! What a move is worth to the player who would make it.

use noughts_sdk::{Proof, Verdict};
use ratatui::style::Style;

use crate::review::percent;
use crate::tui::Theme;

#[derive(Clone, Copy)]
pub(in crate::tui) enum Value {
    Proved(Proof),
    /// The expected score as a percentage, with half for a draw. It is never 0 or 100.
    Estimated(u8),
}

impl Value {
    /// In words.
    pub(super) const WIDEST: u16 = 5;

    pub(in crate::tui) fn of(verdict: &Verdict) -> Option<Self> {
        verdict.proof.map(Self::Proved).or(verdict.estimate.map(percent).map(Self::Estimated))
    }

    /// Higher is better.
    pub(in crate::tui) fn rank(self) -> u8 {
        match self {
            Self::Proved(Proof::Loss) => 0,
            Self::Proved(Proof::Draw) => 50,
            Self::Proved(Proof::Win) => 100,
            Self::Estimated(percent) => percent,
        }
    }

    pub(in crate::tui) fn in_words(self) -> String {
        match self {
            Self::Proved(Proof::Loss) => "loses".to_owned(),
            Self::Proved(Proof::Draw) => "draws".to_owned(),
            Self::Proved(Proof::Win) => "wins".to_owned(),
            Self::Estimated(percent) => format!("~{percent}%"),
        }
    }

    /// For a cell with this many columns. A narrow one has an estimate's tens alone.
    pub(super) fn label(self, theme: &Theme, room: u16) -> (String, Style) {
        match self {
            Self::Proved(proof) => {
                let (sign, style) = theme.proof(proof);
                (if room >= Self::WIDEST { self.in_words() } else { sign.to_owned() }, style)
            }
            Self::Estimated(_) if room >= 4 => (self.in_words(), theme.faint),
            Self::Estimated(percent) if room >= 2 => (format!("~{}", percent / 10), theme.faint),
            Self::Estimated(percent) => ((percent / 10).to_string(), theme.faint),
        }
    }
}
