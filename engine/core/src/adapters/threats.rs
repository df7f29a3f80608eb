//! Answers requests for lines and threats, which can be slow to find.

use std::sync::Arc;

use crate::{Event, Listener, Notice, Publisher, Tracker, Variant, threats};

/// A background listener for [`Notice::LinesWanted`] and [`Notice::ThreatsWanted`].
pub struct ThreatAdapter {
    variant: Arc<Variant>,
    game: Tracker,
}

impl ThreatAdapter {
    /// For games of this variant.
    pub fn new(variant: Arc<Variant>) -> Self {
        Self { variant, game: Tracker::default() }
    }
}

impl Listener for ThreatAdapter {
    fn event(&mut self, event: &Event, _: &Publisher) {
        self.game.follow(event);
    }

    fn notice(&mut self, notice: &Notice, bus: &Publisher) {
        let go_on = || !bus.is_outdated();
        match *notice {
            Notice::LinesWanted => {
                if let Ok(Some(lines)) = self.variant.game.lines() {
                    let lines = Arc::new(lines.clone());
                    // Builds the index here, so that it costs the screen nothing.
                    lines.through(0);
                    bus.notice(Notice::Lines(lines));
                }
            }
            Notice::ThreatsWanted(turn) if self.game.is_now(turn) && go_on() => {
                let position = self.variant.committed(&self.game.history());
                let found = position.and_then(|mut position| threats::find(&mut position, &go_on));
                if go_on() {
                    bus.notice(Notice::Threats { turn, found: found.map_err(Into::into) });
                }
            }
            _ => {}
        }
    }
}
