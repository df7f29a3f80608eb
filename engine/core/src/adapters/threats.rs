//! Answers requests for lines and threats, which can be slow to find.

use std::collections::BTreeSet;
use std::sync::Arc;

use noughts_sdk::{Cell, Game, Position, Result, Rng};

use crate::{Event, Listener, Notice, Publisher, Tracker, Variant, threats};

/// How many legal moves are looked at for paths, on a board of at most so many cells.
const PATH_TRIALS: usize = 5000;
const MAX_PATH_CELLS: usize = 100;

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
                if let Ok(paths @ [_, ..]) = paths(&self.variant.game).as_deref() {
                    bus.notice(Notice::Paths(paths.into()));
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

/// The pairs of cells between which marks slide in random games. None if any are not neighbours.
fn paths(game: &Game) -> Result<Vec<[Cell; 2]>> {
    let (shape, mut paths, mut rng, mut tried) = (game.shape(), BTreeSet::new(), Rng(0), 0);
    let mut position = Position::start(game)?;
    let may_have_paths =
        game.repeats() && shape.sizes().len() == 2 && shape.cells() <= MAX_PATH_CELLS;
    while may_have_paths && tried < PATH_TRIALS {
        let moves = position.moves()?;
        tried += moves.len() + 1;
        for &mv in &moves {
            let parts = position.describe(mv)?;
            paths.extend(parts.from.zip(parts.to).map(|(from, to)| [from.min(to), from.max(to)]));
        }
        match moves.len() {
            0 => position = Position::start(game)?,
            count => position.play(moves[rng.below(count)])?,
        }
    }
    let are_neighbours = |&[a, b]: &[Cell; 2]| {
        (0..2).all(|axis| shape.coords(a)[axis].abs_diff(shape.coords(b)[axis]) <= 1)
    };
    Ok(if paths.iter().all(are_neighbours) { Vec::from_iter(paths) } else { Vec::new() })
}
