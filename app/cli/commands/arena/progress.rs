//! The progress bar, which indicatif draws only on a terminal.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use noughts_core::record::Tournament;
use noughts_lab::arena::Tally;
use noughts_lab::stats::Sprt;

pub struct Progress<'a> {
    bar: Option<ProgressBar>,
    tournament: &'a Tournament,
}

impl<'a> Progress<'a> {
    pub fn new(tournament: &'a Tournament, games: u64) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} games, {eta} left, {msg}");
        let bar = ProgressBar::new(games)
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()));
        let bar = Some(bar).filter(|bar| !bar.is_hidden() && !tracing::dispatcher::has_been_set());
        if let Some(bar) = &bar {
            bar.set_message(format!("seed {}", tournament.seed));
            bar.enable_steady_tick(Duration::from_millis(100));
        }
        Self { bar, tournament }
    }

    pub fn advance(&self, tally: &Tally) {
        let Some(bar) = &self.bar else { return };
        bar.inc(1);
        if let Some(state) = tally.sprt(self.tournament) {
            bar.set_message(format!("LLR {:+.2} of ±{:.2}", state.llr, Sprt::bound()));
        }
    }
}

impl Drop for Progress<'_> {
    fn drop(&mut self) {
        self.bar.iter().for_each(ProgressBar::finish_and_clear);
    }
}
