//! Tells the players when nobody can win any more.

use std::sync::Arc;

use crate::dead_game::is_dead;
use crate::{Event, Listener, Notice, Publisher, Tracker, Variant};

/// It says so once for each time that it comes about, on a turn of a human.
pub struct DeadGameAdapter {
    variant: Arc<Variant>,
    game: Tracker,
    has_told: bool,
}

impl DeadGameAdapter {
    /// For games of this variant.
    pub fn new(variant: Arc<Variant>) -> Self {
        Self { variant, game: Tracker::default(), has_told: false }
    }
}

impl Listener for DeadGameAdapter {
    fn event(&mut self, event: &Event, bus: &Publisher) {
        self.game.follow(event);
        match event {
            Event::Started(_) | Event::Undone { .. } => self.has_told = false,
            Event::Turn(turn)
                if !self.has_told
                    && turn.frame.legal.len() > 1
                    && !self.variant.game.repeats()
                    && self.game.human_turn().is_some() =>
            {
                // If the rules fail later in the game, the match reports that when it gets there.
                let position = self.variant.committed(&self.game.history());
                self.has_told = position.and_then(|position| is_dead(&position)).unwrap_or(false);
                if self.has_told {
                    bus.notice(Notice::Info(
                        "Nobody can win any more. You may offer a draw.".into(),
                    ));
                }
            }
            _ => {}
        }
    }
}
