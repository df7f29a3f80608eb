//! One game, as its options define it.

use crate::counting::LineCounter;
use crate::geometry::Geometry;
use crate::renju::Renju;
use crate::turns::Turns;

pub(crate) struct Definition {
    pub(crate) geometry: Geometry,
    pub(crate) turns: Turns,
    pub(crate) goal: Goal,
    /// The most marks that a seat may have. `None` also if no seat could get more.
    pub(crate) keep: Option<usize>,
    pub(crate) renju: Option<Renju>,
}

pub(crate) enum Goal {
    FirstLine,
    MakerBreaker,
    MostLines(Box<LineCounter>),
}

impl Definition {
    /// Whether it is the game that `positional/1` promises, for which searches have shortcuts.
    pub(crate) fn is_positional(&self) -> bool {
        matches!(self.goal, Goal::FirstLine)
            && self.turns.places_one()
            && !(self.turns.has_swap || self.geometry.caro)
            && self.keep.is_none()
            && self.renju.is_none()
    }
}
